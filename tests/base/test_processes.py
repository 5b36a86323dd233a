import os
import time
from functools import partial
from pathlib import Path

import pytest

from scfg_sampler.base.processes import in_subprocess


@pytest.mark.parametrize("n_bytes", [0, 10, 1_000_000])
def test_a_call_and_its_result_may_have_any_size(n_bytes):
    with in_subprocess(partial(bytes.upper, b"a" * n_bytes)) as result:
        assert result() == b"A" * n_bytes


def test_neither_printing_nor_a_module_in_the_folder_disturbs_it(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", [])
    Path("pickle.py").write_text("raise SystemExit(1)")
    with in_subprocess(partial(os.write, 1, b"noise")) as result:
        assert result() == 5
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("call", "cause"), [(partial(int, "x"), "ValueError"), (partial(os._exit, 3), "status 3")]
)
def test_a_failure_is_named(call, cause):
    with in_subprocess(call) as result, pytest.raises(ChildProcessError, match=cause):
        result()


def test_leaving_the_block_ends_the_process(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "import os, time; os.mkdir(str(os.getpid())); time.sleep(30); os.mkdir('late')"
    with in_subprocess(partial(exec, code, {})):
        for _ in range(3000):
            if not any(tmp_path.iterdir()):
                time.sleep(0.01)
    [started] = tmp_path.iterdir()
    with pytest.raises(ProcessLookupError):
        os.kill(int(started.name), 0)

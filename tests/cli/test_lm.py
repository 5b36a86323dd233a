import subprocess
import sys

import pytest

from scfg_sampler.cli.main import main
from scfg_sampler.translation.lm.arpa import read_arpa


@pytest.fixture
def text(tmp_path):
    (tmp_path / "text").write_text("a b\nb c\n")
    return str(tmp_path / "text")


def test_writes_a_model_of_all_its_texts(tmp_path, text, capsys):
    (tmp_path / "more").write_bytes("é\n".encode("latin-1"))
    out = tmp_path / "new" / "lm.gz"
    options = ["--order=2", "--encoding=latin-1", f"--out={out}"]
    assert main(["lm", text, str(tmp_path / "more"), *options]) == 0
    model = read_arpa(out)
    assert (model.words[3:], len(model.orders)) == (["a", "b", "c", "é"], 2)
    assert "0.5, 1 and 1.5" in capsys.readouterr().err


def test_standard_output_is_the_default(tmp_path, text):
    command = [sys.executable, "-m", "scfg_sampler", "lm", text]
    assert main(["lm", text, f"--out={tmp_path / 'lm'}"]) == 0
    assert subprocess.check_output(command) == (tmp_path / "lm").read_bytes()


def test_never_overwrites_its_text(tmp_path, text, capsys):
    assert main(["lm", text, "--out", text]) == 2
    assert "is an input" in capsys.readouterr().err
    assert (tmp_path / "text").read_text() == "a b\nb c\n"

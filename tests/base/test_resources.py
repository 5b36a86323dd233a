import os
import sys

import pytest

from scfg_sampler.base import resources
from scfg_sampler.base.resources import available_cores, available_memory

from support.processes import run


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """One of 64 cores and 64 GiB, with a function that writes its cgroup files."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(os, "sysconf", lambda _: 2**18)
    monkeypatch.setattr(resources.resource, "getrlimit", lambda _: (-1, -1))
    monkeypatch.setattr(resources, "_PROC", tmp_path)
    monkeypatch.setattr(resources, "_CGROUPS", tmp_path)
    for name in [name for name in os.environ if name.startswith("SLURM_")]:
        monkeypatch.delenv(name)

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    return write


_VERSION_1 = {
    "cgroup": "3:cpu,cpuacct:/job\n2:memory:/job\n",
    "cpu/cpu.cfs_quota_us": "-1",
    "cpu/cpu.cfs_period_us": "100000",
    "cpu/job/cpu.cfs_quota_us": "250000",
    "cpu/job/cpu.cfs_period_us": "100000",
    "memory/job/memory.limit_in_bytes": "5000",
}
_VERSION_2 = {
    "cgroup": "0::/job/step\n",
    "job/cpu.max": "250000 100000",
    "job/step/cpu.max": "max 100000",
    "job/memory.max": "5000",
    "job/step/memory.max": "max",
}


@pytest.mark.parametrize("files", [_VERSION_1, _VERSION_2])
def test_the_limits_of_a_container(machine, files):
    assert (available_cores(), available_memory()) == (64, 2**36)
    machine(files)
    assert (available_cores(), available_memory()) == (3, 5000)


def test_the_limits_of_a_slurm_job(machine, monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_ON_NODE", "8")
    monkeypatch.setenv("SLURM_MEM_PER_CPU", "128")
    assert (available_cores(), available_memory()) == (8, 2**30)
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "2")
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "512")
    assert (available_cores(), available_memory()) == (2, 2**29)


_LIMITED = """
import resource, scfg_sampler as scfg
words = [f"w{{i}}" for i in range(40)]
links = [(i, i) for i in range(40)]
corpus = scfg.corpus_from_pairs([(words, words, links)])
grammar, lm = scfg.extract_hiero(corpus, adjacent_nonterminals=True), scfg.estimate_lm(corpus)
decoder = scfg.Decoder(grammar, lm, pop_limit=10**6)
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + (60 << 20),) * 2)
{}
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            "scfg.extract_hiero(corpus, max_span=40, max_source_symbols=40, max_nonterminals=6)",
            "a lower max_span",
        ),
        ("decoder.decode(' '.join(words), 10**7)", "Lower pop_limit"),
        ("list(decoder.decode_all([' '.join(words)] * 2, 10**7, threads=2))", "threads"),
    ],
)
def test_running_out_of_memory_gives_a_remedy(call, message):
    done = run(sys.executable, "-c", _LIMITED.format(call))
    assert done.returncode == 1
    assert "OutOfMemoryError" in done.stderr.splitlines()[-1], done.stderr
    assert message in done.stderr.splitlines()[-1]

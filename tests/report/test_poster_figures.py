import gzip
import sys
from pathlib import Path

from scfg_sampler import demo_corpus
from scfg_sampler.report.traces import read_trace

from support.processes import mpirun, run

SCRIPT = Path(__file__).parents[2] / "scripts" / "poster_figures.py"


def test_both_figures_are_drawn_and_runs_are_reused(tmp_path):
    mpirun(2)
    (tmp_path / "demo-f-e").mkdir()
    pairs = [(f, e, [f"{i}-{j}" for i, j in links]) for f, e, links in demo_corpus(40)]
    for part, lines in zip(("f", "e", "align"), zip(*pairs, strict=True), strict=True):
        text = "".join(" ".join(line) + "\n" for line in lines)
        (tmp_path / "demo-f-e" / f"train.{part}.gz").write_bytes(gzip.compress(text.encode()))
    folders = [f"--{option}={tmp_path}" for option in ("data", "runs", "out")]
    done = run(sys.executable, SCRIPT, *folders, "--corpora=demo-f-e", "--iters=3", "--ranks=2")
    assert done.returncode == 0, done.stderr
    assert {path.name for path in tmp_path.glob("*.png")} == {"schedules.png", "parallel.png"}
    assert done.stderr.count("type-1ranks") == 1
    serial, parallel = (
        read_trace(tmp_path / f"demo-f-e-type-{n}ranks-3iters-seed0").columns["log_likelihood"][-1]
        for n in (1, 2)
    )
    assert f"{1 - parallel / serial:+.2%} from serial" in done.stdout.splitlines()[-1]

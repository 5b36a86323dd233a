import csv
import gzip
import sys
from importlib import import_module
from types import SimpleNamespace

import pytest

from scfg_sampler import demo_corpus
from scfg_sampler.report.traces import read_trace
from scfg_sampler.translation.metrics.scoring import bleu

from support.processes import mpirun, run
from support.shared import ROOT


def script(name, *options):
    return run(sys.executable, "-m", f"scripts.{name}", *options, cwd=ROOT)


@pytest.mark.parametrize("job", ["benchmarks", "checks", "reproduce"])
def test_every_script_can_be_imported(job, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.syspath_prepend(ROOT)
    for path in (ROOT / "scripts" / job).glob("[a-z]*.py"):
        import_module(f"scripts.{job}.{path.stem}")


@pytest.fixture
def folders(tmp_path):
    """The options for a small corpus, demo-f-e."""
    mpirun(2)
    (folder := tmp_path / "demo-f-e").mkdir()
    pairs = [(f, e, [f"{i}-{j}" for i, j in links]) for f, e, links in demo_corpus(70)]
    for part, side in zip(("f", "e", "align"), zip(*pairs, strict=True), strict=True):
        lines = [" ".join(line) + "\n" for line in side]
        (folder / f"train.{part}.gz").write_bytes(gzip.compress("".join(lines[:40]).encode()))
        (folder / f"dev.{part}").write_text("".join(lines[40:50]))
        (folder / f"test.{part}").write_text("".join(lines[50:]))
    return [f"--{option}={tmp_path}" for option in ("data", "runs", "out")]


def test_both_figures_are_drawn_and_runs_are_reused(tmp_path, folders):
    done = script(
        "reproduce.poster_figures",
        *folders,
        "--corpora=demo-f-e",
        "--iters=3",
        "--ranks=2",
    )
    assert done.returncode == 0, done.stderr
    assert {path.name for path in tmp_path.glob("*.png")} == {"schedules.png", "parallel.png"}
    assert done.stderr.count("type-1ranks") == 1
    serial, parallel = (
        read_trace(tmp_path / f"demo-f-e-lexical-type-{n}ranks-3iters-seed0").columns[
            "log_likelihood"
        ][-1]
        for n in (1, 2)
    )
    assert f"{1 - parallel / serial:+.2%} from serial" in done.stdout.splitlines()[-1]


def test_the_bleu_tables_hold_sacrebleus_scores_and_tell_what_is_significant(tmp_path, folders):
    options = ["--corpora=demo-f-e", "--iters=3", "--seeds=1", "--sizes=150"]
    done = script("reproduce.bleu_tables", *folders, *options)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "bleu-by-size.png").exists()
    records = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*/*/weights*")}
    assert len(records) == 12
    assert script("reproduce.bleu_tables", *folders, *options).stdout == done.stdout
    assert records == {path: path.stat().st_mtime_ns for path in records}
    parallel = read_trace(tmp_path / "demo-f-e-parallel-type-default-seed1" / "type" / "run")
    assert (parallel.settings["ranks"], parallel.settings["seed"]) == (2, 1)
    rows = [line.strip("| ").split(" | ") for line in done.stdout.splitlines() if "p = " in line]
    assert len(rows) == 9
    references = [(tmp_path / "demo-f-e" / "test.e").read_text().splitlines()]
    for name, rules, _, test, _, against in rows:
        folder = tmp_path / f"demo-f-e-{name}-default-seed1"
        [row] = csv.DictReader((folder / "results.tsv").read_text().splitlines(), delimiter="\t")
        translations = (folder / row["system"] / "test.txt").read_text().splitlines()
        assert rules == f"{int(row['rules']):,}"
        assert test == row["test_bleu"] == f"{bleu(translations, references):.2f}"
        p_value = float(against.split(", ")[1].removeprefix("p = "))
        assert against.endswith("not significant") == (p_value >= 0.05)


def test_the_bootstrap_finds_a_difference_only_where_there_is_one(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    from scripts.reproduce.bleu_tables import System

    references = [" ".join(pair.target) for pair in demo_corpus(60)]

    def system(spoils):
        texts = [
            text.replace("the", "a") if spoils(i) else text for i, text in enumerate(references)
        ]
        outcome = SimpleNamespace(rules=1, dev_bleu=0, translations=texts)
        return System(
            SimpleNamespace(outcome=lambda *_: outcome, references=references), "", [1, 2]
        )

    odd, even, perfect = system(lambda i: i % 2), system(lambda i: 1 - i % 2), system(lambda _: 0)
    assert odd.p_value(odd) == 1
    assert odd.p_value(even) > 0.05
    assert odd.p_value(perfect) == perfect.p_value(odd) < 0.01

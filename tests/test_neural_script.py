import gzip
import json
import statistics
import sys

import pytest

from scfg_sampler import Bracketing, bleu

from support.networks import toy_pairs
from support.processes import run
from support.shared import ROOT


def test_the_tables_hold_each_seeds_scores_and_finished_work_is_reused(tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # idle threads spin, and starve the other tests
    monkeypatch.chdir(ROOT)
    pytest.importorskip("thot")
    (folder := tmp_path / "toy-de-en").mkdir()
    for language, lines in zip(("de", "en"), toy_pairs(100), strict=True):
        (folder / f"train.{language}.gz").write_bytes(gzip.compress("\n".join(lines[:60]).encode()))
        (folder / f"dev.{language}").write_text("\n".join(lines[60:70]))
        (folder / f"test.{language}").write_text("\n".join(lines[70:]))
    sources, targets = (lines[70:] for lines in toy_pairs(100))
    trees = (str(Bracketing(line.split(), [(0, 2)])) for line in targets)
    (tmp_path / "gold").write_text("\n".join(trees))
    (tmp_path / "gold.de").write_text("\n".join(sources))  # so that nothing is machine-translated
    command = [
        sys.executable,
        "-m",
        "scripts.reproduce.neural_tables",
        "--corpus=toy-de-en",
        "--epochs=1",
    ]
    command += [f"--data={tmp_path}", f"--runs={tmp_path}", f"--treebank={tmp_path / 'gold'}"]
    done = run(*command, "--sampler")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "toy-de-en-bleu-by-length.png").exists()
    rows = [line.strip("| ").split(" | ") for line in done.stdout.splitlines()]
    assert {"sampler", "right-branching", "lstm"} < {row[0] for row in rows}

    paths = tmp_path.glob("*-on-lstm-translation-seed*/results-*.json")
    results = [json.loads(path.read_text()) for path in paths]
    assert len(results) == 3
    f1s = [each["trees"]["end token|3|biased"]["sentence_f1"] for each in results]
    expected = [f"{f(f1s):.1f}" for f in (statistics.median, statistics.stdev, max)]
    assert ["on-lstm", "translation", "end token", "3", "biased", *expected] in [
        r[:8] for r in rows
    ]
    [row] = [row for row in rows if row[:2] == ["on-lstm", "translation"] and len(row) == 7]
    assert row[-1] == f"{max(bleu(each['translations'], [targets]) for each in results):.1f}"
    again = run(*command, "--sampler")
    assert (again.stdout, again.stderr) == (done.stdout, "")

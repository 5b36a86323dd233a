import json
import sys
from pathlib import Path

import pytest

from scfg_sampler import demo_corpus, sample
from scfg_sampler.cli.main import main
from scfg_sampler.trees.baselines import BASELINES

from support.processes import run

GOLD = "(S (NP (DT The) (NN cat)) (VP (VBD sat) (PP (IN on) (NP (PRP it)))) (. .))\n"


@pytest.fixture(autouse=True)
def with_gold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gold").write_text(GOLD)


def test_the_table_from_standard_input_needs_no_pytorch():
    script = "import sys, scfg_sampler.api; from scfg_sampler.cli.main import main\n"
    script += "sys.exit(main() or 'torch' in sys.modules)"
    arguments = ["trees", "score", "-", "--gold", "gold", "--bare"]
    done = run(sys.executable, "-c", script, *arguments, input="((the cat) ((sat on) it))")
    assert done.returncode == 0
    lines = [line.split() for line in done.stdout.splitlines()]
    assert lines[1] == ["-", *["66.67"] * 4, "33.33", "33.33", "100.00", "0.00", "-"]
    assert [line[0] for line in lines[2:6]] == list(BASELINES)
    assert "1 sentences; punctuation dropped" in done.stdout


def test_words_and_json(capsys):
    assert main(["trees", "words", "gold", "gold"]) == 0
    assert capsys.readouterr().out == "The cat sat on it .\n" * 2
    assert (
        main(["trees", "score", "gold", "--gold", "gold", "--json", "--punctuation", "keep"]) == 0
    )
    found = json.loads(capsys.readouterr().out)
    assert found["protocol"]["punctuation"] == "keep"
    assert found["scores"]["gold"]["label_recall"] == {"NP": 100, "PP": 100, "VP": 100}


def test_a_runs_brackets_are_found_by_their_words(capsys):
    sample(demo_corpus(30), out="run", iters=3)
    before = Path("run/checkpoint.npz").read_bytes()
    assert main(["trees", "consensus", "run", "--samples", "5"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 30
    Path("own").write_text("\n".join(lines[::-1]).upper() + GOLD)
    assert main(["trees", "score", "run", "--gold", "own", "--samples", "5", "--json"]) == 0
    printed = capsys.readouterr()
    assert "lacks 1 gold sentences" in printed.err
    score = json.loads(printed.out)["scores"]["run"]
    assert score["precision"] == 100 > score["recall"] > 50
    assert main(["trees", "score", "run", "--gold", "gold"]) == 2
    assert "gold, line 1" in capsys.readouterr().err
    assert Path("run/checkpoint.npz").read_bytes() == before

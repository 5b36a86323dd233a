import gzip

import pytest

from scfg_sampler import InputError, demo_corpus, sample
from scfg_sampler.report.labels import run_labels, shared_title
from scfg_sampler.report.traces import read_trace, read_traces

from support.runs import make_run

HEADER = "iteration\tlog_likelihood\trule_tokens\trule_types\tseconds\n"


def test_a_real_run_is_read_back(tmp_path):
    run = sample(demo_corpus(20), out=tmp_path, iters=3, seed=4, schedule="token")
    for trace in read_traces([tmp_path, tmp_path / "trace.tsv"]):
        for name, values in trace.columns.items():
            assert values == pytest.approx([getattr(row, name) for row in run.trace], abs=1e-6)
        assert trace.settings["seed"] == 4
        assert shared_title([trace]) == "token schedule, lexical model, 20 pairs"


def test_columns_are_found_by_name_however_the_file_was_saved(tmp_path):
    text = '\ufeff"Seconds"\tnew\trule_types\trule_tokens\tlog_likelihood\titeration\r\n'
    (tmp_path / "t.gz").write_bytes(gzip.compress(f'{text}".5"\t\t2\t3\t-4.5\t1 \r\n\r\n'.encode()))
    columns = read_trace(tmp_path / "t.gz").columns
    assert {name: values.item() for name, values in columns.items()} == {
        "iteration": 1,
        "log_likelihood": -4.5,
        "rule_tokens": 3,
        "rule_types": 2,
        "seconds": 0.5,
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: .* no column iteration"),
        (HEADER, "line 1: no rows"),
        (HEADER + "0\t-1\t1\t1\t0\n\n1\t-1\n", "line 4: a number is missing"),
        (HEADER + "0\t-1,5\t1\t1\t0\n", "line 2: a number"),
        (HEADER + "0\tnan\t1\t1\t0\n", "line 2: a number"),
        (HEADER + "0\t-1\t1.234\t1\t0\n", "line 2: a number"),
        (HEADER + "0\t-1\t1\t1\t0\n" * 2, "line 3: the iteration"),
    ],
)
def test_a_damaged_trace_is_named_with_its_line(tmp_path, text, message):
    (tmp_path / "t").write_text(text)
    with pytest.raises(InputError, match=message):
        read_trace(tmp_path / "t")


def test_a_damaged_record(tmp_path):
    (make_run(tmp_path / "a") / "run.json").write_text("[]")
    with pytest.raises(InputError, match=r"run\.json is damaged"):
        read_trace(tmp_path / "a")


@pytest.mark.parametrize(
    ("a", "b", "labels"),
    [
        ({}, {"schedule": "token", "iters": 7}, ["mixed", "token"]),
        ({}, {"model": "dp", "seed": 1}, ["lexical, seed 0", "dp, seed 1"]),
        ({"alpha": 5}, {"alpha": 0.5}, ["alpha 5", "alpha 0.5"]),
        ({"exchanges": 1}, {"ranks": 4}, ["serial", "4 ranks"]),
        (
            {"ranks": 2, "exchanges": 1},
            {"ranks": 2, "exchanges": 3},
            ["exchanges 1", "exchanges 3"],
        ),
        ({"file": "d/de/x"}, {"file": "d/ja/x", "words": "b"}, ["de", "ja"]),
        ({"file": "d/x"}, {"file": "d/y", "words": "b"}, ["x", "y"]),
        ({"words": "ab"}, {"words": "abc"}, ["2 pairs", "3 pairs"]),
        ({"file": "here/x"}, {"file": "there/x"}, ["a", "b"]),
    ],
)
def test_labels_say_what_differs(tmp_path, monkeypatch, a, b, labels):
    monkeypatch.chdir(tmp_path)
    assert run_labels(read_traces([make_run("a", **a), make_run("b", **b)])) == labels


def test_names_tell_the_rest_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runs = [make_run("a"), make_run("b"), make_run("c", seed=1), "bare"]
    (tmp_path / "bare").write_text(HEADER + "0\t-1\t1\t1\t0\n")
    assert run_labels(read_traces(runs)) == ["seed 0 (a)", "seed 0 (b)", "seed 1", "bare"]

import json
import signal

import numpy as np
import pytest

from scfg_sampler import InputError, demo_corpus, read_bitext, run_derivations, sample
from scfg_sampler.corpus.store import load_corpus
from scfg_sampler.folders.run import RunFolder
from scfg_sampler.storage.locks import locked

CORPUS = demo_corpus(200)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def grammar_bytes(folder, **options):
    sample(CORPUS, out=folder, **options)
    return (folder / "grammar.gz").read_bytes()


def test_the_files_of_a_run(tmp_path):
    (tmp_path / "in").write_text("a b ||| A B ||| 0-0 1-1\nc ||| C |||\n")
    corpus, out = read_bitext(tmp_path / "in"), tmp_path / "run"
    run = sample(corpus, out=out, iters=3, seed=np.int64(7))
    header, *rows = (line.split("\t") for line in (out / "trace.tsv").read_text().splitlines())
    assert header == [
        "iteration",
        "log_likelihood",
        "rule_tokens",
        "rule_types",
        "seconds",
        "acceptance",
        "alpha",
        "discount",
    ]
    assert np.array(rows, float) == pytest.approx(np.array(run.trace), abs=1e-6)
    assert [row[0] for row in rows] == ["0", "1", "2", "3"]
    assert (out / "convergence.png").read_bytes().startswith(b"\x89PNG")
    record = json.loads((out / "run.json").read_text())
    assert (record["format_version"], record["finished"]) == (2, True)
    assert (record["settings"]["seed"], record["rules"]) == (7, len(run.grammar))
    assert record["skipped"] == {"unlinked": {"count": 1, "lines": [2]}}
    assert record["inputs"]["bitext"]["sha256"] == corpus.inputs["bitext"].sha256
    stored = load_corpus(out / "corpus.npz")
    assert (list(stored), stored.skipped, stored.inputs) == (
        list(corpus),
        corpus.skipped,
        corpus.inputs,
    )
    with np.load(out / "checkpoint.npz", allow_pickle=False) as arrays:
        assert all(arrays[name].dtype.kind in "iuf" for name in arrays)


def test_the_seed_decides_the_bytes(tmp_path):
    first = grammar_bytes(tmp_path / "a", iters=12, seed=1)
    assert grammar_bytes(tmp_path / "b", iters=12, seed=1) == first
    assert grammar_bytes(tmp_path / "c", iters=12, seed=2) != first


def test_a_run_is_replaced_only_on_request(tmp_path):
    first = grammar_bytes(tmp_path, iters=1)
    (tmp_path / "notes.txt").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"already holds a run.* overwrite=True"):
        sample(CORPUS, out=tmp_path, iters=2)
    assert contents(tmp_path) == before
    assert grammar_bytes(tmp_path, iters=2, overwrite=True) != first
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("resume", [False, True])
def test_a_users_own_grammar_is_not_overwritten(tmp_path, resume):
    (tmp_path / "grammar.gz").write_text("mine")
    with pytest.raises(InputError, match=r"grammar\.gz"):
        sample(CORPUS, out=tmp_path, resume=resume)
    assert (tmp_path / "grammar.gz").read_text() == "mine"


def test_two_runs_cannot_share_a_folder(tmp_path):
    with locked(tmp_path), pytest.raises(InputError, match="another run is writing"):
        sample(CORPUS, out=tmp_path, overwrite=True)


def test_numbered_folders_count_on_from_the_highest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert RunFolder.numbered().path.name == "001"
    (tmp_path / "runs/041").mkdir()
    assert RunFolder.numbered().path.name == "042"


def test_a_resumed_run_equals_an_unbroken_one(tmp_path):
    sample(CORPUS, out=tmp_path / "a", iters=7, model="dp", resume=True)
    resumed = grammar_bytes(tmp_path / "a", iters=23, resume=True)
    assert resumed == grammar_bytes(tmp_path / "b", iters=23, model="dp")
    traces = [np.loadtxt(tmp_path / name / "trace.tsv", skiprows=1)[:, :4] for name in "ab"]
    assert traces[0] == pytest.approx(traces[1], abs=1e-5)


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        (CORPUS, {"max_span": 5}, "max_span was 7, not 5"),
        (CORPUS, {"iters": 1}, "already at iteration 2"),
        (demo_corpus(199), {}, "the corpus is not the same"),
    ],
)
def test_resume_refuses_another_run(tmp_path, corpus, options, message):
    sample(CORPUS, out=tmp_path, iters=2)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=message):
        sample(corpus, out=tmp_path, resume=True, **options)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["checkpoint.npz", "run.json"])
@pytest.mark.parametrize("damage", [lambda b: b[: len(b) // 2], lambda b: b[:400] + b[400:][::-1]])
def test_damage_is_named(tmp_path, name, damage):
    sample(CORPUS, out=tmp_path, iters=1)
    (tmp_path / name).write_bytes(damage((tmp_path / name).read_bytes()))
    with pytest.raises(InputError, match=f"{name} is damaged"):
        sample(CORPUS, out=tmp_path, resume=True)


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "run.json").write_text('{"format_version": 99}')
    with pytest.raises(InputError, match=r"format version 99.*Upgrade"):
        sample(CORPUS, out=tmp_path, resume=True)


def test_a_run_works_until_its_replacement_is_whole(tmp_path):
    def stop(chain, row):
        if row.iteration == 3:
            signal.raise_signal(signal.SIGTERM)

    out = tmp_path / "a run"
    sample(CORPUS, out=out, iters=1)
    before = contents(out)
    with pytest.raises(KeyboardInterrupt, match=f"--resume --out '{out}'\nThe earlier run is as"):
        sample(CORPUS, out=out, iters=6, seed=1, overwrite=True, on_iteration=stop)
    assert contents(out) == before
    rows = []
    resumed = grammar_bytes(out, resume=True, on_iteration=lambda chain, row: rows.append(row))
    assert [row.iteration for row in rows] == [3, 4, 5, 6]
    assert resumed == grammar_bytes(tmp_path / "unbroken", iters=6, seed=1)
    assert run_derivations(out).iteration == 6


def test_a_finished_run_without_its_checkpoint_is_not_started_again(tmp_path):
    sample(CORPUS, out=tmp_path, iters=8)
    (tmp_path / "checkpoint.npz").unlink()
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"checkpoint\.npz is gone"):
        sample(CORPUS, out=tmp_path, iters=5, resume=True)
    assert contents(tmp_path) == before

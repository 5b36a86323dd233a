import json
import shutil
import signal
from dataclasses import replace

import pytest

from scfg_sampler import InputError, Settings, demo_corpus, run_derivations
from scfg_sampler.grammar import hiero
from scfg_sampler.grammar.hiero import extract_hiero
from scfg_sampler.pipeline.experiment import learning
from scfg_sampler.pipeline.experiment.experiment import run_experiment
from scfg_sampler.pipeline.system import load_model
from scfg_sampler.storage.locks import locked
from scfg_sampler.text.held_out import EvaluationSet
from scfg_sampler.text.sentences import read_sentences
from scfg_sampler.translation.decoder.search import SearchOptions
from scfg_sampler.translation.lm.arpa import read_arpa, write_arpa
from scfg_sampler.translation.lm.kneser_ney import estimate_lm
from scfg_sampler.translation.metrics.scoring import bleu
from scfg_sampler.translation.tuning import TuningSettings

from support.ngrams import table_of


def evaluation_set(seed):
    pairs = list(demo_corpus(20, seed))
    sources, targets = ([" ".join(pair[side]) for pair in pairs] for side in (0, 1))
    return EvaluationSet(sources, [targets])


CORPUS, DEV, TEST = demo_corpus(60), evaluation_set(1), evaluation_set(2)
# Enough passes to beat the first weights: if those stay, a test translation is rightly reused.
TUNING = TuningSettings(passes=5, kbest=10, tolerance=0)
OPTIONS = {
    "dev": DEV,
    "test": TEST,
    "systems": ["type", "hiero"],
    "sampling": Settings(iters=2),
    "search": SearchOptions(pop_limit=10),
    "tuning": TUNING,
    "tune_pop_limit": 3,
}


def run(folder, corpus=CORPUS, **changes):
    """The results, and the stages that ran."""
    notices = []
    experiment = run_experiment(corpus, folder, on_notice=notices.append, **OPTIONS | changes)
    return experiment.results, {line.split(":")[0] for line in notices if ": done" in line}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    return folder, run(folder)[0]


@pytest.fixture
def folder(first, tmp_path):
    return shutil.copytree(first[0], tmp_path / "moved")


def test_the_table_tells_what_the_stored_models_do(first, folder):
    results = first[1]
    for result in results:
        model = load_model(folder, result.system)
        assert (len(model.grammar), model.options) == (result.rules, OPTIONS["search"])
        translate = model.decoder().translate
        assert bleu([*map(translate, DEV.sources)], DEV.references) == result.dev_bleu > 30
        translations = [*map(translate, TEST.sources)]
        assert translations == read_sentences(folder / result.system / "test.txt")
        assert bleu(translations, TEST.references) == result.test_bleu > 30
    assert results[1].rules == len(extract_hiero(CORPUS))
    assert results[0].p_value is None and 0 < results[1].p_value <= 1
    assert results[0].dev_bleu != results[1].dev_bleu
    assert load_model(folder).system == max(results, key=lambda result: result.dev_bleu).system


def test_nothing_runs_twice(first, folder):
    before = contents(folder)
    assert run(folder, threads=3) == (first[1], set())
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("change", "stages"),
    [
        ({"test": DEV}, "type/test"),
        ({"test": TEST._replace(references=[*TEST.references, TEST.sources])}, ""),
        ({"dev": TEST}, "type/tune type/test"),
        ({"search": SearchOptions(pop_limit=9)}, "type/tune type/test"),
        ({"tuning": replace(TUNING, seed=1)}, "type/tune type/test"),
        ({"tune_pop_limit": 7}, "type/tune type/test"),
        ({"order": 3}, "lm type/tune type/test"),
        ({"max_rules": 200}, "type/grammar type/tune type/test"),
        ({"sampling": Settings(iters=3)}, "type/sample type/grammar type/tune type/test"),
        ({"sampling": Settings(iters=3), "systems": ["hiero"]}, ""),
    ],
)
def test_a_change_redoes_what_depends_on_it(folder, change, stages):
    assert run(folder, **{"systems": ["type"]} | change)[1] == set(stages.split())


def test_files_are_compared_by_content(folder, tmp_path):
    text, dictionary = tmp_path / "text", tmp_path / "dictionary"
    for word in ("gnu", "yak"):
        text.write_text(f"the {word}\n")
        dictionary.write_text(f"ñu\t{word}\n", "latin-1")
        run(folder, systems=["type"], lm_texts=[text], dictionary=dictionary, encoding="latin-1")
        model = load_model(folder)
        assert word in model.lm.words
        assert model.decoder().translate("ñu") == word


def test_a_ready_language_model_is_copied(folder, tmp_path):
    write_arpa(estimate_lm(CORPUS, order=2), tmp_path / "lm.gz")
    run(folder, systems=["type"], lm=tmp_path / "lm.gz")
    expected = table_of(read_arpa(tmp_path / "lm.gz"))
    (tmp_path / "lm.gz").unlink()
    assert table_of(load_model(folder).lm) == expected
    with pytest.raises(InputError, match="choose one of type"):
        load_model(folder, "hiero")  # its weights were tuned for another language model


def test_held_out_sentences_reach_no_model(tmp_path):
    folder, text = tmp_path / "out", tmp_path / "text"
    text.write_text("".join(" ".join(pair.target) + "\n" for pair in CORPUS) + "extra\n")
    run(folder, dev=None, test=None, systems=["token"], lm_texts=[text], order=8, hold_out=15)
    table = table_of(load_model(folder).lm)
    assert ("<s>", "extra", "</s>") in table
    references = [read_sentences(folder / "held-out" / f"{s}.target") for s in ("dev", "test")]
    assert [*map(len, references)] == [15, 15]
    short = [words for lines in references for line in lines if len(words := line.split()) <= 6]
    assert short and not any(("<s>", *words, "</s>") in table for words in short)
    assert json.loads((folder / "token/run/run.json").read_text())["corpus"]["pairs"] <= 30


def stop_at_sweep_3(chain, row):
    if row.iteration == 3:
        signal.raise_signal(signal.SIGTERM)


def visible(folder):
    return {path: data for path, data in contents(folder).items() if ".next" not in path.parts}


@pytest.mark.parametrize("is_new", [True, False])
def test_an_interrupted_experiment_goes_on_to_the_same_bytes(folder, tmp_path, is_new):
    out, options = tmp_path / "new" if is_new else folder, {"iters": 5, "systems": ["type"]}
    before, rows = visible(folder), []
    with pytest.raises(KeyboardInterrupt, match="Run the same command again"):
        run(out, on_iteration=stop_at_sweep_3, **options)
    assert visible(folder) == before
    run(out, on_iteration=lambda chain, row: rows.append(row.iteration), **options)
    assert rows == [3, 4, 5]
    run(tmp_path / "unbroken", **options)
    for name in ("run/grammar.gz", "weights.txt", "test.txt"):
        assert (out / "type" / name).read_bytes() == (
            tmp_path / "unbroken/type" / name
        ).read_bytes()
    assert run_derivations(out).iteration == 5
    assert not (out / ".next").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"max_rules": 5}, "too few"),
        ({"max_rules": 5, "order": 2, "seed": 1}, "too few"),
        ({"hiero_min_count": 1000, "seed": 1}, "no Hiero rule"),
        ({"hiero_min_count": 1000, "systems": ["hiero"]}, "no Hiero rule"),
    ],
)
def test_what_worked_outlives_a_replacement_that_fails(first, folder, change, message):
    before = visible(folder)
    with pytest.raises(InputError, match=message):
        run(folder, **change)
    assert visible(folder) == before
    assert run(folder) == (first[1], set())
    assert contents(folder) == before


def test_stages_of_a_replacement_that_failed_are_reused(folder):
    with pytest.raises(InputError):
        run(folder, seed=1, hiero_min_count=1000)
    assert run(folder, seed=1)[1] == set()
    assert json.loads((folder / "type/run/run.json").read_text())["settings"]["seed"] == 1


def test_a_finished_system_works_though_the_next_fails(first, tmp_path, monkeypatch):
    def exhausted(*_, **__):
        raise MemoryError

    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(learning, "extract_hiero", exhausted)
        run(tmp_path)
    assert len(load_model(tmp_path).grammar) == first[1][0].rules
    assert len(read_sentences(tmp_path / "results.tsv")) == 2
    assert run(tmp_path)[1] == {"hiero/grammar", "hiero/tune", "hiero/test"}


def test_progress_rises_to_its_total_and_leaves_out_what_is_reused(folder):
    reports = []
    run(folder, test=DEV, on_progress=lambda *report: reports.append(report))
    done, totals, names = zip(*reports, strict=True)
    assert list(done) == sorted(done) and len(set(done)) > 20
    assert done[-1] == totals[-1] < totals[0]
    assert (names[0], names[-1]) == ("type/test", "hiero/test")


def test_a_hiero_that_will_not_fit_is_refused_before_any_sampling(tmp_path, monkeypatch):
    corpus = demo_corpus(2000)
    n_bytes = len(extract_hiero(corpus)) * hiero._LEAST_PEAK_BYTES
    monkeypatch.setattr(hiero, "available_memory", lambda: n_bytes // 2)
    with pytest.raises(InputError, match=r"Hiero would have about .* hiero_preset='tight'"):
        run(tmp_path, corpus)
    assert not (tmp_path / "type").exists()
    monkeypatch.setattr(hiero, "available_memory", lambda: 3 * n_bytes)
    assert hiero.check_hiero_fits(corpus, hiero.HieroSettings()) == []
    assert hiero.forecast_rules(corpus, hiero.HieroSettings(), 100) > 100
    n_rules = hiero.forecast_rules(corpus, hiero.HieroSettings(), len(extract_hiero(corpus)) // 2)
    forecast = n_rules * hiero._LEAST_PEAK_BYTES
    monkeypatch.setattr(hiero, "available_memory", lambda: int(1.2 * forecast))
    [note] = hiero.check_hiero_fits(corpus, hiero.HieroSettings())
    assert note.startswith("Memory may run out")


def test_a_ready_language_model_of_the_held_out_sentences_is_refused(tmp_path):
    options = {"dev": None, "test": None, "systems": ["type"], "lm": tmp_path / "lm"}
    write_arpa(estimate_lm(CORPUS), tmp_path / "lm")
    with pytest.raises(InputError, match="estimated on the sentences that are held out"):
        run(tmp_path / "out", **options)
    write_arpa(estimate_lm(demo_corpus(500, seed=9)), tmp_path / "lm")
    run(tmp_path / "out", **options)


def test_one_text_for_the_language_model_needs_no_list(folder, tmp_path):
    (tmp_path / "text").write_text("the gnu\n")
    run(folder, systems=["type"], lm_texts=str(tmp_path / "text"))
    assert "gnu" in load_model(folder).lm.words


def test_a_deleted_file_is_made_again(folder):
    before = (folder / "hiero/weights.txt").read_bytes()
    (folder / "hiero/weights.txt").unlink()
    assert run(folder)[1] == {"hiero/tune"}
    assert (folder / "hiero/weights.txt").read_bytes() == before


def test_edits_and_other_corpora_need_overwrite(folder):
    (folder / "type/weights.txt").write_text("Glue 1\n")
    before = contents(folder)
    with pytest.raises(InputError, match=r"weights\.txt was changed"):
        run(folder)
    with pytest.raises(InputError, match="another corpus"):
        run(folder, demo_corpus(50), systems=["hiero"])
    assert contents(folder) == before
    assert run(folder, overwrite=True)[1] == {"type/tune"}
    assert len(run(folder, demo_corpus(50), systems=["hiero"], overwrite=True)[1]) == 4


@pytest.mark.parametrize(
    "name", ["results.tsv", "lm.arpa", "hiero", "type/run/grammar.gz", "experiment.json"]
)
def test_other_files_are_never_replaced(tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match=name):
        run(tmp_path, overwrite=True)
    assert contents(tmp_path) == {tmp_path / name: b"{}", tmp_path / ".lock": b""}


def test_an_input_is_never_replaced(folder):
    with pytest.raises(InputError, match="both an input"):
        run(folder, lm_texts=[folder / "type/test.txt"], overwrite=True)


def test_one_experiment_at_a_time(folder):
    with locked(folder), pytest.raises(InputError, match="another run"):
        run(folder)


def test_a_later_format_is_refused(folder):
    record = json.loads((folder / "experiment.json").read_text())
    (folder / "experiment.json").write_text(json.dumps(record | {"format_version": 99}))
    with pytest.raises(InputError, match="format version 99"):
        load_model(folder)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"systems": "type,moses"}, "^systems cannot be 'moses'"),
        ({"systems": ["type", "type"]}, "each once"),
        ({"max_rules": 0}, "^max_rules cannot"),
        ({"threads": 0}, "^threads cannot"),
        ({"dev": ["only.source"]}, "SRC REF"),
        ({"test": EvaluationSet(["a"], [["A", "B"]])}, "line counts differ"),
        ({"dev": EvaluationSet(DEV.references[0], [DEV.sources])}, "Give the source first"),
        ({"hold_out": 5}, "no use"),
        ({"lm": "lm.arpa", "order": 3}, "ready model"),
        ({"dictionary": "absent"}, "absent: No such file"),
    ],
)
def test_mistakes_are_found_before_the_folder_is_made(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        run(tmp_path / "out", **change)
    assert not (tmp_path / "out").exists()

import json
import re
import shutil
import sys
from contextlib import chdir
from pathlib import Path

import pytest

import scfg_sampler as scfg
from scfg_sampler import (
    demo_corpus,
    load_grammar,
    load_model,
    read_bitext,
    read_corpus,
    read_sentences,
    tune,
)
from scfg_sampler.cli.main import main
from scfg_sampler.corpus.alignment import align
from scfg_sampler.corpus.store import load_corpus
from scfg_sampler.folders.experiment import ExperimentFolder
from scfg_sampler.text.columns import sentences_of

from support.processes import mpirun, run, write_bitext

pytest.importorskip("thot")

SCFG = [sys.executable, "-m", "scfg_sampler"]
TEXT = ["--source=raw.es", "--target=raw.en"]
RAW = [*TEXT, "--tokenize", "es", "en", "--lowercase"]
QUICK = ["--systems=type", "--iters=2", "--pop-limit=5", "--tune-passes=2", "--tune-pop-limit=5"]
EXPERIMENT = ["experiment", *RAW, *QUICK, "--dev", "dev.es", "dev.en", "--hold-out=20"]
EXPERIMENT += ["--lm-text=more.en", "--dictionary=words.tsv", "--out=model"]


def write_raw(name, corpus):
    for side, language in enumerate(("es", "en")):
        lines = (" ".join(w for w in pair[side] if w != ".").capitalize() for pair in corpus)
        text = "".join(f"{line}!\n" for line in lines)
        Path(f"{name}.{language}").write_text(text.replace(" 's", "'s"), "utf-8")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    with chdir(home := tmp_path_factory.mktemp("home")):
        write_raw("raw", demo_corpus(300))
        write_raw("dev", demo_corpus(20, seed=1))
        Path("more.en").write_text("Zebras, Yaks.\n")
        Path("words.tsv").write_text("Ñu\tZebras, Yaks\n", "utf-8")
        assert main(EXPERIMENT) == 0
    return home


@pytest.fixture(autouse=True)
def _in_a_copy(home, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(home, tmp_path / "home"))


def forbid_aligning(monkeypatch):
    monkeypatch.setattr(align, "make_links", lambda *_: pytest.fail("aligned again"))


def output(*command, input):
    done = run(*SCFG, *command, input=input)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_steps_reach_every_text_of_an_experiment():
    summary = json.loads(Path("model/experiment.json").read_text())["summary"]
    assert summary["preparation"]["steps"] == {
        "tokenize": ["es", "en"],
        "lowercase": True,
        "raw": None,
        "version": 2,
    }
    assert summary["results"][0]["dev_bleu"] > 60
    model = load_model("model")
    assert {"zebras", ",", "yaks"} <= set(model.lm.words)
    assert model.decoder().translate("Ñu!") == "zebras, yaks!"


def test_translate_takes_and_gives_plain_text():
    sources = Path("dev.es").read_text("utf-8")
    tokens = Path("model/type/dev.txt").read_text("utf-8")
    plain = output("translate", "model", input=sources)
    assert plain == re.sub(" ([,?!]|'s)", r"\1", tokens) != tokens
    assert plain.splitlines() == [
        *load_model("model").decoder().translate_all(sources.splitlines())
    ]
    prepared = output("tokenize", "es", "--lowercase", input=sources)
    assert output("translate", "model", "--tokenized", input=prepared) == tokens
    assert output("tokenize", "en", "--reverse", input=tokens) == plain


def test_tune_takes_plain_text(capsys):
    command = ["tune", "model", "--passes=1", "--out=weights", "--dev", "dev.es", "dev.en"]

    def bleu(*options):
        assert main([*command, *options]) == 0
        return float(capsys.readouterr().err.split("at dev BLEU ")[1].split(". ")[0])

    assert bleu() > bleu("--tokenized") + 10


def test_a_models_decoder_takes_plain_text_in_every_method_and_in_tuning():
    model, (sources, targets) = load_model("model"), map(read_sentences, ("dev.es", "dev.en"))
    tokens = read_sentences("model/type/dev.txt")
    assert [best.texts[0] for best in model.decoder().decode_all(sources)] == tokens
    prepared = model.steps.source.apply_all(sources)
    assert [*model.decoder(tokenized=True).translate_all(prepared)] == tokens
    tuned = tune(model.decoder(), sources, [targets], passes=1, pop_limit=5)
    assert tuned.bleu == pytest.approx(ExperimentFolder("model").read_summary().best.dev_bleu)


def test_a_filter_goes_through_the_steps_however_the_grammar_is_named():
    Path("text").write_text("LA ABUELA!\n")
    for path in ("model", "model/type/grammar.npz", "model/type/run", "model/type/run/grammar.gz"):
        assert main(["grammar", path, "--filter=text", "--out=kept"]) == 0
        assert load_grammar("kept").lookup("abuela"), path


def test_the_signature_tells_that_case_is_ignored():
    assert "case:lc" in ExperimentFolder("model").read_summary().signature


def test_links_that_were_learned_from_the_held_out_pairs_are_made_again():
    corpus = scfg.align(scfg.read_unaligned("raw.es", "raw.en"), seed=3)
    scfg.run_experiment(corpus, "again", systems="type", iters=1, tune_passes=1, pop_limit=2)
    used = load_corpus(Path("again/aligned.npz"))
    assert used.preparation.aligner.seed == 3
    assert used.preparation.text_sha256 != corpus.preparation.text_sha256


def test_held_out_pairs_do_not_reach_the_aligner(monkeypatch):
    seen, make_links = [], align.make_links

    def spy(source, *others):
        seen.extend(sentences_of(source))
        return make_links(source, *others)

    monkeypatch.setattr(align, "make_links", spy)
    assert main([*EXPERIMENT, "--align-seed=1"]) == 0
    held = Path("model/held-out/test.source").read_text("utf-8").splitlines()
    assert len(held) == 20 and len(seen) > 200
    assert not set(held) & set(seen)


def test_a_repeated_experiment_keeps_its_links(monkeypatch, capsys):
    forbid_aligning(monkeypatch)
    assert main(EXPERIMENT) == 0
    notices = capsys.readouterr().err
    assert "started" not in notices
    assert "BLEU is on tokenised and lowercased text" in notices


def test_a_resumed_run_keeps_its_links_and_steps(monkeypatch, capsys):
    assert main(["sample", *RAW, "--align-seed=4", "--iters=1", "--out=run"]) == 0
    forbid_aligning(monkeypatch)
    for n, options in enumerate(([], TEXT, RAW), 2):
        assert main(["sample", *options, f"--iters={n}", "--out=run", "--resume"]) == 0
    assert load_model("run").steps == load_model("model").steps
    assert output("translate", "run", input="Xyz, Abc!\n") == "xyz, abc!\n"
    for options, message in [
        (["--resume", "--align-seed=0"], "--align-seed was 4, not 0"),
        (["--resume", *TEXT, "--tokenize", "fr", "en"], "--tokenize was"),
        (["--resume", "--source=dev.es", "--target=dev.en"], "dev.es is not the file"),
        (["--resume", *TEXT, "--alignment=links"], "made its own links"),
        (RAW, "already holds a run"),
    ]:
        assert main(["sample", "--out=run", *options]) == 2
        assert message in capsys.readouterr().err


def test_every_command_and_every_number_of_ranks_makes_the_same_links():
    assert main(["align", *RAW, "--out=bitext"]) == 0
    done = run(*mpirun(2), *SCFG, "sample", *RAW, "--iters=1", "--out=run")
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Aligning") == 1
    assert load_corpus(Path("run/corpus.npz")).digest() == read_bitext("bitext").digest()
    assert main(["hiero", *RAW, "--max-span=3", "--out=a"]) == 0
    assert main(["hiero", "--bitext=bitext", "--max-span=3", "--out=b"]) == 0
    assert Path("a").read_bytes() == Path("b").read_bytes()


def test_align_writes_a_line_of_links_for_each_line():
    for name in ("raw.es", "raw.en"):
        Path(name).write_bytes(b"\n" + Path(name).read_bytes())
    assert main(["align", *TEXT, "--out=links"]) == 0
    corpus = read_corpus("raw.es", "raw.en", "links")
    assert (len(corpus), corpus.skipped) == (300, {"empty": [1]})


def test_a_corpus_with_links_can_be_lowercased():
    Path("bitext").write_text("A b ||| X y ||| 0-0 1-1\n")
    assert main(["sample", "--bitext=bitext", "--lowercase", "--iters=1", "--out=run"]) == 0
    assert load_model("run").decoder().translate("a B") == "x y"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("sample --bitext=bitext --tokenize es en", "would shift"),
        ("hiero --bitext=bitext --align-seed=1", "has links"),
        ("sample --source=raw.es", "--target"),
        ("sample --source=raw.es --target=raw.en --reverse-alignment=x", "--alignment"),
        ("sample --source=raw.es --target=dev.en", "line counts differ"),
        ("align --source=raw.es", "--target"),
        ("align --source=raw.es --target=raw.en --out=raw.en", "is an input"),
        ("align --bitext=bitext --align-samplers=0", "--align-samplers cannot be"),
        ("tokenize raw.en", "not a language code"),
    ],
)
def test_mistakes(command, message, capsys):
    write_bitext(demo_corpus(5), Path("bitext"))
    assert main(command.split()) == 2
    assert message in capsys.readouterr().err

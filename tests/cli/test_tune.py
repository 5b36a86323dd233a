from pathlib import Path

import pytest

from scfg_sampler.cli.main import main
from scfg_sampler.corpus.demo import demo_corpus
from scfg_sampler.grammar.hiero import extract_hiero
from scfg_sampler.grammar.store import open_grammar, save_grammar
from scfg_sampler.text.references import read_parallel
from scfg_sampler.translation.decoder.decoder import Decoder
from scfg_sampler.translation.decoder.search import SearchOptions
from scfg_sampler.translation.decoder.weights import read_weights
from scfg_sampler.translation.lm.arpa import read_arpa, write_arpa
from scfg_sampler.translation.lm.kneser_ney import estimate_lm
from scfg_sampler.translation.metrics.scoring import bleu
from scfg_sampler.translation.tuning import METHODS, tune, tuner

COMMAND = "tune --grammar g.npz --lm lm --weights poor --pop-limit 10 --kbest 30 --passes 8"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tune")
    train, dev = demo_corpus(150), demo_corpus(40, seed=1)
    save_grammar(extract_hiero(train, max_span=6), folder / "g.npz")
    write_arpa(estimate_lm(train, order=3), folder / "lm")
    sides = {"src": (dev.source, dev.source_words), "ref": (dev.target, dev.target_words)}
    for name, (rows, words) in sides.items():
        lines = [" ".join(words[word] for word in rows[i]) for i in range(len(rows))]
        (folder / name).write_text("\n".join(["", *lines, ""]), encoding="utf-8")
    (folder / "short").write_text("a\n")
    (folder / "poor").write_text("LanguageModel 0.1\nWordPenalty 5\nPassThrough -1\n")
    return folder


@pytest.fixture(autouse=True)
def in_the_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def make_decoder(weights):
    return Decoder(open_grammar("g.npz"), read_arpa("lm"), read_weights(weights), SearchOptions(10))


@pytest.mark.parametrize("method", METHODS)
def test_tuning_mends_poor_weights_and_keeps_the_best(method):
    sources, *references = read_parallel(["src", "ref"])
    decoder, seen = make_decoder("poor"), []
    result = tune(
        decoder, sources, references, method=method, kbest=30, pop_limit=10, on_pass=seen.append
    )
    assert seen == result.passes
    assert seen[0].bleu + 10 < result.bleu == max(each.bleu for each in seen)
    assert seen[0].length_ratio < 0.98 < result.best.length_ratio < 1.05
    assert decoder.weights == result.weights
    assert [*map(decoder.translate, sources)] == result.best.translations
    assert bleu(result.best.translations, references) == pytest.approx(result.bleu)


@pytest.mark.parametrize("penalty", [-40, -10])
def test_the_length_is_right_from_the_second_pass_on(penalty):
    decoder = make_decoder("poor")
    decoder.set_weights(decoder.weights | {"WordPenalty": penalty})
    sources, *references = read_parallel(["src", "ref"])
    first, *later = (
        each.length_ratio for each in tune(decoder, sources, references, passes=4).passes
    )
    assert not 0.9 < first < 1.1
    assert later == [pytest.approx(1, abs=0.13)] * 3


def test_weights_that_were_not_beaten_are_said_to_stay(capsys):
    assert main(f"{COMMAND} --dev src ref --passes 1 --out same".split()) == 0
    assert "No pass did better than the starting weights" in capsys.readouterr().err


def test_a_blank_line_is_no_reference():
    sources, references = read_parallel(["src", "ref"])
    halves = [[line * (n % 2 == k) for n, line in enumerate(references)] for k in (0, 1)]
    whole, parted = (
        tune(make_decoder("poor"), sources, each, passes=2) for each in ([references], halves)
    )
    assert parted.weights == whole.weights
    assert (
        tune(make_decoder("poor"), sources, halves[:1], passes=1).bleu > 0.5 * whole.passes[0].bleu
    )


def test_weights_that_do_worse_are_not_kept(monkeypatch):
    monkeypatch.setattr(tuner, "fit_real_length", lambda decode, w, *_: (-w, decode(-w)))
    sources, *references = read_parallel(["src", "ref"])
    decoder = make_decoder("poor")
    start = decoder.weights
    result = tune(decoder, sources, references, method="mira", passes=2, pop_limit=3)
    assert decoder.options == SearchOptions(10)
    assert result.passes[1].bleu < result.passes[0].bleu
    assert result.weights == decoder.weights == start


@pytest.mark.parametrize("method", METHODS)
def test_the_seed_decides_the_weights_and_the_threads_do_not(method, capfd):
    command = f"{COMMAND} --dev src ref ref --method {method}"
    assert main(f"{command} --threads 1 --out new/a".split()) == 0
    assert main(f"{command} --threads 1 --seed 1 --out new/b".split()) == 0
    assert main(f"{command} --threads 3".split()) == 0
    printed = capfd.readouterr()
    assert printed.out == Path("new/a").read_text() != Path("new/b").read_text()
    sources, *references = read_parallel(["src", "ref"])
    translations = [*map(make_decoder("new/a").translate, sources)]
    assert f"to {bleu(translations, references):.2f}, in" in printed.err.splitlines()[-1]


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ("--dev src", "one or more references"),
        ("--dev src ref short", "src has 41, ref has 41, short has 1"),
        ("--dev src ref --out ref", "is an input"),
        ("--dev src ref --out poor", "is an input"),
        ("--dev src ref --kbest 1", "--kbest cannot be 1"),
        ("--dev src ref --seed -1", "--seed cannot be -1"),
    ],
)
def test_mistakes(options, phrase, capsys):
    assert main(f"{COMMAND} {options}".split()) == 2
    assert phrase in capsys.readouterr().err


def test_tuning_stops_when_passes_gain_too_little():
    sources, *references = read_parallel(["src", "ref"])
    result = tune(make_decoder("poor"), sources, references, kbest=5, tolerance=100)
    assert [each.number for each in result.passes] == [1, 2, 3, 4]


def test_the_command_has_a_pop_limit_of_its_own(capfd):
    command = "tune --grammar g.npz --lm lm --dev src ref --passes 2 --threads 1"
    printed = []
    for options in ("", "--pop-limit 3", "--pop-limit 200"):
        assert main(f"{command} {options}".split()) == 0
        printed.append(capfd.readouterr().out)
    assert len(set(printed)) == 3

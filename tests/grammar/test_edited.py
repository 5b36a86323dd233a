"""Objects and archives that are edited give an error or a sound result, and never a crash."""

import random
import shutil
from dataclasses import fields, replace
from functools import partial
from itertools import product

import numpy as np
import pytest

import scfg_sampler as scfg
from scfg_sampler import Chain, Decoder, InputError, Sample
from scfg_sampler.base._sequences import Sequences
from scfg_sampler.grammar.hiero import extract_hiero

from support.damage import N_DAMAGED
from support.edits import edit_archive, edited, edited_array

pytestmark = pytest.mark.filterwarnings("ignore:.* encountered in cast")

CORPUS = scfg.demo_corpus(12)
GRAMMAR = extract_hiero(CORPUS.part(0, 3), max_span=4)
LM = scfg.estimate_lm(CORPUS, order=3)
SENTENCE = " ".join(CORPUS[0].source)


def accepted(make, errors=(ValueError, TypeError), n_tries=N_DAMAGED):
    """The results of `make(rng)` for the seeds that it does not refuse. It must refuse some."""
    n_refused = 0
    for seed in range(n_tries):
        try:
            result = make(random.Random(seed))
        except errors:
            n_refused += 1
        else:
            yield result
    assert n_refused > n_tries // 10


def with_edited_field(whole, names, rng):
    name = rng.choice(names)
    return replace(whole, **{name: edited(getattr(whole, name), rng)})


def check_sound(grammar, folder):
    rules = list(grammar)
    for rule in rules:
        holes = sorted(symbol for symbol in rule.target if isinstance(symbol, int))
        assert holes == [symbol for symbol in rule.source if isinstance(symbol, int)]
        assert all(isinstance(rule.source[i] + rule.target[j], str) for i, j in rule.links)
        assert np.isfinite([rule.count, *rule.features.values()]).all()
    best = Decoder(grammar, LM, dict.fromkeys(grammar.feature_names, -1)).decode(SENTENCE, 3)
    assert np.isfinite(best.scores).all()
    assert set(best.texts[0].split()) <= {*grammar.target_words, *SENTENCE.split()}
    assert len(scfg.filter_rules(grammar, [SENTENCE])) <= len(grammar)
    scfg.write_grammar(grammar, folder / "text")
    assert list(map(str, scfg.load_grammar(folder / "text", "cdec"))) == list(map(str, rules))


def test_a_grammar(tmp_path):
    names = [field.name for field in fields(GRAMMAR)]
    for grammar in accepted(lambda rng: with_edited_field(GRAMMAR, names, rng)):
        check_sound(grammar, tmp_path)


def test_a_stored_grammar(tmp_path):
    scfg.save_grammar(GRAMMAR, tmp_path / "sound.npz")

    def load(rng):
        edit_archive(tmp_path / "sound.npz", tmp_path / "edited.npz", rng)
        return scfg.load_grammar(tmp_path / "edited.npz")

    for grammar in accepted(load, InputError):
        check_sound(grammar, tmp_path)


@pytest.mark.parametrize(
    "edit",
    [
        lambda grammar: grammar.target_words.clear(),
        lambda grammar: grammar.source_words.insert(0, grammar.source_words[1]),
        lambda grammar: grammar.features.fill(np.nan),
    ],
)
def test_a_grammar_edited_in_place_is_checked_again(tmp_path, edit):
    grammar = replace(
        GRAMMAR,
        source_words=list(GRAMMAR.source_words),
        target_words=list(GRAMMAR.target_words),
        features=GRAMMAR.features.copy(),
    )
    decoder, expected = Decoder(grammar, LM), Decoder(GRAMMAR, LM).translate(SENTENCE)
    edit(grammar)
    for use in (
        lambda: Decoder(grammar, LM),
        lambda: scfg.write_grammar(grammar, tmp_path / "g"),
        lambda: scfg.save_grammar(grammar, tmp_path / "g.npz"),
    ):
        with pytest.raises(ValueError, match="must be"):
            use()
    assert not list(tmp_path.iterdir())
    if np.isnan(grammar.features).any():
        with pytest.raises(ValueError, match="not a finite number"):
            decoder.translate(SENTENCE)
    else:
        assert decoder.translate(SENTENCE) == expected


@pytest.mark.parametrize("grammar", [GRAMMAR, GRAMMAR[::2], scfg.limit_rules(GRAMMAR, 40)])
def test_the_indices_that_a_decoder_shares_are_read_only(grammar):
    for array in (grammar.entries, grammar.heads):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 10**9


def test_a_language_model():
    def make(rng):
        if rng.random() < 0.2:
            return with_edited_field(LM, ["words"], rng)
        orders, n = list(LM.orders), rng.randrange(3)
        name = rng.choice(orders[n]._fields)
        orders[n] = orders[n]._replace(**{name: edited_array(getattr(orders[n], name), rng)})
        return replace(LM, orders=orders)

    for lm in accepted(make):
        assert np.isfinite(Decoder(GRAMMAR, lm).decode(SENTENCE, 3).scores).all()
    lm = scfg.estimate_lm(CORPUS)
    lm.orders[1].words[0, 0] = 10**9
    with pytest.raises(ValueError, match="2-grams' words"):
        Decoder(GRAMMAR, lm)


def test_a_corpus(tmp_path):
    names = ["source", "target", "links", "source_words", "target_words", "line_numbers"]
    for corpus in accepted(lambda rng: with_edited_field(CORPUS, names, rng)):
        check_sound(scfg.sample(corpus, iters=1).grammar, tmp_path)
        assert len(extract_hiero(corpus, max_span=3))
    corpus = replace(CORPUS, source_words=list(CORPUS.source_words))
    corpus.source_words.pop()
    for use in (Chain, scfg.Forests, extract_hiero):
        with pytest.raises(ValueError, match="word ids of the source"):
            use(corpus)


def test_a_snapshot():
    chain = Chain(CORPUS)
    chain.sweep()
    sound = chain.snapshot()

    def make(rng):
        name = rng.choice(sound._fields)
        snapshot = sound._replace(**{name: edited(getattr(sound, name), rng)})
        return snapshot, Chain(CORPUS, snapshot=snapshot)

    for snapshot, restored in accepted(make):
        assert all(map(np.array_equal, restored.snapshot(), snapshot, strict=True))
        assert restored.sweep()
        assert np.isfinite(restored.log_likelihood())


def test_a_snapshot_of_another_corpus():
    snapshot = Chain(CORPUS.part(0, 6)).snapshot()
    for other in (CORPUS, CORPUS.part(6, 12)):
        with pytest.raises(ValueError, match="the state"):
            scfg.find_uses(GRAMMAR, Sample(other, snapshot, 7))


@pytest.mark.parametrize(
    ("name", "call"),
    [
        *product(["corpus.npz", "checkpoint.npz"], ["run_grammar", "run_derivations"]),
        ("checkpoint.npz", "resume"),
    ],
)
def test_the_archives_of_a_run(tmp_path, name, call):
    sound, run = tmp_path / "sound", tmp_path / "run"
    scfg.sample(CORPUS, out=sound, iters=2)

    def use(rng):
        shutil.rmtree(run, ignore_errors=True)
        shutil.copytree(sound, run)
        edit_archive(sound / name, run / name, rng)
        if call == "resume":
            return scfg.sample(CORPUS, out=run, resume=True, iters=3).grammar
        return scfg.run_grammar(run, 1000) if call == "run_grammar" else scfg.run_derivations(run)

    n_tries = N_DAMAGED // 3
    for result in accepted(use, InputError, n_tries):
        if call == "run_derivations":
            assert [derivation.pair for derivation in result] == list(CORPUS)
        else:
            check_sound(result, tmp_path)


@pytest.mark.parametrize(
    "call",
    [
        lambda: Decoder(None, LM),
        lambda: Decoder(GRAMMAR, "lm.arpa"),
        lambda: Decoder(GRAMMAR, LM, [1.0]),
        lambda: Decoder(GRAMMAR, LM, None, 100),
        lambda: Decoder(GRAMMAR, LM).decode(SENTENCE.split()),
        lambda: Decoder(GRAMMAR, LM).decode(SENTENCE, k=2.5),
        lambda: scfg.find_uses(GRAMMAR, Chain(CORPUS)),
        lambda: scfg.limit_rules(GRAMMAR, float("inf")),
        lambda: Chain(GRAMMAR),
        lambda: Chain(CORPUS, snapshot=()),
        lambda: scfg.Forests(None),
        lambda: extract_hiero(list(CORPUS)),
        lambda: replace(GRAMMAR, sources=None),
        lambda: replace(CORPUS, links=None),
    ],
)
def test_arguments_of_the_wrong_type(call):
    with pytest.raises(TypeError):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: GRAMMAR[10**30],
        lambda: GRAMMAR[[-(10**9)]],
        lambda: GRAMMAR[np.zeros((2, 2), int)],
        lambda: CORPUS.part(-3, -1),
        lambda: Chain(CORPUS).derivation(2**32),
        lambda: scfg.Forests(CORPUS)[-13],
    ],
)
def test_indices_out_of_range(call):
    with pytest.raises(IndexError):
        call()


@pytest.mark.parametrize(
    ("values", "offsets"),
    [([1.5], [0, 1]), ([2**32], [0, 1]), ([[1]], [0, 1]), ([1], [0, 2**63 - 1, -2, 1])],
)
def test_sequences_keep_their_values_or_refuse_them(values, offsets):
    with pytest.raises(ValueError, match="must"):
        Sequences(values, offsets)


def test_one_string_is_no_list_of_sentences():
    decoder = Decoder(GRAMMAR, LM)
    for call in (decoder.decode_all, decoder.translate_all, partial(scfg.filter_rules, GRAMMAR)):
        with pytest.raises(InputError, match="list of sentences"):
            call(SENTENCE)

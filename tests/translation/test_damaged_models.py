"""A damaged file is refused with its name, or else read into something that can be used."""

import io
import sys
from contextlib import suppress

import numpy as np
import pytest

from scfg_sampler import InputError
from scfg_sampler.base import files
from scfg_sampler.cli.main import main
from scfg_sampler.grammar.decoding import fit_weights
from scfg_sampler.grammar.dictionary import add_dictionary
from scfg_sampler.grammar.formats import FORMATS, load_grammar, write_grammar
from scfg_sampler.text.references import read_parallel
from scfg_sampler.translation.decoder.decoder import Decoder
from scfg_sampler.translation.decoder.search import SearchOptions
from scfg_sampler.translation.decoder.weights import read_weights
from scfg_sampler.translation.lm.arpa import read_arpa, write_arpa
from scfg_sampler.translation.lm.kneser_ney import estimate_lm
from scfg_sampler.translation.metrics.scoring import bleu

from support.damage import damaged_files
from support.grammars import grammar_of, random_rules

TEXT = "a b é c\nu v w u\n\nb a v v d e\n".encode()
RULES = random_rules(1, 12, "abé")


@pytest.fixture
def each_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK_BYTES", 64)  # so that many lines end a buffer
    path = tmp_path / "damaged"

    def results(data, read):
        outcomes = set()
        for copy in damaged_files(data):
            path.write_bytes(copy)
            try:
                result = read(path)
            except InputError as error:
                assert str(path) in str(error)
                outcomes.add("refused")
            else:
                outcomes.add("read")
                yield result
        assert outcomes == {"read", "refused"}

    return results


def check_decoding(grammar, lm=None, weights=None):
    weights = weights or dict.fromkeys([*grammar.feature_names, "LanguageModel"], 1)
    best = Decoder(grammar, lm, weights, SearchOptions(pop_limit=5)).decode("a é b a u", 3, True)
    assert np.isfinite(best.scores).all()
    assert best.derivation()[-1].end == 5


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("has_names", [True, False])
def test_grammars(tmp_path, each_damaged, format, has_names):
    write_grammar(grammar_of(tmp_path, RULES), tmp_path / "sound", format)
    data = (tmp_path / "sound").read_bytes()
    data = data if has_names else data.replace(b"Other=", b"")
    for grammar in each_damaged(data, lambda f: load_grammar(f, None if has_names else format)):
        for rule in grammar:
            holes = sorted(symbol for symbol in rule.target if isinstance(symbol, int))
            assert holes == [symbol for symbol in rule.source if isinstance(symbol, int)]
            assert all(i < len(rule.source) and j < len(rule.target) for i, j in rule.links)
        check_decoding(grammar)


def test_language_models(tmp_path, each_damaged):
    (tmp_path / "text").write_bytes(TEXT)
    write_arpa(estimate_lm(tmp_path / "text", order=3), tmp_path / "sound")
    grammar = grammar_of(tmp_path, RULES)
    for lm in each_damaged((tmp_path / "sound").read_bytes(), read_arpa):
        check_decoding(grammar, lm)


def test_a_language_model_s_text(each_damaged):
    for lm in each_damaged(TEXT, lambda path: estimate_lm(path, order=3)):
        assert all((ngrams.log_probabilities <= 0).all() for ngrams in lm.orders)


def test_weights(tmp_path, each_damaged):
    grammar = grammar_of(tmp_path, RULES)
    for weights in each_damaged(b"# tuned\nCountEF 0.5\nOther=-1e-2\nGlue\t3\n", read_weights):
        with suppress(InputError):  # a name may now be misspelt
            weights = fit_weights(weights, grammar)
        if weights.keys() <= {"CountEF", "Other", "Glue"}:
            check_decoding(grammar, None, weights)
        else:
            with pytest.raises(InputError):
                check_decoding(grammar, None, weights)


def test_dictionaries(tmp_path, each_damaged):
    grammar = grammar_of(tmp_path, RULES)
    for added in each_damaged("a é\tu\nb ||| v w\n".encode(), lambda f: add_dictionary(grammar, f)):
        assert len(added) > len(grammar)
        check_decoding(added)


def test_references(tmp_path, each_damaged):
    (tmp_path / "text").write_bytes(TEXT)
    for text, reference in each_damaged(TEXT, lambda f: read_parallel([tmp_path / "text", f])):
        with suppress(InputError):  # it may hold no words
            assert 0 <= bleu(text, [reference]) < 100.001


def test_the_decoder_s_input(tmp_path, monkeypatch):
    (tmp_path / "rules").write_text(RULES.replace("Other", "EgivenF"), encoding="utf-8")
    statuses = set()
    for data in damaged_files(TEXT):
        (tmp_path / "input").write_bytes(data)
        with (tmp_path / "input").open() as stdin:
            monkeypatch.setattr(sys, "stdin", stdin)
            monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(out := io.BytesIO()))
            status = main(["translate", "--grammar", str(tmp_path / "rules"), "--pop-limit", "2"])
        assert status or out.getvalue().count(b"\n") == len(io.BytesIO(data).readlines())
        statuses.add(status)
    assert statuses == {0, 2}

"""What a program may do with a decoder: set it, share it, subclass it and interrupt it."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from scfg_sampler import Decoder, InputError, SearchOptions, estimate_lm
from scfg_sampler.grammar.decoding import fit_weights
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.translation.decoder import decoder as decoder_module

from support.grammars import grammar_of


@pytest.fixture
def grammar(tmp_path):
    return grammar_of(tmp_path, "[X] ||| a ||| A ||| Cost=1\n[X] ||| a a ||| AA ||| Cost=1\n")


WEIGHTS = {"Cost": -1, "PassThrough": -9}


def test_a_weight_for_no_feature_is_refused(grammar):
    with pytest.raises(InputError, match="LangModel, and LanguageModel has no weight"):
        Decoder(grammar, None, {"LangModel": 1})
    decoder = Decoder(grammar, None, WEIGHTS)
    with pytest.raises(InputError, match="no feature Unheard"):
        decoder.set_weights({"Unheard": 1})
    assert decoder.weights["Cost"] == -1


def test_weights_for_another_grammar_are_fitted_aloud(grammar, caplog):
    assert fit_weights(WEIGHTS, grammar) == WEIGHTS
    assert not caplog.text
    assert fit_weights({"Glue": 1, "SampleCountF": 2}, grammar) == {"Glue": 1}
    assert "no feature SampleCountF" in caplog.text
    assert "no weight for Cost" in caplog.text
    for weights in ({"Glue": 1, "cost": 1}, {"Glue": 1, "Passthru": 1}, {"Unheard": 1}):
        with pytest.raises(InputError):
            fit_weights(weights, grammar)


def test_options_are_obeyed_however_they_are_given(grammar):
    decoder = Decoder(grammar, None, WEIGHTS)
    assert decoder.translate("a a") == "AA"
    decoder.options = SearchOptions(span_limit=1)
    assert decoder.translate("a a") == "A A"
    amended = Decoder(grammar, None, WEIGHTS, SearchOptions(pop_limit=7), span_limit=1)
    assert (amended.translate("a a"), amended.options.pop_limit) == ("A A", 7)


@pytest.mark.parametrize("threads", [None, 1, 3])
def test_every_method_goes_through_the_steps(grammar, threads):
    decoder = Decoder(grammar, None, WEIGHTS, steps=TextSteps(("en", "en"), lowercase=True))
    assert list(decoder.translate_all(["A!", "A A!"], threads)) == ["A!", "AA!"]
    assert [best.texts for best in decoder.decode_all(["A A!"], threads=threads)] == [["AA !"]]
    assert (decoder.translate("A!"), decoder.decode("A!").texts) == ("A!", ["A !"])


def test_threads_may_decode_while_others_set_weights(grammar):
    decoder = Decoder(grammar, None, WEIGHTS)

    def work(number):
        decoder.set_weights(WEIGHTS | {"Cost": (-1, 1)[number % 2]})
        return decoder.translate("a " * 40)

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(400))) <= {" ".join(["AA"] * 20), " ".join("A" * 40)}


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_ends_a_search_that_would_not_end(tmp_path, monkeypatch, threads):
    words = [f"w{i}" for i in range(60)]
    rules = [f"[X] ||| a ||| {word} ||| Cost=0\n" for word in words]
    rules += [f"[X] ||| [X,1] [X,2] ||| {side} ||| Cost=0\n" for side in ("[1] [2]", "[2] [1]")]
    lm = estimate_lm([f"{a} {b} {a}" for a in words for b in words], order=3)
    weights = {"LanguageModel": 1, "PassThrough": -99}
    decoder = Decoder(grammar_of(tmp_path, "".join(rules)), lm, weights, pop_limit=10**6)
    expected, n_polls, has_signalled = decoder.translate("a"), [], threading.Lock()
    poll = decoder_module._poll

    def interrupt_and_poll():
        n_polls.append(1)
        if has_signalled.acquire(blocking=False):
            threading.Timer(0, os.kill, (os.getpid(), signal.SIGINT)).start()
        # Left alone, the search would poll thousands of times.
        assert len(n_polls) < 200
        poll()

    monkeypatch.setattr(decoder_module, "_poll", interrupt_and_poll)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            list(decoder.translate_all(["a " * 30] * 4, threads))
    finally:
        signal.signal(signal.SIGINT, before)
    assert 0 < len(n_polls) < 200
    assert decoder.translate("a") == expected

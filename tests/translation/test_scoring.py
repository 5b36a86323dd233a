import os
import subprocess
import sys

import numpy as np
import pytest
import sacrebleu

from scfg_sampler import InputError
from scfg_sampler.translation.metrics.scoring import bleu, compare, score


def noisy(share, seed):
    """One text, with a share of its words replaced."""
    words = np.random.default_rng(0).integers(30, size=(40, 8))
    words[np.random.default_rng(seed).random(words.shape) < share] = 30 + seed
    return [" ".join(f"w{word}" for word in line) + " end." for line in words]


REFERENCES = [noisy(0, 1), noisy(0.1, 2)]
SYSTEMS = {"base": noisy(0.3, 3), "close": noisy(0.3, 4), "better": noisy(0.05, 5)}


def test_scores_are_sacrebleus_on_the_tokenised_text():
    text = SYSTEMS["base"]
    scores = score(text, REFERENCES)
    expected = sacrebleu.corpus_bleu(text, REFERENCES, tokenize="none").score
    assert scores["bleu"].value == bleu(text, REFERENCES) == expected
    assert scores["chrf"].value == sacrebleu.corpus_chrf(text, REFERENCES).score
    assert scores["ter"].value == sacrebleu.corpus_ter(text, REFERENCES).score
    assert "nrefs:2|case:mixed|eff:no|tok:none" in scores["bleu"].signature
    assert score(text, REFERENCES, metrics=["bleu"], tokenize="13a")["bleu"].value > expected


def test_the_paired_test_is_that_of_sacrebleus_command(tmp_path):
    for name, text in {**SYSTEMS, "ref": REFERENCES[0]}.items():
        (tmp_path / name).write_text("\n".join(text) + "\n")
    command = "-m sacrebleu ref -i base close better -tok none --paired-bs --paired-bs-n 200"
    printed = subprocess.check_output(
        [sys.executable, *command.split()],
        cwd=tmp_path,
        env={**os.environ, "SACREBLEU_SEED": "7", "SACREBLEU_FORMAT": "text"},
        text=True,
    )
    ours = compare(SYSTEMS, REFERENCES[:1], metrics=["bleu"], resamples=200, seed=7)
    for name in ("close", "better"):
        assert f"p = {ours[name]['bleu'].p_value:.4f}" in printed
        assert f"± {ours[name]['bleu'].interval:.1f})" in printed
    assert ours["base"]["bleu"].p_value is None
    assert ours["better"]["bleu"].p_value < 0.01 < ours["close"]["bleu"].p_value


def test_the_seed_alone_decides_the_test(monkeypatch):
    monkeypatch.setenv("SACREBLEU_SEED", "None")
    a, b, c = (compare(SYSTEMS, REFERENCES, resamples=50, seed=seed) for seed in (1, 1, 2))
    assert a == b
    assert a["close"]["chrf"].interval != c["close"]["chrf"].interval
    assert os.environ["SACREBLEU_SEED"] == "None"


def test_a_test_too_large_for_memory_is_refused():
    text = 50 * SYSTEMS["base"]
    with pytest.raises(InputError, match=r"2,000 sentences .* --resamples 50000 or less"):
        compare({"a": text, "b": text}, [text], resamples=50_001)


def test_a_copy_of_the_baseline_does_not_differ_from_it():
    scores = compare({"a": SYSTEMS["base"], "b": SYSTEMS["base"]}, REFERENCES, resamples=50)
    assert [each.p_value for each in scores["b"].values()] == [1, 1, 1]


@pytest.mark.parametrize(
    ("text", "references", "phrase"),
    [
        (["a", "b"], [["a", "b"], ["a"]], "has 2, reference 1 has 2, reference 2 has 1"),
        (["a"], ["a"], r"give \[sentences\]"),
        (["a"], [], "one or more texts"),
        ("a", [["a"]], "not one string"),
        ([], [[]], "is empty"),
        (["a"], [[" "]], "no words"),
    ],
)
def test_texts_that_do_not_match_are_refused(text, references, phrase):
    with pytest.raises(InputError, match=phrase):
        score(text, references)
    with pytest.raises(InputError, match=phrase):
        compare({"system": text}, references)

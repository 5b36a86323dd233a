import logging
import os
import subprocess
import sys

import numpy as np
import pytest
import sacrebleu

from scfg_sampler import InputError
from scfg_sampler.translation.metrics.scoring import bleu, compare, score
from scfg_sampler.translation.metrics.settings import CompareSettings


def noisy(share, seed):
    """One text, with a share of its words replaced."""
    words = np.random.default_rng(0).integers(30, size=(40, 8))
    words[np.random.default_rng(seed).random(words.shape) < share] = 30 + seed
    return [" ".join(f"w{word}" for word in line) + " end, ." for line in words]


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
    assert bleu(text, REFERENCES, tokenize="13a") > expected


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
    with pytest.raises(InputError, match=r"2,000 sentences .* resamples=50000 or less"):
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


@pytest.mark.parametrize(("n_sentences", "is_tested"), [(1, False), (19, False), (20, True)])
def test_too_few_sentences_get_no_interval_and_no_p(n_sentences, is_tested):
    # Sentences without a reference do not make up the number.
    reference = REFERENCES[0][:n_sentences] + [""] * (40 - n_sentences)
    scores = compare(SYSTEMS, [reference], resamples=20)["better"]
    assert scores["bleu"].value == bleu(SYSTEMS["better"], [reference])
    for each in scores.values():
        said = [each.interval is not None, each.p_value is not None, "bs:" in each.signature]
        assert said == 3 * [is_tested]


def test_a_blank_line_is_no_reference():
    whole = 10 * ["the cat sat on the mat", "a dog ran in the park today"]
    partial, text = 10 * [whole[0], " "], 10 * [whole[0], "a dog"]
    alone = score(text, [whole])
    assert alone["bleu"].value == pytest.approx(53.53, abs=0.005)
    for references in ([whole, partial], [partial, whole]):
        for scores in (score(text, references), compare({"a": text}, references)["a"]):
            for key, each in scores.items():
                assert each.value == alone[key].value
                assert each.signature.startswith("nrefs:var|")


def test_a_sentence_without_a_reference_is_left_out(caplog):
    with caplog.at_level(logging.WARNING):
        assert bleu(["a b c d", "e f g h"], [["a b c d", ""]]) == pytest.approx(100)
    assert "1 of 2, the first on line 2" in caplog.text


@pytest.mark.parametrize(
    ("reference", "tokenizer"),
    [
        ("Mr. Li came home , and the cat sat on the mat .", "none"),
        ("the cat sat on the mat", "none"),
        ("Mr. Li came home, and the cat sat on the mat.", "13a"),
        ('He said "the cat sat on the mat."', "13a"),
        ("Où est le chat, mon ami ? Il dort !", "13a"),
        ("बिल्ली चटाई पर बैठी थी।", "13a"),
        (
            "They went to see the old temple of 東大寺大仏殿 in Nara on a rainy day in June .",
            "none",
        ),
        ("我 今天 去 学校 看书 。", "none"),
        ("我今天去学校看书。", "zh"),
        ("我今天去学校看书", "zh"),
        ("调用 print 函数，返回 None。", "zh"),
        ("私 は 今日 学校 で 本 を 読み ます 。", "none"),
        ("私は今日学校で本を読みます。", "char"),
        ("วันนี้ ฉัน ไป อ่าน หนังสือ ที่ โรงเรียน", "none"),
        ("วันนี้ฉันไปอ่านหนังสือที่โรงเรียน", "char"),
    ],
)
def test_the_tokeniser_suits_the_text(reference, tokenizer):
    text = [reference[1:]]
    found = score(text, [[reference]])["bleu"]
    expected = sacrebleu.corpus_bleu(text, [[reference]], tokenize=tokenizer).score
    assert found.value == bleu(text, [[reference]]) == expected > 50
    assert f"|tok:{tokenizer}|" in found.signature


def test_raw_text_and_tokens_are_brought_to_one_form():
    raw, tokens = ["The cat sat, and slept."], ["The cat sat , and slept ."]
    assert bleu(raw, [tokens]) == bleu(tokens, [raw]) == pytest.approx(100)
    assert bleu(raw, [tokens], tokenize="none") < 50


def test_ter_counts_the_characters_of_unspaced_chinese():
    ter = score(["我明天去学校看书。"], [["我今天去学校看书。"]])["ter"]
    assert ter.value == pytest.approx(100 / 9)
    assert "asian:yes" in ter.signature


def test_case_is_ignored_on_request_and_the_signature_says_so():
    systems = {"upper": [line.upper() for line in REFERENCES[0]]}
    settings = CompareSettings(metrics=["bleu", "chrf"], resamples=20)
    for each in compare(systems, REFERENCES, settings=settings, lowercase=True)["upper"].values():
        assert each.value == pytest.approx(100)
        assert "|case:lc|" in each.signature
    assert bleu(systems["upper"], REFERENCES, settings=settings) < 10

"""Whatever a model does with the tokens, the text that comes out keeps its promises."""

import random
import re
from pathlib import Path

import pytest

from scfg_sampler import read_sentences
from scfg_sampler.text.raw.items import Output
from scfg_sampler.text.raw.line import Line
from scfg_sampler.text.raw.protected import MASKS
from scfg_sampler.text.raw.steps import RawSteps

ENGLISH = ["The cat saw Ann in Paris.", "Ann saw the cat, and the people came to see it."]
STEPS, _ = RawSteps.fit(ENGLISH, ENGLISH)
ITEM = re.compile(
    r"https?://\S+\w|\S+@\S+|</?\w[^>]*>|%(?:\(\w+\)|\d\$)?[sd]|\{\w*\}|\\n|\d[\d:/.]*\d|\d"
)


def translated(text, model=list, steps=STEPS):
    """`model` maps a part's (word, place) pairs to others."""
    line = Line(text, steps)

    def output(part):
        pairs = [(line.words[at], at - part.start) for at in part]
        pairs = pairs if line.is_copied(part) else model(pairs)
        return Output([word for word, _ in pairs], lambda: [place for _, place in pairs])

    outputs = list(map(output, line.parts))
    if not line.keeps_elements(outputs):
        line.cut_at_tags()
        outputs = list(map(output, line.parts))
    return line.write(outputs)


def backwards(pairs):
    return pairs[::-1]


def test_a_model_that_loses_repeats_and_invents_masks_changes_no_item():
    rng = random.Random(0)

    def wild(pairs):
        extras = [(word, -1) for word in (*sorted(MASKS), "cat", "￭.￭", "￭s", "(￭")]
        return rng.choices(pairs * 4 + extras, k=len(pairs) + 2)

    for line in read_sentences(Path(__file__).parent / "faults/protected.txt") * 60:
        text = translated(line, wild)
        before, after = (ITEM.findall(each.replace("(http", " http")) for each in (line, text))
        assert all(text.count(item) >= before.count(item) for item in before), text
        assert sorted(re.findall(r"\d", text)) == sorted(re.findall(r"\d", line))
        assert [text.count(mark) for mark in "%<>{}\\"] == [line.count(m) for m in "%<>{}\\"]
        assert [x for x in before if x[0] == "<"] == [x for x in after if x[0] == "<"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from 3 to 45", "45 to 3 from"),
        ("from %(a)s to %(b)s", "%(b)s to %(a)s from"),
        ("from %s to %d", "%s to %d from"),
        ("see <b>the cat</b> now", "now <b>cat the</b> see"),
        ("see it<br>the cat", "it see<br>cat the"),
        ("see it\n\nthe cat", "it see\n\ncat the"),
        (
            "{n, plural, one {a cat} other {# big cats}}",
            "{n, plural, one {cat a} other { cats big#}}",
        ),
        ("21", "21"),
        ("", ""),
    ],
)
def test_items_move_with_their_masks_unless_their_order_is_their_meaning(text, expected):
    assert translated(text, backwards) == expected


def test_an_item_does_not_run_into_its_neighbour():
    def gluing(pairs):
        return [pairs[0], ("￭.￭", -1), pairs[2]]

    assert translated("3 or 5", gluing) == "3 . 5"


def test_no_word_crosses_into_another_sentence():
    def words_backwards(pairs):
        return [*pairs[-2::-1], pairs[-1]]

    assert translated("The people came. The cat saw it!", words_backwards) == (
        "Came people the. It saw cat the!"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The cat saw Ann", "Ann saw cat the"),
        ("Ann saw the cat", "Cat the saw Ann"),
        ("THE CAT SAW %s", "%s SAW CAT THE"),
        ("the cat saw Zorro", "Zorro saw cat the"),
        ("the people came", "came people the"),
    ],
)
def test_case_follows_the_source_and_the_target_language(text, expected):
    assert translated(text, backwards) == expected


def test_a_language_that_has_no_capitals_gets_none():
    steps, _ = RawSteps.fit(ENGLISH, [line.lower() for line in ENGLISH])
    assert (
        translated("The cat came. The cat saw it.", steps=steps) == "the cat came. the cat saw it."
    )


def test_only_numbering_that_translations_leave_out_is_dropped():
    sources = [f"{n}- The cat came." for n in range(40, 50)] + [f"{n}. It came." for n in range(5)]
    steps, pairs = RawSteps.fit(sources, [re.sub(r"\d+- ", "", line) for line in sources])
    assert pairs[0].source == pairs[0].target
    assert translated("4023- The 12- cat came.", steps=steps) == "The 12- cat came."
    assert translated("7. It came.", steps=steps) == "7. It came."
    assert steps.source.detokenize(steps.source.tokenize("4023- It")) == "4023- It"


def test_an_item_is_masked_only_with_its_counterpart():
    _, [pair] = RawSteps.fit(["x 1,000 of 7 in %s"], ["%s y 9 z 1 000"])
    assert pair.source == ["x", "⟨number⟩", "of", "7", "in", "⟨placeholder⟩"]
    assert pair.target == ["⟨placeholder⟩", "y", "9", "z", "⟨number⟩"]
    assert pair.anchors == [1, 4, 5, 0]

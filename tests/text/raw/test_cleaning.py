from pathlib import Path

import pytest

from scfg_sampler import InputError, demo_corpus, raw_from_pairs, read_raw
from scfg_sampler.corpus.demo import as_raw_text

from support.shared import ROOT, shared

FAULTS = Path(__file__).parent / "faults"
PAIRS = as_raw_text(demo_corpus(300))


def test_shifted_lines_are_named_and_left_out():
    text = read_raw(source=FAULTS / "shifted/train.es", target=FAULTS / "shifted/train.en")
    assert text.skipped == {"shifted": list(range(21, 391))}
    assert len(text) == 29
    assert "lines 21 to 390" in next(text.describe_left_out())


@pytest.mark.parametrize(("first", "last", "size"), [(0, 300, 1), (40, 140, 3), (200, 100, 1)])
def test_a_shift_is_found_in_either_direction_and_by_several_lines(first, last, size):
    sources, targets = map(list, zip(*as_raw_text(demo_corpus(300 + size)), strict=True))
    del sources[first : first + size], targets[last : last + size]
    shifted = set(raw_from_pairs([*zip(sources, targets, strict=True), *PAIRS]).skipped["shifted"])
    assert len(shifted ^ set(range(min(first, last) + 1, max(first, last) + 1))) <= 2


@pytest.mark.parametrize("task", sorted(p.name for p in ROOT.parent.glob("shared/data/raw/*")))
def test_little_of_a_published_corpus_is_left_out(task):
    source, target = (shared("data", "raw", task, f"train.{side}") for side in task.split("-"))
    text = read_raw(source=source, target=target)
    assert "shifted" not in text.skipped
    assert len(text) > 0.95 * (len(text.all_lines) - len(text.skipped.get("empty", ())))


def test_a_range_of_verses_teaches_nothing():
    text = read_raw(source=FAULTS / "range-markers/a.en", target=FAULTS / "range-markers/a.es")
    assert text.skipped == {"merged": [1], "marker": [2]}


@pytest.mark.parametrize(
    ("pair", "reason"),
    [
        (("La casa es grande.", "\u200b "), "empty"),
        (("La casa es grande.", "la casa es grande."), "copied"),
        (("La casa es grande.", "#N/A"), "marker"),
        (("---", "The house is big."), "marker"),
        (("La lÃ¡mpara brilla.", "The lamp shines."), "garbled"),
        (("La l\ufffdmpara brilla.", "The lamp shines."), "garbled"),
        (("La casa es grande. " * 9, "The house."), "uneven"),
        (("La casa es grande. " * 300, "The house is big. " * 300), "long"),
        (("家" * 1100, "house " * 900), "long"),
        (("Email", "Email"), None),
        (("São Paulo, à côté", "São Paulo, nearby"), None),
        (("%s: %d", "%s : %d"), None),
    ],
)
def test_a_pair_that_is_no_translation_is_named_with_its_reason(pair, reason):
    text = raw_from_pairs([*PAIRS[:6], pair, *PAIRS[6:]])
    assert text.skipped == ({reason: [7]} if reason else {})
    assert len(text.prepared()) == len(PAIRS) + (reason is None)


def test_a_marker_in_words_is_known_by_its_repeats():
    pairs = [(f, "missing" if n % 10 == 0 else e) for n, (f, e) in enumerate(PAIRS)]
    assert raw_from_pairs(pairs).skipped == {"marker": list(range(1, 301, 10))}


def test_a_text_with_no_good_pair_is_refused_with_the_reasons():
    with pytest.raises(InputError, match=r"no pair to learn from.*300 copied.*lines 1 to 300"):
        raw_from_pairs((source + " y más", source + " y más") for source, _ in PAIRS)


def test_each_file_keeps_its_own_lines(tmp_path):
    (tmp_path / "a.tsv").write_text("el gato come\tthe cat eats\nel perro come\tthe dog eats\n")
    (tmp_path / "b.tsv").write_text("un gato come\ta cat eats\nun perro come\t???\n")
    text = read_raw(tmp_path / "a.tsv", tmp_path / "b.tsv", swap_sides=True)
    assert [(Path(x.file).name, *x[1:]) for x in text.left_out] == [
        ("b.tsv", 2, "marker", "???", "un perro come")
    ]
    assert text.all_lines.tolist() == [1, 2, 3, 4]

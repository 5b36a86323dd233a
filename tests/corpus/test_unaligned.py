import os
import random
import sys
from importlib.metadata import PackageNotFoundError

import pytest

from scfg_sampler import InputError, align, read_bitext, unaligned_from_pairs, write_links
from scfg_sampler.corpus.alignment import aligner
from scfg_sampler.text.columns import sentences_of
from scfg_sampler.text.options import MAX_ALIGNED_WORDS

from support.processes import run

pytest.importorskip("thot")

RESERVED = ["NULL", "UNKNOWN_WORD", "<UNUSED_WORD>", "|||", "a\u00a0b", "#"]
WORDS = [*RESERVED, *(f"w{n}" for n in range(24))]


def reversed_pairs(n_pairs=200):
    """Each target is its source backwards, word for word."""
    rng = random.Random(0)
    sources = [rng.sample(WORDS, rng.randint(2, 6)) for _ in range(n_pairs)]
    return [(" ".join(s), " ".join(f"{WORDS.index(w)}!" for w in s[::-1])) for s in sources]


def noise():
    rng = random.Random(0)
    return [[" ".join(rng.sample(WORDS[6:], 5)) for _ in "fe"] for _ in range(60)]


def true_links(pair):
    return [(i, len(pair.source) - 1 - i) for i in range(len(pair.source))]


def test_the_true_links_are_found_even_for_words_that_the_aligner_reserves():
    corpus = align(unaligned_from_pairs(reversed_pairs()), stem=0)
    assert len(corpus) == 200
    assert all(pair.links == true_links(pair) for pair in corpus)


def test_stems_join_the_forms_of_a_word():
    rng = random.Random(0)
    stems = [rng.sample("abcdefghijklmnopqrst", 4) for _ in range(100)]
    forms = [[f"{stem * 5}{rng.random()}" for stem in row] for row in stems]
    pairs = [(" ".join(f), " ".join(rng.sample(s, 4))) for f, s in zip(forms, stems, strict=True)]

    def n_right(stem):
        corpus = align(unaligned_from_pairs(pairs), stem=stem)
        return sum(f[i][0] == e[j] for f, e, links in corpus for i, j in links)

    assert n_right(5) == 400 > 2 * n_right(0)


def test_a_second_process_changes_no_link(monkeypatch):
    text = unaligned_from_pairs(noise())
    monkeypatch.setattr(aligner, "_WORDS_WORTH_A_PROCESS", 0)
    digests, n_sweeps = set(), []
    for n_cores in (1, 2):
        monkeypatch.setattr(aligner, "available_cores", lambda n=n_cores: n)
        reports = []
        digests.add(align(text, on_sweep=lambda *each, to=reports: to.append(each)).digest())
        assert reports == [(n + 1, len(reports)) for n in range(len(reports))]
        n_sweeps.append(len(reports))
    assert len(digests) == 1
    assert n_sweeps[0] == 2 * n_sweeps[1]


def test_the_seed_decides_the_links():
    text = unaligned_from_pairs(noise())
    first, again, other = (align(text, seed=seed).digest() for seed in (1, 1, 2))
    assert first == again != other


def test_threads_change_no_link(tmp_path):
    (tmp_path / "in").write_text("".join(f"{f}\t{e}\n" for f, e in noise()))
    command = [sys.executable, "-m", "scfg_sampler", "align", "--bitext", tmp_path / "in"]
    threads = {"OMP_WAIT_POLICY": "passive"} | os.environ
    one, three = (
        run(*command, "--align-samplers=3", env=threads | {"OMP_NUM_THREADS": n}).stdout
        for n in "13"
    )
    assert one.count("\n") == 60
    assert one == three


def test_the_limit_on_length_is_the_aligners():
    from thot.alignment import EflomalAlignmentModel

    assert EflomalAlignmentModel().max_sentence_length == MAX_ALIGNED_WORDS
    at_limit, too_long = ((" ".join(["w1"] * (MAX_ALIGNED_WORDS + n)), "7!") for n in (0, 1))
    pairs = [("", "7!"), too_long, *reversed_pairs(), at_limit]
    with pytest.raises(InputError, match=r"the sources, line 2: .*1,025 words.*skip_long=True"):
        unaligned_from_pairs(pairs)
    corpus = align(unaligned_from_pairs(pairs, skip_long=True))
    assert corpus.skipped == {"empty": [1], "long": [2]}
    assert corpus.line_numbers.tolist() == list(range(3, 204))


def test_sides_are_swapped_before_the_steps():
    text = unaligned_from_pairs([("It's", "L'or")], tokenize=("fr", "en"), swap_sides=True)
    assert [next(sentences_of(side)) for side in text.columns()] == ["L' or", "It 's"]


def test_a_written_bitext_reads_back_with_its_line_numbers(tmp_path):
    text = unaligned_from_pairs([("w1", ""), *reversed_pairs()])
    corpus = align(text)
    write_links(corpus, tmp_path / "out.gz", "bitext", text)
    read = read_bitext(tmp_path / "out.gz")
    assert read.digest() == corpus.digest()
    assert read.line_numbers.tolist() == corpus.line_numbers.tolist()


def test_text_that_wants_other_steps_is_pointed_out():
    def notes(line, **steps):
        return "".join(unaligned_from_pairs([(line, line)], **steps).notes)

    assert "give tokenize" in notes("It rains.")
    assert "leave out tokenize" in notes("it rains .", tokenize=("en", "en"))
    assert notes("it rains .") == notes("It rains.", tokenize=("en", "en")) == ""


@pytest.mark.parametrize("pairs", [[], [("a", "")]])
def test_there_must_be_something_to_align(pairs):
    with pytest.raises(InputError, match="nothing to align"):
        unaligned_from_pairs(pairs)


def test_a_missing_aligner_is_named(monkeypatch):
    def missing(name):
        raise PackageNotFoundError(name)

    monkeypatch.setattr(aligner, "package_version", missing)
    with pytest.raises(InputError, match=r"pip install 'scfg-sampler\[align\]'"):
        unaligned_from_pairs([("a", "b")])

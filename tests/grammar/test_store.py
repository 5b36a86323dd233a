import os
import random

import pytest

from scfg_sampler import InputError
from scfg_sampler.grammar import cache, store
from scfg_sampler.grammar.formats import load_grammar

from support.grammars import grammar_of, random_rules


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("SCFG_CACHE_MB", raising=False)
    monkeypatch.setattr(cache, "LEAST_BYTES", 0)
    return tmp_path / "cache" / "scfg-sampler" / "grammars"


def test_the_store_holds_the_grammar_and_checks_its_version(tmp_path, monkeypatch):
    grammar = grammar_of(tmp_path, random_rules(0))
    store.save_grammar(grammar, tmp_path / "g.npz")
    assert list(load_grammar(tmp_path / "g.npz")) == list(grammar)
    monkeypatch.setattr(store, "STORE_VERSION", 0)
    with pytest.raises(InputError, match="format version"):
        store.open_grammar(tmp_path / "g.npz")


def test_the_second_load_parses_nothing_and_guesses_no_format(tmp_path, folder, monkeypatch):
    first = grammar_of(tmp_path, "[X] ||| a ||| b ||| 1", "cdec")
    with pytest.raises(InputError, match="cdec's or Joshua's"):
        load_grammar(tmp_path / "given")
    monkeypatch.delattr(cache, "read_grammar")
    assert list(load_grammar(tmp_path / "given", "cdec")) == list(first)


def test_a_store_needs_the_name_by_which_it_is_known(tmp_path):
    with pytest.raises(InputError, match=r"End the name with \.npz"):
        store.save_grammar(grammar_of(tmp_path, random_rules(0)), tmp_path / "g.gz")
    assert not (tmp_path / "g.gz").exists()


def test_the_cache_is_never_stale(tmp_path, folder):
    path = tmp_path / "g"
    for value, format, expected in [(1, "cdec", 1), (2, "cdec", 2), (2, "joshua", -2)]:
        path.write_text(f"[X] ||| a ||| b ||| {value}")
        os.utime(path, (0, 0))
        assert load_grammar(path, format).features.item() == expected


def test_a_file_that_changes_while_it_is_read_is_not_cached(tmp_path, folder, monkeypatch):
    read = cache.read_grammar

    def change_and_read(path, format):
        path.write_text("[X] ||| a ||| changed")
        return read(path, format)

    monkeypatch.setattr(cache, "read_grammar", change_and_read)
    grammar_of(tmp_path, "[X] ||| a ||| b")
    assert not folder.exists()


def test_a_damaged_entry_is_harmless(tmp_path, folder):
    rules = list(grammar_of(tmp_path, random_rules(0, 20)))
    (entry,) = folder.iterdir()
    good, rng = entry.read_bytes(), random.Random(0)
    for _ in range(100):
        at = rng.randrange(len(good))
        tail = rng.choice([b"", bytes([good[at] ^ rng.randint(1, 255)]) + good[at + 1 :]])
        entry.write_bytes(good[:at] + tail)
        assert list(load_grammar(tmp_path / "given")) == rules


def test_a_cache_that_cannot_be_written_is_harmless(tmp_path, folder):
    (tmp_path / "cache").write_text("a file is in the way")
    assert len(grammar_of(tmp_path, random_rules(0))) == 300


def test_the_least_recently_used_go_when_the_cache_is_full(tmp_path, folder, monkeypatch):
    monkeypatch.setenv("SCFG_CACHE_MB", "1")
    texts = [f"[X] ||| a ||| {word} ||| f=1\n" * 15_000 for word in "xyz"]
    for age, text in enumerate(texts[:2]):
        known = set(folder.glob("*"))
        grammar_of(tmp_path, text)
        (entry,) = set(folder.iterdir()) - known
        os.utime(entry, (age, age))
    grammar_of(tmp_path, texts[0])
    grammar_of(tmp_path, texts[2])
    assert {store.open_grammar(path)[0].target for path in folder.iterdir()} == {("x",), ("z",)}


def test_the_cache_can_be_turned_off(tmp_path, folder, monkeypatch):
    monkeypatch.setenv("SCFG_CACHE_MB", "0")
    grammar_of(tmp_path, random_rules(0))
    assert not folder.exists()

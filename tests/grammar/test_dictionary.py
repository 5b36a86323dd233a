import pytest

from scfg_sampler import InputError
from scfg_sampler.grammar.dictionary import add_dictionary

from support.grammars import grammar_of, random_rules, shapes


def test_entries_become_rules_with_a_feature_of_their_own(tmp_path):
    grammar = grammar_of(tmp_path, random_rules(0))
    path = tmp_path / "words"
    path.write_bytes("\ufeffa  neu\tnew\r\n\nb ||| u v\n[X] |||\t[1]\t\na neu\tnew\n".encode())
    added = add_dictionary(grammar, path)
    old, new = list(added)[: len(grammar)], list(added)[len(grammar) :]
    assert shapes(old) == shapes(grammar)
    assert [r.features for r in old] == [r.features | {"Dictionary": 0} for r in grammar]
    assert [str(rule) for rule in new] == ["a neu → new", "b → u v", "[X] ||| → [1]"]
    assert all(rule.features == {"CountEF": 0, "Other": 0, "Dictionary": 1} for rule in new)
    assert added.source_words.count("a") == 1
    assert add_dictionary(added, path).features[2].sum() == 6


@pytest.mark.parametrize("line", ["a b", "a\t", "a\tb\tc", "a ||| b ||| c", " ||| b"])
def test_a_bad_entry_is_named(tmp_path, line):
    (tmp_path / "words").write_text(f"a\tb\n{line}\n")
    with pytest.raises(InputError, match="words, line 2"):
        add_dictionary(grammar_of(tmp_path, "[X] ||| a ||| b"), tmp_path / "words")


def test_a_spreadsheet_s_quotes_are_undone(tmp_path):
    (tmp_path / "words").write_text('"a , b"\t"c"\nd\t""" e """\nf\t" g "\n')
    added = add_dictionary(grammar_of(tmp_path, "[X] ||| a ||| b"), tmp_path / "words")
    assert list(map(str, added[1:])) == ["a , b → c", 'd → " e "', 'f → " g "']


def test_swapped_sides_are_refused_but_not_one_word_of_both_languages(tmp_path):
    grammar = grammar_of(tmp_path, "[X] ||| a ||| b")
    (tmp_path / "words").write_text("b\tc\n")
    assert len(add_dictionary(grammar, tmp_path / "words")) == 2
    (tmp_path / "words").write_text("neu\tnew\nb\ta\n")
    with pytest.raises(InputError, match="sides are swapped"):
        add_dictionary(grammar, tmp_path / "words")


def test_a_third_column_after_bars_is_refused(tmp_path):
    (tmp_path / "words").write_text("a ||| b\t0.5\nc ||| d\t0.1\n")
    with pytest.raises(InputError, match=r"words, line 1: .* and no more"):
        add_dictionary(grammar_of(tmp_path, "[X] ||| a ||| b"), tmp_path / "words")


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ('a \u00e9\t" b "', ""),
        ("e\u0301\tb", "(NFD) and the grammar does not"),
        ("a\u00a0\u00e9\tb", "'a\\xa0\u00e9', which is one word"),
    ],
)
def test_entries_that_would_miss_the_grammar_are_pointed_out(tmp_path, caplog, line, note):
    (tmp_path / "words").write_text(f"neu\tnew\n{line}\n", encoding="utf-8")
    add_dictionary(grammar_of(tmp_path, "[X] ||| a \u00e9 ||| b"), tmp_path / "words")
    assert note in caplog.text if note else not caplog.text

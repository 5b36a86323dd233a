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


def test_a_spreadsheet_s_quotes_are_refused(tmp_path):
    (tmp_path / "words").write_text('"a b"\t"c"\n')
    with pytest.raises(InputError, match="in quotes"):
        add_dictionary(grammar_of(tmp_path, "[X] ||| a ||| b"), tmp_path / "words")

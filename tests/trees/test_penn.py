import gzip

import pytest

from scfg_sampler import Bracketing, InputError, read_trees

from support.shared import shared

TREE = """( (S (NP-SBJ-1 (DT The) (NN no\u00a0break))
  (CODE <TURN>) (VP=2 (VBD sat) (S (NP (-NONE- *-1))) (PRN (-LRB- -LRB-) (RB a-RRB-b))) (. .)) )
"""


def read(tmp_path, text, **options):
    (tmp_path / "trees").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_trees(tmp_path / "trees", **options)


def test_traces_markup_and_function_tags_go(tmp_path):
    [tree] = read(tmp_path, "((CODE <TURN>))\n" + TREE)
    assert tree.words == ["The", "no\u00a0break", "sat", "(", "a)b", "."]
    assert tree.tags == ["DT", "NN", "VBD", "-LRB-", "RB", "."]
    assert dict(zip(tree.labels, tree.spans, strict=True)) == {
        "NP": (0, 2), "PRN": (3, 5), "VP": (2, 5), "S": (0, 6), "": (0, 6),
    }  # fmt: skip
    assert tree.place.endswith("trees, line 2")


@pytest.mark.parametrize(
    "saved",
    [
        2 * ("\ufeff" + TREE.replace("\n", "\r\n")),
        2 * TREE.replace("\n", "").replace(" (", "("),
        "\n\n" + 2 * (TREE.replace(" ", "\t ") + " \n"),
        gzip.compress(2 * TREE.encode(), mtime=0),
    ],
)
def test_a_file_as_it_may_be_saved(tmp_path, saved):
    assert read(tmp_path, saved) == read(tmp_path, 2 * TREE)


def test_bare_brackets(tmp_path):
    [tree] = read(tmp_path, "( ( the cat ) (sat (down)) )", bare=True)
    assert (tree.words, tree.spans) == (["the", "cat", "sat", "down"], [(0, 2), (2, 4), (0, 4)])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(S (A a))\n(S (A a)\n(S (A a))\n", "line 2: the tree that starts here is never closed"),
        ("(S (A a))\n\n(S (A a)))\n", r"line 3: a \) closes nothing"),
        ("(S (A a))\n# id = 2\n(S (A a))\n", "line 2: '#' is outside any tree"),
        ("the cat sat\n", "line 1: 'the' is outside"),
        ("\n", "holds no tree"),
        ("\n(S" + " (A a)" * 2001 + ")", "line 2: the tree has 2,001 words"),
    ],
)
def test_a_bad_file_gets_its_line_and_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_a_written_tree_is_read_back_whatever_its_words(tmp_path):
    words = ["(", ":-)", "X", "-NONE-", "a\u3000b"] * 80
    tree = Bracketing(words, [(start, 400) for start in range(399)])
    [found] = read(tmp_path, str(tree))
    assert (found.words, sorted(found.spans)) == (words, tree.spans)
    assert Bracketing("abc", [(0, 2)]).to_nltk()[0].leaves() == ["a", "b"]


@pytest.mark.parametrize(
    ("path", "n_trees", "n_words"),
    [("gum-silver/dev.ptb.gz", 438, 10_631), ("naturalstories/all-parses.txt.penn", 485, 11_729)],
)
def test_published_treebanks(path, n_trees, n_words):
    trees = read_trees(shared("data", "trees", path))
    assert (len(trees), sum(len(tree.words) for tree in trees)) == (n_trees, n_words)

"""A corpus whose words mean something in HTML, JSON, XML, DOT or a template."""

from scfg_sampler import corpus_from_pairs

WORDS = [
    "<script>",
    "</script>",
    "<script>document.title='ran'</script>",
    "<!--",
    "]]>",
    "<img/src=x>",
    "&amp;",
    '"',
    "'",
    "\\",
    "\\N",
    "$data",
    "X1",
    "1",
    "__proto__",
    "a\u00a0b",
    "a\u2028b",
    "שלום",
    "😀",
]


def awkward_corpus(words=WORDS):
    """Line k has word k between two plain words, which change places in the target."""
    return corpus_from_pairs((["a", word, "b"], ["B", word, "A"], "0-2 1-1 2-0") for word in words)

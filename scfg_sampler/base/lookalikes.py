"""Words that look the same and are not, which no user can find by eye."""

import logging
from collections.abc import Collection, Container, Iterable, Sequence
from unicodedata import normalize


def warn_of_lookalike(name: str, words: Iterable[str], other: str, known: Container[str]) -> bool:
    """Logs the first of the `words` of `name` that only seems to be among those of `other`."""
    for word in words:
        if not (word.isascii() or word in known) and (cause := _cause(word, other, known)):
            logging.getLogger(__name__).warning(f"Note: {name} {cause}")
            return True
    return False


def twin_notes(name: str, words: Collection[str]) -> list[str]:
    """A note if the text has one word both with composed accents and with separate ones."""
    foreign = {word for word in words if not word.isascii()}
    twins = [
        same for word in foreign if (same := normalize("NFC", word)) != word and same in foreign
    ]
    if not twins:
        return []
    return [
        f"{name} has {len(twins):,} words, such as {min(twins)}, both with composed accents (NFC) "
        "and with separate ones (NFD), and each is learned twice. Save it as NFC."
    ]


def _cause(word: str, other: str, known: Container[str]) -> str | None:
    for respelt, form, spelling in (
        (normalize("NFC", word), "NFC", "as separate characters (NFD)"),
        (normalize("NFD", word), "NFD", "composed (NFC)"),
    ):
        if respelt in known:
            return (
                f"has accents {spelling} and {other} does not, so {word} does not match. "
                f"Save it as {form}."
            )
    if len(parts := word.split()) > 1 and all(part in known for part in parts):
        return (
            f"has {word[:60]!r}, which is one word, and {other} has only its parts. "
            "Part words with plain spaces."
        )
    return None


def swapped_words(given: Sequence[set[str]], known: Sequence[Iterable[str]]) -> set[str]:
    """The `given` sources and targets that are `known` on the other side, if most are."""
    (first, second), (source, target) = given, map(set, known)
    n_swapped = len(first & target) + len(second & source)
    # One word may belong to both languages by chance.
    is_swapped = n_swapped > max(1, 2 * (len(first & source) + len(second & target)))
    return first & target | second & source if is_swapped else set()

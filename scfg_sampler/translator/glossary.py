"""Reading a user's glossary."""

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike
from scfg_sampler.text.letters import normalised

Glossary = list[tuple[str, str]]

_MOST_WORDS = 50


def read_glossary(path: PathLike) -> Glossary:
    """From lines of `source TAB target`, or any other file of pairs."""
    from scfg_sampler.text.formats.pairs import read_pairs

    pairs = read_pairs(path, has_terms=True)
    for why, lines in pairs.skipped.items():
        if lines:
            raise InputError(
                f"{path}, line {lines[0]}: the entry is {why}. Write a term, a TAB and its "
                "translation, or remove the line."
            )
    entries: dict[str, tuple[str, int]] = {}
    for *sides, line in zip(pairs.sources, pairs.targets, pairs.lines, strict=True):
        source, target = (" ".join(normalised(side).split()) for side in sides)
        if max(source.count(" "), target.count(" ")) >= _MOST_WORDS:
            raise InputError(
                f"{path}, line {line}: a term has over {_MOST_WORDS} words. Give whole sentences "
                "to scfg update."
            )
        other, first = entries.setdefault(source, (target, line))
        if other != target:
            raise InputError(
                f"{path}, line {line}: {source!r} has another translation on line {first}, and "
                "both cannot be obeyed. Remove one."
            )
    return [(source, target) for source, (target, _) in entries.items() if source and target]

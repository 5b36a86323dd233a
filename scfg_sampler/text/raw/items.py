"""Putting protected text back in place of a translation's masks: each item once, and no other."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from scfg_sampler.text.raw.protected import CLOSING, MASKS, OPENING, mask_of, order_group, tag_name
from scfg_sampler.text.raw.tokens import bare, is_literal, is_word, masked

_EMPTY = ("img", "input", "wbr")
"""HTML's inline elements that have no end tag."""


class Output(NamedTuple):
    """A model's translation of some tokens."""

    words: list[str]
    origins: Callable[[], Sequence[int]]
    """Gives for each word the place of a token that it translates, or −1. It is seldom needed."""


def restore_items(source: Sequence[str], output: Output) -> list[str]:
    return [token for token, _ in _restored(source, output)]


def keeps_elements(source: Sequence[str], output: Output) -> bool:
    """Whether each word is inside the same tags as the one that it translates."""
    restored, origins = _restored(source, output), output.origins()
    before, after = _elements(source), _elements([token for token, _ in restored])
    return all(
        element == before[origins[j]]
        for (token, j), element in zip(restored, after, strict=True)
        if j is not None and origins[j] >= 0 and _is_content(token)
    )


def _restored(source: Sequence[str], output: Output) -> list[tuple[str, int | None]]:
    """Each token with its place in the output. An item that the model lost has none."""
    items = {at: mask for at, token in enumerate(source) if (mask := mask_of(bare(token)))}
    chosen = _fill_masks(source, items, output)
    placed: list[tuple[str | int, int | None]] = [
        (chosen.get(j, word), j)
        for j, word in enumerate(output.words)
        if j in chosen or word not in MASKS
    ]
    for at in sorted(items.keys() - chosen.values()):
        placed.insert(round(at / len(source) * len(placed)), (at, None))
    groups = defaultdict(list)
    for place, (item, _) in enumerate(placed):
        if isinstance(item, int) and (group := order_group(bare(source[item]))):
            groups[group].append((place, item))
    for members in groups.values():
        for (place, _), at in zip(members, sorted(at for _, at in members), strict=True):
            placed[place] = at, placed[place][1]
    return [(source[each] if isinstance(each, int) else each, j) for each, j in placed]


def _fill_masks(source: Sequence[str], items: dict[int, str], output: Output) -> dict[int, int]:
    """The item for each mask of the output: the one that it is linked to, or else the next."""
    slots = {j: word for j, word in enumerate(output.words) if word in MASKS}
    chosen, left = {}, dict(items)
    if len(set(items.values())) < len({source[at] for at in items}):
        origins = output.origins()
        for j, mask in slots.items():
            if left.get(origins[j]) == mask:
                chosen[j] = origins[j]
                del left[origins[j]]
    waiting = defaultdict(list)
    for at, mask in reversed(left.items()):
        waiting[mask].append(at)
    for j, mask in slots.items():
        if j not in chosen and waiting[mask]:
            chosen[j] = waiting[mask].pop()
    return chosen


def _is_content(token: str) -> bool:
    return is_word(token) or (is_literal(token) and order_group(bare(token)) != OPENING)


def _elements(tokens: Sequence[str]) -> list[int]:
    """For each token, a number for the innermost element around it. Tags may lack a partner."""
    around, elements, n_tags = [0], [], 0
    for token in tokens:
        mask = masked(token)
        n_tags += mask in (OPENING, CLOSING)
        if mask == OPENING and not bare(token).endswith("/>") and tag_name(token) not in _EMPTY:
            around.append(n_tags)
        elif mask == CLOSING:
            around = around[:-1] or [-n_tags]
        elements.append(around[-1])
    return elements

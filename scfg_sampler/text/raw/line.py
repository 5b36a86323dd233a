"""A line on its way through a model: the tokens that go in, and the text that comes out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from scfg_sampler.text.raw.casing import first_word, is_in_capitals
from scfg_sampler.text.raw.protected import (
    CHOICE,
    CLOSING,
    ESCAPE,
    MASKS,
    OPENING,
    SPACE,
    order_group,
    tag_name,
)
from scfg_sampler.text.raw.steps import RawSteps
from scfg_sampler.text.raw.tokens import JOINER, bare, is_literal, is_word

_LINE_BREAK = "␛000A"
_BLOCKS = frozenset(
    [
        "br",
        "p",
        "div",
        "li",
        "ul",
        "ol",
        "dl",
        "dt",
        "dd",
        "table",
        "tr",
        "td",
        "th",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "hr",
    ]
)


Output = tuple[list[str], Callable[[], Sequence[int]]]
"""A model's words for one part of a line, and what gives for each the place in the part that it
translates, or −1. That is seldom needed."""


class Line:
    def __init__(self, text: str, steps: RawSteps) -> None:
        self._steps, source = steps, steps.source
        self._tokens: list[str] = []
        self._breaks: dict[int, str] = {}
        self._in_lower_case: dict[int, bool] = {}
        """For the first token of each sentence."""
        rows = [row for row in source.unnumbered(text).strip().split("\n")]
        gap, cased = "", []
        for row in rows:
            tokens, offset = source.splitter.split(row), len(self._tokens)
            if tokens:
                self._breaks[offset], gap = gap, ""
                starts = source.sentence_starts(tokens)
                for start in starts:
                    at = first_word(tokens, start)
                    self._in_lower_case[offset + start] = at is not None and tokens[at][0].islower()
                self._tokens += source.truecased(tokens, starts)
                cased += tokens
            gap += "\n"
        self._is_in_capitals = is_in_capitals(cased[:8]) and _shouts(cased, self._tokens)
        self.words = list(map(source.seen_as, self._tokens))
        """What the model sees."""
        has_masks = not MASKS.isdisjoint(self.words)
        self._items = [at for at, w in enumerate(self.words) if w in MASKS] if has_masks else []
        self.parts = self._parts([at for at in self._items if self._is_wall(at)])
        """Each is translated by itself."""
        self.has_tags = has_masks and (OPENING in self.words or CLOSING in self.words)
        """Whether words might cross a tag."""

    def is_copied(self, part: range) -> bool:
        """Protected text with no word beside it is its own translation."""
        words = self.words[part.start : part.stop]
        return not MASKS.isdisjoint(words) and not any(map(is_word, words))

    def cut_at_tags_unless_kept(self, outputs: Sequence[Output]) -> bool:
        """If a word has entered or left an element, makes a part of each stretch between tags."""
        tags = [at for at in self._items if self.words[at] in (OPENING, CLOSING)]
        if all(map(self._keeps_elements, self.parts, outputs)):
            return False
        self.has_tags = False
        self.parts = self._parts([at for at in self._items if self._is_wall(at)] + tags)
        return True

    def write(self, outputs: Sequence[Output]) -> str:
        """The text, given an output for each of the `parts`."""
        if not self.words:
            return ""
        target = self._steps.target
        rows: list[tuple[str, list[str]]] = []
        wants_capital = False
        for part, output in zip(self.parts, outputs, strict=True):
            tokens = (
                [token for token, _ in self._restored(part, output)]
                if self._items
                else [w for w in output[0] if w not in MASKS]
            )
            if part.start in self._in_lower_case:
                wants_capital = self._steps.capitals_after[not self._in_lower_case[part.start]]
            if self._is_in_capitals:
                tokens = [target.casing.upper(t) if is_word(t) else t for t in tokens]
            else:
                tokens = target.capitalised(tokens, wants_capital)
                wants_capital &= not any(map(is_word, tokens))
            if self._steps.source.pieces and not target.pieces:
                tokens = [token for token in tokens if token != SPACE]
            if part.start in self._breaks:
                rows.append((self._breaks[part.start], []))
            rows[-1][1].extend(tokens)
        return "".join(gap + self._joined(tokens) for gap, tokens in rows)

    def _is_wall(self, at: int) -> bool:
        """Whether no word may cross the item."""
        mask, text = self.words[at], bare(self._tokens[at])
        if mask in (OPENING, CLOSING):
            return tag_name(text) in _BLOCKS
        return mask in (CHOICE, "⟨}⟩") or (mask == ESCAPE and text[1] in "nrt")

    def _parts(self, walls: Sequence[int]) -> list[range]:
        cuts = {*self._in_lower_case, *walls, *(at + 1 for at in walls), len(self.words)}
        return [range(start, end) for start, end in pairwise(sorted(cuts))] or [range(0)]

    def _restored(self, part: range, output: Output) -> list[tuple[str, int | None]]:
        """Each token with its place in the output, and each of the part's items once."""
        items = [at for at in part if self.words[at] in MASKS]
        slots = [j for j, word in enumerate(output[0]) if word in MASKS]
        masks = Counter(self.words[at] for at in items)
        chosen: dict[int, int] = {}
        left = dict.fromkeys(items)
        if len(masks) < len({self._tokens[at] for at in items}):
            origins = output[1]()
            for j in slots:
                at = part.start + origins[j]
                if origins[j] >= 0 and at in left and self.words[at] == output[0][j]:
                    chosen[j] = at
                    del left[at]
        waiting = defaultdict(list)
        for at in reversed(left):
            waiting[self.words[at]].append(at)
        for j in slots:
            if j not in chosen and waiting[output[0][j]]:
                chosen[j] = waiting[output[0][j]].pop()
        placed: list[tuple[str | int, int | None]] = [
            (chosen.get(j, word), j)
            for j, word in enumerate(output[0])
            if j in chosen or word not in MASKS
        ]
        for at in sorted(at for lost in waiting.values() for at in lost):
            placed.insert(round((at - part.start) / len(part) * len(placed)), (at, None))
        groups = defaultdict(list)
        for place, (at, _) in enumerate(placed):
            if isinstance(at, int):
                groups[order_group(bare(self._tokens[at]))].append((place, at))
        for group, members in groups.items():
            if group is not None:
                for (place, _), at in zip(members, sorted(at for _, at in members), strict=True):
                    placed[place] = at, placed[place][1]
        return [(self._tokens[at] if isinstance(at, int) else at, j) for at, j in placed]

    def _keeps_elements(self, part: range, output: Output) -> bool:
        tokens = self._tokens[part.start : part.stop]
        if not any(self.words[at] in (OPENING, CLOSING) for at in part):
            return True
        restored, origins = self._restored(part, output), output[1]()
        before, after = _elements(tokens), _elements([token for token, _ in restored])
        return all(
            j is None or origins[j] < 0 or element == before[origins[j]] or not _is_content(token)
            for (token, j), element in zip(restored, after, strict=True)
        )

    def _joined(self, tokens: list[str]) -> str:
        """An item that would run into its neighbour, and so become another, is set apart."""
        splitter = self._steps.target.splitter
        text = splitter.join(tokens)
        if not self._items:
            return text
        wanted, found = (
            Counter(map(bare, filter(is_literal, each))) for each in (tokens, splitter.split(text))
        )
        if not (lost := wanted - found):
            return text
        for at, token in enumerate(tokens):
            if bare(token) in lost:
                tokens[at] = f"{JOINER}{SPACE}{bare(token)}{SPACE}{JOINER}"
        return splitter.join(tokens)


def _is_content(token: str) -> bool:
    return is_word(token) or (is_literal(token) and order_group(bare(token)) != OPENING)


def _shouts(tokens: Sequence[str], truecased: Sequence[str]) -> bool:
    """Whether a line is in capitals, and is not just an acronym."""
    return is_in_capitals(tokens) and (
        sum(map(is_word, tokens)) > 1
        or (tokens != truecased and sum(len(t) for t in tokens if is_word(t)) > 1)
    )


def _elements(tokens: Sequence[str]) -> list[int]:
    """For each token, the innermost element around it, as the number of its first tag."""
    from scfg_sampler.text.raw.protected import mask_of

    masks = [mask_of(bare(token)) for token in tokens]
    closed = {tag_name(bare(t)) for t, mask in zip(tokens, masks) if mask == CLOSING}
    opened, elements = [0], []
    for token, mask, number in zip(
        tokens, masks, accumulate(m in (OPENING, CLOSING) for m in masks)
    ):
        if mask == OPENING and tag_name(bare(token)) in closed:
            opened.append(number)
        elif mask == CLOSING:
            opened = opened[:-1] or [-number]
        elif mask == OPENING and not token.rstrip(JOINER).endswith("/>"):
            opened.append(number)
        elements.append(opened[-1])
    return elements

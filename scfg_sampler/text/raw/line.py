"""A line on its way through a model: the tokens that go in, and the text that comes out."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from itertools import pairwise

from scfg_sampler.text.columns import Column
from scfg_sampler.text.raw.casing import begins_in_lower_case
from scfg_sampler.text.raw.items import Output, keeps_elements, restore_items
from scfg_sampler.text.raw.protected import CLOSING, MASKS, OPENING, SPACE, is_wall
from scfg_sampler.text.raw.steps import RawSteps
from scfg_sampler.text.raw.tokens import bare, is_literal, is_word


class Line:
    """Its `parts` are translated one by one: sentences, and what lies between walls."""

    def __init__(
        self, text: str, steps: RawSteps, rewrite: Callable[[list[str]], list[str]] = list
    ) -> None:
        """`rewrite` may put other tokens in the place of those that are written."""
        self._steps, source = steps, steps.source
        self.tokens: list[str] = []
        self._newlines: dict[int, int] = {}
        """How many come before the first token of each row."""
        self._capitals: dict[int, bool] = {}
        """By each sentence's first token, whether its translation begins with one."""
        as_written: list[str] = []
        n_newlines = 0
        for row in source.unnumbered(text).strip().split("\n"):
            if tokens := rewrite(source.splitter.split(row)):
                offset, starts = len(as_written), source.sentence_starts(tokens)
                self._newlines[offset], n_newlines = n_newlines, 0
                for start in starts:
                    is_lower = begins_in_lower_case(tokens, start)
                    self._capitals[offset + start] = steps.capitals_after[not is_lower]
                self.tokens += source.truecased(tokens, starts)
                as_written += tokens
            n_newlines += 1
        self._is_in_capitals = source.casing.shouts(as_written)
        self.words = list(map(source.seen_as, self.tokens))
        """What the model sees."""
        self._masks = MASKS.intersection(self.words)
        self._may_cross_tags = not self._masks.isdisjoint((OPENING, CLOSING))
        self.parts = [range(a, b) for a, b in pairwise([*self._capitals, len(self.words)])]
        if self._masks:
            self._set_apart(
                at for at in self._places(self._masks) if is_wall(bare(self.tokens[at]))
            )
        self.parts = self.parts or [range(0)]

    def is_copied(self, part: range) -> bool:
        """Protected text with no word beside it is its own translation."""
        words = self.words[part.start : part.stop]
        return not self._masks.isdisjoint(words) and not any(map(is_word, words))

    def keeps_elements(self, outputs: Iterable[Output]) -> bool:
        """Whether no word has entered or left an element."""
        return not self._may_cross_tags or all(
            keeps_elements(self.tokens[part.start : part.stop], output)
            for part, output in zip(self.parts, outputs, strict=True)
        )

    def cut_at_tags(self) -> None:
        """Makes each tag a wall."""
        self._set_apart(self._places({OPENING, CLOSING}))
        self._may_cross_tags = False

    def write(self, outputs: Iterable[Output]) -> str:
        """The translation, given an output for each of the `parts`."""
        source, target = self._steps.source, self._steps.target
        rows: list[tuple[int, list[str]]] = [(0, [])]
        wants_capital = False
        for part, output in zip(self.parts, outputs, strict=True):
            tokens = output.words
            if self._masks or not MASKS.isdisjoint(tokens):
                tokens = restore_items(self.tokens[part.start : part.stop], output)
            if source.pieces and not target.pieces:
                tokens = [token for token in tokens if token != SPACE]
            if self._is_in_capitals:
                tokens = [target.casing.upper(t) if is_word(t) else t for t in tokens]
            else:
                wants_capital = self._capitals.get(part.start, wants_capital)
                tokens = target.capitalised(tokens, wants_capital)
                wants_capital = wants_capital and not any(map(is_word, tokens))
            if self._newlines.get(part.start):
                rows.append((self._newlines[part.start], []))
            rows[-1][1].extend(tokens)
        return "".join("\n" * n_newlines + self._joined(tokens) for n_newlines, tokens in rows)

    def _places(self, masks: Container[str]) -> list[int]:
        return [at for at, word in enumerate(self.words) if word in masks]

    def _set_apart(self, walls: Iterable[int]) -> None:
        cuts = {cut for at in walls for cut in (at, at + 1)}
        if cuts:
            cuts |= {part.start for part in self.parts} | {len(self.words)}
            self.parts = [range(start, end) for start, end in pairwise(sorted(cuts))]

    def _joined(self, tokens: Sequence[str]) -> str:
        """An item that would run into its neighbour, and so become another, gets spaces."""
        splitter = self._steps.target.splitter
        text = splitter.join(tokens)
        if self._masks and (lost := _items(tokens) - _items(splitter.split(text))):
            tokens = [f"{SPACE}{bare(t)}{SPACE}" if bare(t) in lost else t for t in tokens]
            return " ".join(filter(None, splitter.join(tokens).split(" ")))
        return text


def translate_lines(
    texts: Iterable[str], steps: RawSteps, search: Callable[[Column], Sequence[Output]]
) -> list[str]:
    """For a model that takes all sentences at once, and whose output may be anything."""
    lines = [Line(text, steps) for text in texts]
    for line in lines:
        line.cut_at_tags()
    parts = [(line, part) for line in lines for part in line.parts if not line.is_copied(part)]
    sentences = (" ".join(line.words[part.start : part.stop]) for line, part in parts)
    found = iter(search(Column.from_sentences("the sources", sentences)))

    def output(line: Line, part: range) -> Output:
        if line.is_copied(part):
            return Output(line.words[part.start : part.stop], lambda: range(len(part)))
        words, origins = next(found)
        # Pieces can spell protected text, or a mask that touches a word.
        kept = [j for j, w in enumerate(words) if w in MASKS or not (is_literal(w) or _has_mask(w))]
        return Output([words[j] for j in kept], lambda: [*map(origins().__getitem__, kept)])

    return [line.write([output(line, part) for part in line.parts]) for line in lines]


def _has_mask(word: str) -> bool:
    return "⟨" in word and any(mask in word for mask in MASKS)


def _items(tokens: Iterable[str]) -> Counter[str]:
    return Counter(bare(token) for token in tokens if not token.isalpha() and is_literal(token))

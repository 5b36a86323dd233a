"""Parallel text as it was read, before any pair is checked or left out."""

from dataclasses import dataclass, field, replace

from scfg_sampler.base.arrays import Flags
from scfg_sampler.base.errors import option
from scfg_sampler.corpus.links import WrittenLinks
from scfg_sampler.text.columns import Column, line_error
from scfg_sampler.text.inputs import InputFile
from scfg_sampler.text.options import MAX_WORDS


@dataclass(frozen=True)
class ParallelText:
    source: Column
    target: Column
    links: WrittenLinks | None = None
    """Those that came in the same file."""
    inputs: dict[str, InputFile] = field(default_factory=dict)

    def matched(self, *alignments: WrittenLinks) -> ParallelText:
        """With as many lines on each side as each of the `alignments` has."""
        # For each file: its name, its lines, and those less the blank ones at the end.
        sizes = [(s.file, len(s.lines), s.n_filled_lines()) for s in (self.source, self.target)]
        sizes += [(a.file, a.n_pairs, int(a.pairs.max(initial=-1)) + 1) for a in alignments]
        # Blank lines at the end of a file are only extra newlines if another file ends before them.
        shortest, n_lines, _ = min(sizes, key=lambda size: size[1])
        if any(n_filled > n_lines for _, _, n_filled in sizes):
            counts = ", ".join(dict.fromkeys(f"{file} has {n:,}" for file, n, _ in sizes))
            raise line_error(
                shortest,
                n_lines,
                f"the file ends early, so the line counts differ: {counts}. "
                "Each file needs one line for every sentence pair, even an empty one.",
            )
        return replace(self, source=self.source.head(n_lines), target=self.target.head(n_lines))

    def long_pairs(self, may_skip: bool) -> Flags:
        """Which pairs are past the limit on length. Unless they may be skipped, none can be."""
        sides = (self.source, self.target)
        is_long: Flags = (sides[0].lines.lengths() > MAX_WORDS) | (
            sides[1].lines.lengths() > MAX_WORDS
        )
        if is_long.any() and not may_skip:
            line = int(is_long.argmax())
            side = max(sides, key=lambda side: len(side.lines[line]))
            raise side.error(
                line,
                f"the sentence has {len(side.lines[line]):,} words, and the limit is "
                f"{MAX_WORDS:,}. Split the pair, or give {option('skip_long', True)} to leave out "
                f"every such pair ({is_long.sum():,} of {len(is_long):,}).",
            )
        return is_long

"""How the files of a parallel text are read."""

from dataclasses import dataclass

from scfg_sampler.base.options import Options, declare

MAX_WORDS = 2000
"""The longest sentence that is read."""
MAX_ALIGNED_WORDS = 1024
"""The aligner leaves a pair with a longer side unlinked."""


@dataclass(frozen=True, kw_only=True)
class TextOptions(Options):
    """The options for reading parallel text."""

    encoding: str = declare("utf-8", "of the text files", metavar="NAME")
    skip_long: bool = declare(
        False,
        f"skip and count pairs with a side of over {MAX_WORDS:,} words, or {MAX_ALIGNED_WORDS:,} "
        "if they are to be aligned, rather than stop",
    )
    swap_sides: bool = declare(False, "learn from the files' target to their source")

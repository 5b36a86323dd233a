"""How the files of a corpus are read."""

from dataclasses import dataclass

from scfg_sampler.base.errors import InputError, check_choice

MAX_WORDS = 2000
"""The longest sentence that is read."""

LINK_ORDERS = ("source-target", "target-source")
POSSIBLE_LINKS = ("keep", "drop")


@dataclass(frozen=True)
class CorpusOptions:
    """What is left as None is the format's custom, unless the corpus speaks against that."""

    encoding: str = "utf-8"
    links_from: int | None = None
    """The position of a sentence's first word, 0 or 1."""
    link_order: str | None = None
    reverse_link_order: str | None = None
    """The same for the file of the other direction."""
    possible_links: str = "keep"
    skip_long: bool = False
    """Whether to skip a pair with a side of more than `MAX_WORDS`, rather than refuse it."""
    swap_sides: bool = False
    """Whether source and target change places once the files are read."""

    def __post_init__(self) -> None:
        if self.links_from not in (None, 0, 1):
            raise InputError(f"--links-from cannot be {self.links_from!r}: give 0 or 1")
        if self.link_order is not None:
            check_choice("--link-order", self.link_order, LINK_ORDERS)
        if self.reverse_link_order is not None:
            check_choice("--reverse-link-order", self.reverse_link_order, LINK_ORDERS)
        check_choice("--possible-links", self.possible_links, POSSIBLE_LINKS)

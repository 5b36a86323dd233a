"""How the files of a corpus are read."""

from dataclasses import dataclass

from scfg_sampler.base.options import declare
from scfg_sampler.text.options import TextOptions

LINK_ORDERS = ("source-target", "target-source")


@dataclass(frozen=True, kw_only=True)
class CorpusOptions(TextOptions):
    """The options for reading text with links.

    What is left as None is the format's custom, unless the corpus speaks against that.
    """

    links_from: int | None = declare(
        None, "the position of a sentence's first word (default: 0, but 1 in NAACL)", choices=(0, 1)
    )
    link_order: str | None = declare(
        None, "what i and j are (default: source-target)", choices=LINK_ORDERS
    )
    reverse_link_order: str | None = declare(
        None, "the same for the other direction's links", choices=LINK_ORDERS
    )
    possible_links: str = declare("keep", "links marked ?, p or P", choices=("keep", "drop"))

"""HTML for notebooks, which run no script and keep only inline styles. Words stay text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from html import escape

from scfg_sampler.corpus.corpus import SentencePair
from scfg_sampler.forest.nodes import SIDES, Node, Symbol, spell_side

_BOX = (
    '<span title="{number}" style="display:inline-flex;flex-wrap:wrap;align-items:center;'
    'gap:2px 4px;padding:2px;border-radius:4px;border:1px solid hsl({hue},60%,50%){fill}">'
)
_FILL = ";background:hsla({hue},70%,55%,.18)"
_CELL = "padding:2px 8px;text-align:"
_GOLDEN_ANGLE = 137.5


def text_html(text: str) -> str:
    # Notebooks look for mathematics between dollar signs, or after a backslash, within one element.
    return escape(text).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def side_html(side: Sequence[Symbol], labels: Sequence[str] = ()) -> str:
    """Nonterminals are bold, so that no word passes for one."""
    return " ".join(
        f"<bdi>{text_html(s)}</bdi>"
        if isinstance(s, str)
        else f"<b>{text_html(spell_side([s], labels))}</b>"
        for s in side
    )


def table(caption: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are HTML. The first column holds numbers."""

    def line(tag: str, cells: Sequence[str]) -> str:
        aligned = (
            f'<{tag} style="{_CELL}{"left" if column else "right"}">{cell}</{tag}>'
            for column, cell in enumerate(cells)
        )
        return f"<tr>{''.join(aligned)}</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"{_caption(caption)}<table><thead>{line('th', header)}</thead>{body}</table>"


def boxes(pair: SentencePair, nodes: Sequence[Node], caption: str) -> str:
    """Both sentences, with a box of one colour around each of `nodes`, which come top-down."""
    lines = []
    for side in SIDES:
        before: dict[int, str] = defaultdict(str)
        after: dict[int, str] = defaultdict(str)
        for number, node in enumerate(nodes, 1):
            span, hue = node.span(side), round(number * _GOLDEN_ANGLE % 360)
            is_leaf = number == len(nodes) or nodes[number].source_start >= node.source_end
            fill = _FILL.format(hue=hue) if is_leaf else ""
            before[span.start] += _BOX.format(number=number, hue=hue, fill=fill)
            after[span.stop - 1] += "</span>"
        words = " ".join(
            f"{before[place]}<bdi>{text_html(word)}</bdi>{after[place]}"
            for place, word in enumerate(getattr(pair, side))
        )
        lines.append(f'<div style="margin:6px 0">{words}</div>')
    return _caption(caption) + "".join(lines)


def _caption(text: str) -> str:
    return f"<p>{text_html(text)}</p>" if text else ""

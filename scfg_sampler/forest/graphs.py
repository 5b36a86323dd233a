"""A forest as an ordinary graph, with a vertex for each node and one for each hyperedge.

NetworkX takes long to import, so each function imports it.
"""

import io
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from scfg_sampler.corpus.corpus import SentencePair
from scfg_sampler.forest.derivation import Derivation
from scfg_sampler.forest.nodes import SIDES, Hyperedge, Node, spell_side

if TYPE_CHECKING:
    from networkx import DiGraph

    Graph = DiGraph[Node | Hyperedge]

# XML 1.0 has no way to write these, and Graphviz would copy them into its SVG.
_UNWRITABLE = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
# Graphviz reads backslashes and HTML entities in any label.
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
_LABEL_CHARACTERS = 48
_SAMPLED = 'color="#0072B2", penwidth=2'


def forest_graph(
    pair: SentencePair, hyperedges: Iterable[Hyperedge], derivation: Derivation | None
) -> Graph:
    from networkx import DiGraph

    graph: Graph = DiGraph(source=" ".join(pair.source), target=" ".join(pair.target))
    edges = list(hyperedges)
    for node in dict.fromkeys(edge.head for edge in edges):
        phrases = {side: node.phrase(pair, side) for side in SIDES}
        graph.add_node(node, kind="node", **phrases, **node._asdict())
    for edge in edges:
        rule = {side: spell_side(edge.symbols(pair, side)) for side in SIDES}
        graph.add_node(edge, kind="hyperedge", **rule)
        graph.add_edge(edge.head, edge)
        for number, tail in enumerate(edge.tails, 1):
            graph.add_edge(edge, tail, nonterminal=number)
    if derivation is not None:
        sampled = {*derivation.cuts, *derivation.hyperedges()}
        for vertex, facts in graph.nodes.items():
            facts["sampled"] = vertex in sampled
            if isinstance(vertex, Node):
                facts["cut"] = derivation.cuts.get(vertex, False)
    return graph


def to_dot(graph: Graph) -> str:
    """Long phrases lose their middle. The sampled tree is bold, and its cut nodes are filled."""
    names = _names(graph)
    lines = [
        "digraph forest {",
        '  node [shape=box, style=rounded, fontname="sans-serif", fontsize=11, color=gray55];',
        "  edge [arrowsize=0.5, color=gray70];",
    ]
    for vertex, facts in graph.nodes.items():
        label = "\\n".join(_dot_text(facts[side]) for side in SIDES)
        looks = [f'label="{label}"'] if isinstance(vertex, Node) else ["shape=point, width=0.08"]
        if facts.get("sampled"):
            looks.append(_SAMPLED)
        if facts.get("cut"):
            looks.append('style="rounded,filled", fillcolor="#D6EAF6"')
        lines.append(f"  {names[vertex]} [{', '.join(looks)}];")
    for start, end in graph.edges:
        is_sampled = all(graph.nodes[vertex].get("sampled") for vertex in (start, end))
        looks = ["arrowhead=none"] * isinstance(start, Node) + [_SAMPLED] * is_sampled
        lines.append(f"  {names[start]} -> {names[end]} [{', '.join(looks)}];")
    return "\n".join([*lines, "}", ""])


def to_graphml(graph: Graph) -> str:
    from networkx import relabel_nodes, write_graphml_xml

    named = relabel_nodes(graph, _names(graph))
    for facts in (named.graph, *named.nodes.values()):
        facts |= {side: _writable(facts[side]) for side in SIDES}
    for facts in named.nodes.values():
        facts["label"] = " → ".join(facts[side] for side in SIDES)
    stream = io.BytesIO()
    write_graphml_xml(named, stream)
    return stream.getvalue().decode()


def _names(graph: Graph) -> dict[Any, str]:
    return {
        vertex: "n{}_{}_{}_{}".format(*vertex) if isinstance(vertex, Node) else f"e{number}"
        for number, vertex in enumerate(graph)
    }


def _writable(text: str) -> str:
    return _UNWRITABLE.sub("\ufffd", text)


def _dot_text(text: str) -> str:
    if len(text) > _LABEL_CHARACTERS:
        half = _LABEL_CHARACTERS // 2
        text = f"{text[: half - 1]}…{text[-half:]}"
    return _writable(text).translate(_DOT_ESCAPES)

"""The report's tables, as HTML."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape


def definitions(facts: Mapping[str, object]) -> str:
    return "".join(
        f"<div><dt>{escape(name)}</dt><dd>{escape(str(value))}</dd></div>"
        for name, value in facts.items()
    )


def table(header: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    """The cells are HTML. Each has its column's name, which a narrow screen shows beside it."""
    head = "".join(f"<th>{name}</th>" for name in header)
    body = ""
    for row in rows:
        cells = zip(header, row, strict=True)
        body += f"<tr>{''.join(f'<td data-name="{name}">{cell}</td>' for name, cell in cells)}</tr>"
    return f'<div class="wide"><table class="numbers"><thead><tr>{head}</thead>{body}</table></div>'

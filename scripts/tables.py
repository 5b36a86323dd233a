"""Results as Markdown."""

from collections.abc import Iterable


def print_table(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
    print(f"## {title}\n", *lines, "", sep="\n", flush=True)

"""Writes a TypedDict of the keywords of each `Options` class, for `**options: Unpack[...]`.

A type checker cannot derive one from a dataclass. The sources are parsed and not imported, since
they need the modules that are yet to be compiled.
"""

import ast
from collections.abc import Iterator
from pathlib import Path

_HEAD = '''"""Written by the build from each class of `Options`. Do not edit."""

from collections.abc import Sequence
from typing import TypedDict
'''


def write_keywords(package: Path) -> None:
    trees = (ast.parse(path.read_bytes()) for path in sorted(package.rglob("*.py")))
    nodes = {n.name: n for tree in trees for n in tree.body if isinstance(n, ast.ClassDef)}

    def lineage(name: str) -> list[ast.ClassDef]:
        bases = nodes[name].bases if name in nodes else ()
        return [*lineage(ast.unparse(bases[0])), nodes[name]] if bases else []

    classes = [name for name in nodes if any(map(_is_options, lineage(name)))]

    def keywords(name: str) -> Iterator[tuple[str, str]]:
        for field in (field for node in lineage(name) for field in node.body):
            if not isinstance(field, ast.AnnAssign) or not isinstance(field.value, ast.Call):
                continue
            kind = ast.unparse(field.annotation)
            if kind not in classes:
                yield ast.unparse(field.target), kind
                continue
            said = {each.arg: ast.literal_eval(each.value) for each in field.value.keywords}
            for inner, inner_kind in keywords(kind):
                if inner not in said.get("without", ()):
                    yield said.get("prefix", "") + inner, inner_kind

    blocks = (
        f"\n\nclass {name}(TypedDict, total=False):\n"
        + "".join(f"    {keyword}: {kind}\n" for keyword, kind in keywords(name))
        for name in classes
    )
    (package / "base" / "_keywords.py").write_text(_HEAD + "".join(blocks), "utf-8")


def _is_options(node: ast.ClassDef) -> bool:
    return ast.unparse(node.bases[0]) == "Options"


if __name__ == "__main__":
    write_keywords(Path("scfg_sampler"))

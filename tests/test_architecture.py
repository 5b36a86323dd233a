import re
from graphlib import TopologicalSorter

from support.shared import ROOT

IMPORT = re.compile(r"^ *from scfg_sampler\.([\w.]+) c?import", re.MULTILINE)


def test_a_package_imports_only_from_those_above_it_and_no_module_from_itself_by_way_of_others():
    table = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    imports = {}
    for root in (ROOT / "scfg_sampler", ROOT / "cython_src"):
        for path in [*root.glob("*/**/*.py"), *root.glob("*/**/*.pyx"), *root.glob("*/**/*.pxd")]:
            parts = path.relative_to(root).with_suffix("").parts
            names = IMPORT.findall(path.read_text())
            assert {name.split(".")[0] for name in names} <= {
                *table[: table.index(parts[0]) + 1]
            }, path
            imports.setdefault(".".join(parts).removesuffix(".__init__"), set()).update(names)
    assert len(imports) > 100
    TopologicalSorter(imports).prepare()

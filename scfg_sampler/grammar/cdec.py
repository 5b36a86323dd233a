"""Writing rules as cdec does. Joshua shares the layout, and needs glue rules besides."""

from io import BytesIO

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import PathLike
from scfg_sampler.grammar._writer import RuleWriter
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.writing import batches, glue_labels, write_rules

# A treebank's labels may hold these, which here would end the label.
_LABEL_MARKS = str.maketrans({",": "COMMA", "[": "LSB", "]": "RSB"})


def write_cdec(grammar: Grammar, path: PathLike, *, rounded: bool = True) -> None:
    """Writes a rule a line, compressed if the name ends in .gz, .bz2, .xz or .zst."""
    write_rules(_writer(grammar, "cdec", rounded), len(grammar), path)


def gzipped_cdec(grammar: Grammar) -> bytes:
    """What `write_cdec` puts in a .gz file. Several such, end to end, are one too."""
    from xopen import xopen

    stream = BytesIO()
    with xopen(stream, "wb", threads=0, format="gz") as packed:
        packed.writelines(batches(_writer(grammar, "cdec", True), len(grammar)))
    return stream.getvalue()


def write_joshua(grammar: Grammar, path: PathLike, *, rounded: bool = True) -> None:
    """Writes a rule a line. Values have names, so Joshua does not negate them."""
    write_rules(_writer(grammar, "joshua", rounded), len(grammar), path)


def joshua_glue(grammar: Grammar) -> str:
    goal, labels = glue_labels(grammar, "GOAL")
    pairs = (f"[{goal},1] [{label.translate(_LABEL_MARKS)},2]" for label in labels)
    # Joshua negates an unnamed value, so each use of a joining rule counts +1.
    rules = [("<s>", 0), *((pair, -1) for pair in pairs), (f"[{goal},1] </s>", 0)]
    return "".join(f"[{goal}] ||| {side} ||| {side} ||| {value}\n" for side, value in rules)


def _writer(grammar: Grammar, format: str, rounded: bool) -> RuleWriter:
    for name in grammar.feature_names:
        if "=" in name or ";" in name:
            raise InputError(f"{format} cannot read the feature name {name!r}: take out = and ;")
    labels = [label.translate(_LABEL_MARKS) for label in grammar.labels]
    return RuleWriter(grammar, labels, format, rounded)

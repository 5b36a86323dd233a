"""Writing a hierarchical rule table for Moses, with its glue rules and its moses.ini."""

import math
from collections.abc import Mapping
from pathlib import Path

from scfg_sampler.base.files import PathLike
from scfg_sampler.grammar._reader import MOSES_PROBABILITIES
from scfg_sampler.grammar._writer import RuleWriter
from scfg_sampler.grammar.decoding import SPAN_LIMIT
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.writing import glue_labels, write_rules

_LN10 = math.log(10)
# The weights with which Moses starts tuning, in our terms.
_START = {"LanguageModel": 0.5 * _LN10, "WordPenalty": -_LN10, "Glue": 1.0}
_START |= dict.fromkeys(MOSES_PROBABILITIES, -0.2 * _LN10)
_SETTINGS = {
    "input-factors": "0",
    "mapping": "0 T 0\n1 T 1",
    "inputtype": "3",
    "search-algorithm": "3",
    "non-terminals": "X",
    "cube-pruning-pop-limit": "1000",
    "max-chart-span": f"{SPAN_LIMIT}\n1000",
}


def write_moses(grammar: Grammar, path: PathLike, *, rounded: bool = True) -> None:
    """The scores are Moses's four probabilities. Other features are sparse, with their names."""
    costs = [grammar.feature_names.index(name) for name in _scored(grammar)]
    write_rules(RuleWriter(grammar, grammar.labels, "moses", rounded, costs), len(grammar), path)


def moses_glue(grammar: Grammar) -> str:
    goal, labels = glue_labels(grammar, "S")
    rules = [("<s>", 1.0, "0-0"), (f"[X][{goal}] </s>", 1.0, "0-0 1-1")]
    rules += [(f"[X][{goal}] [X][{label}]", math.e, "0-0 1-1") for label in labels]
    return "".join(
        f"{side} [X] ||| {side} [{goal}] ||| {score:.6g} ||| {links} ||| 0\n"
        for side, score, links in rules
    )


def moses_ini(
    grammar: Grammar,
    table: Path,
    glue: Path,
    lm: PathLike | None = None,
    weights: Mapping[str, float] | None = None,
) -> str:
    """The `weights` are our decoder's, and are rescaled to Moses's natural logs."""
    given = _START if weights is None else weights
    scored = _scored(grammar)

    def scaled(names: tuple[str, ...], scale: float) -> str:
        return " ".join(f"{given.get(name, 0) * scale + 0:.6g}" for name in names)

    def memory(name: str, n_scores: int, path: Path) -> str:
        return (
            f"PhraseDictionaryMemory name={name} num-features={n_scores} path={path.absolute()} "
            "input-factor=0 output-factor=0"
        )

    # Moses stops at a language model that it cannot open, so with none these are comments.
    mark, lm_path = ("", Path(lm).absolute()) if lm else ("# ", Path("MODEL.arpa"))
    features = [
        "UnknownWordPenalty",
        "WordPenalty",
        memory("TranslationModel0", len(scored) or 1, table),
        memory("TranslationModel1", 1, glue),
        f"{mark}KENLM name=LM0 factor=0 path={lm_path}",
    ]
    sparse = [name for name in grammar.feature_names if name not in scored]
    lines = [
        "UnknownWordPenalty0= 1",
        f"WordPenalty0= {scaled(('WordPenalty',), 1 / _LN10)}",
        f"TranslationModel0= {scaled(scored, -1 / _LN10) or 0}",
        *(f"TranslationModel0_{name}= {scaled((name,), 1)}" for name in sparse),
        f"TranslationModel1= {scaled(('Glue',), 1)}",
        f"{mark}LM0= {scaled(('LanguageModel',), 1 / _LN10)}",
    ]
    sections = _SETTINGS | {"feature": "\n".join(features), "weight": "\n".join(lines)}
    return "\n".join(f"[{name}]\n{text}\n" for name, text in sections.items())


def _scored(grammar: Grammar) -> tuple[str, ...]:
    return MOSES_PROBABILITIES if set(MOSES_PROBABILITIES) <= set(grammar.feature_names) else ()

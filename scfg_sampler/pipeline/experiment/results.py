"""An experiment's table of results, and its list of the pairs that were left out."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from scfg_sampler.folders.experiment import Result, Stage, SystemFiles
from scfg_sampler.pipeline.experiment.data import ExperimentData
from scfg_sampler.text.raw.text import LeftOut, RawText
from scfg_sampler.text.sentences import read_sentences
from scfg_sampler.translation.metrics.scoring import Score, compare, score
from scfg_sampler.translation.metrics.settings import CompareSettings

_COPY = "copy"
_FORMATS = {
    "system": "s",
    "rules": "d",
    **dict.fromkeys(("dev_bleu", "dev_chrf", "test_bleu", "test_chrf", "test_interval"), ".2f"),
    "p_value": ".4f",
    **dict.fromkeys(("seconds", "cpu_seconds"), ".1f"),
}


class Table(NamedTuple):
    results: list[Result]
    signature: str
    copying: Result | None

    @property
    def rows(self) -> list[Result]:
        return self.results + ([self.copying] if self.copying else [])


def score_systems(
    data: ExperimentData, done: Mapping[str, Mapping[str, Stage]], path: Callable[[str], Path]
) -> Table:
    """Raw text is scored by sacrebleu's defaults, and other text by BLEU on its tokens."""
    steps = data.final.pairs.steps
    settings = CompareSettings(metrics=["bleu"], tokenize="none", lowercase=steps.lowercase)
    if steps.raw:
        # That tokeniser would make one word of a sentence without spaces.
        tokenize = None if steps.raw.target.pieces else "13a"
        settings = CompareSettings(metrics=["bleu", "chrf"], tokenize=tokenize)
    scores: dict[str, dict[str, dict[str, Score]]] = {}
    for name, (sources, references) in data.sets.items():
        texts = {each: read_sentences(path(getattr(SystemFiles.of(each), name))) for each in done}
        if steps.raw:
            texts[_COPY] = sources
        if name == "test":
            scores[name] = compare(texts, references, settings=settings)
        else:
            scores[name] = {s: score(t, references, settings=settings) for s, t in texts.items()}

    def result(system: str, stages: Mapping[str, Stage]) -> Result:
        dev, test = (scores[name][system] if name in scores else {} for name in ("dev", "test"))
        tested = test.get("bleu")
        return Result(
            system,
            stages["grammar"].facts["rules"] if stages else 0,
            dev["bleu"].value,
            tested.value if tested else None,
            tested.interval if tested else None,
            tested.p_value if tested else None,
            sum(stage.seconds for stage in stages.values()),
            sum(stage.cpu_seconds for stage in stages.values()),
            *(each["chrf"].value if "chrf" in each else None for each in (dev, test)),
        )

    signature = scores.get("test", scores["dev"])[next(iter(done))]["bleu"].signature
    results = [result(system, stages) for system, stages in done.items()]
    return Table(results, signature, result(_COPY, {}) if steps.raw else None)


def tab_separated(results: Sequence[Result]) -> list[str]:
    return ["\t".join(row) for row in _cells(results)]


def in_columns(results: Sequence[Result]) -> list[str]:
    """With no test set, the test's columns are left out."""
    rows = _cells(results, ("test", "p_") if results[0].test_bleu is None else ())
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return [
        "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths, strict=True)])
        for row in rows
    ]


def left_out_table(text: RawText) -> list[str]:
    rows = [LeftOut._fields, *sorted(text.left_out)]
    return ["\t".join(map(str, row)) for row in rows]


def _cells(results: Sequence[Result], without: tuple[str, ...] = ()) -> list[Sequence[str]]:
    has_chrf = results[0].dev_chrf is not None
    names = [n for n in _FORMATS if not n.startswith(without) and (has_chrf or "chrf" not in n)]
    return [names, *([_cell(getattr(row, n), _FORMATS[n]) for n in names] for row in results)]


def _cell(value: object, layout: str) -> str:
    return "NA" if value is None else format(value, layout)

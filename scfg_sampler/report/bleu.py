"""The report's table of scores, and what it shows in plain words."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

from scfg_sampler.report.tables import table

_LEVEL = 0.05

Row = Mapping[str, Any]
"""Of an experiment's results.tsv."""


class Scores(NamedTuple):
    systems: Sequence[Row]
    copying: Row | None
    default: str
    """The system that the folder translates with."""
    signature: str
    n_found: int
    """The test lines that got a stored translation."""


def bleu_section(scores: Scores | None) -> str:
    if scores is None:
        return (
            "<p>A sampling run translates nothing. <code>scfg experiment</code> tunes and tests "
            "grammars, and its report has their BLEU.</p>"
        )
    results = [*scores.systems, *([scores.copying] if scores.copying else [])]
    has_test, has_chrf = (results[0].get(name) is not None for name in ("test_bleu", "dev_chrf"))
    parts = ["dev", "test"] if has_test else ["dev"]
    scale = 100 / max(
        1, *((row["test_bleu"] or 0) + (row["test_interval"] or 0) for row in results)
    )
    rows = []
    for row in results:
        cells = [escape(row["system"]), f"{row['rules']:,}", f"{row['dev_bleu']:.2f}"]
        if has_test:
            cells += _test_bleu(row["test_bleu"], row["test_interval"], scale)
            cells.append("baseline" if row is results[0] else _p_value(row["p_value"]))
        cells += (f"{row[f'{part}_chrf']:.2f}" for part in parts if has_chrf)
        rows.append([*cells, f"{row['cpu_seconds']:,.1f}"])
    if not has_test:
        note = "There is no test set, and the weights were tuned on the dev set."
    elif results[0]["test_interval"] is None:
        note = "The test set has too few sentences for an interval or a p-value."
    else:
        note = (
            "± is half the 95% bootstrap interval, and p is of the difference from the first "
            f"system. A p below {_LEVEL} is called significant. Neither figure covers the spread "
            "between seeds."
        )
    header = ["system", "rules", "dev BLEU", *(["test BLEU", "", "p"] if has_test else [])]
    header += [*(f"{part} chrF" for part in parts if has_chrf), "CPU seconds"]
    if scores.copying:
        note += " The row copy scores the source itself, left untranslated."
    verdict = [*_differences(scores.systems), *_default(scores), *_found(scores.n_found)]
    return (
        "".join(f'<p class="verdict">{escape(sentence)}</p>' for sentence in verdict)
        + table(header, rows)
        + f'<p class="small">{note} <code>{escape(scores.signature)}</code></p>'
    )


def _differences(systems: Sequence[Row]) -> Iterator[str]:
    first, *others = systems
    if others and others[0]["p_value"] is None:
        lack = "no test set" if first["test_bleu"] is None else "so few test sentences"
        yield f"With {lack}, no difference can be called significant."
        return
    for row in others:
        gain, baseline = row["test_bleu"] - first["test_bleu"], first["system"]
        if row["p_value"] < _LEVEL and round(gain, 2):
            finding = f"is significantly {'better' if gain > 0 else 'worse'} than {baseline}"
        else:
            finding = f"does not differ significantly from {baseline}"
        amount = f"{gain:+z.2f}".replace("-", "−")
        yield f"{row['system']} {finding} ({amount} test BLEU, p = {_p_value(row['p_value'])})."


def _default(scores: Scores) -> Iterator[str]:
    on_dev = {
        row["system"]: (round(row["dev_bleu"], 2), round(row.get("dev_chrf") or 0, 2))
        for row in scores.systems
    }
    own = on_dev.pop(scores.default)
    if on_dev:
        tied = " and ".join(name for name, figures in on_dev.items() if figures == own)
        standing = f"ties with {tied}" if tied else "scores highest"
        yield f"By default the folder translates with {scores.default}, which {standing} on dev."


def _found(n_lines: int) -> Iterator[str]:
    if n_lines:
        lines = "1 test line was" if n_lines == 1 else f"{n_lines:,} test lines were"
        yield f"{lines} found among the stored training pairs, and translated as stored there."


def _test_bleu(bleu: float, interval: float | None, scale: float) -> tuple[str, str]:
    """Two cells: the figure, and its bar, in which a point of BLEU is `scale` percent wide."""
    figure, bar = f"<b>{bleu:.2f}</b>", f'<i style="width:{scale * bleu:.1f}%"></i>'
    if interval is not None:
        figure += f" ± {interval:.2f}"
        left, width = scale * max(0, bleu - interval), scale * 2 * interval
        bar += f'<u style="left:{left:.1f}%;width:{width:.1f}%"></u>'
    return figure, f'<div class="bar">{bar}</div>'


def _p_value(p_value: float | None) -> str:
    return "–" if p_value is None else f"{p_value:.4f}"

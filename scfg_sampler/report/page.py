"""The HTML report: one file, which loads nothing else.

Text from the user is either escaped here, or goes as JSON to the scripts, which set only text.
"""

import hashlib
import io
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from string import Template
from typing import Any, NamedTuple

from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.report.contents import Listing, list_pairs, list_rules, script_json
from scfg_sampler.report.convergence import plot_runs
from scfg_sampler.report.plot_settings import PANELS
from scfg_sampler.report.traces import Trace
from scfg_sampler.sampling.sampled import Sample
from scfg_sampler.text.steps import TextSteps

_ASSETS = files(__package__) / "assets"
_SCRIPTS = ("data.js", "pairs.js", "rules.js")
_RECENT_SWEEPS = 10
_RULE_SHARE = 0.4  # of a sampled system's bytes, at most; its pairs get the rest


class System(NamedTuple):
    """What the page holds of one grammar. It is small, so the grammar need not be kept."""

    name: str
    n_rules: int
    n_pairs: int
    iteration: int | None
    rules: Listing
    pairs: Listing

    @classmethod
    def of(
        cls, name: str, grammar: Grammar, sample: Sample | None, steps: TextSteps, n_bytes: int
    ) -> System:
        """With as many rules and pairs as fit in `n_bytes`."""
        rules = list_rules(
            grammar, steps, n_bytes if sample is None else int(n_bytes * _RULE_SHARE)
        )
        if sample is None:
            return cls(name, len(grammar), 0, None, rules, Listing(b"[]", 0))
        pairs = list_pairs(sample, grammar.most_used(rules.n_items), n_bytes - len(rules.text))
        return cls(name, len(grammar), len(sample), sample.iteration, rules, pairs)

    def to_json(self) -> bytes:
        facts = script_json([self.name, self.n_rules, self.n_pairs, self.iteration])
        return b"[%b,%b,%b]" % (facts, self.rules.text, self.pairs.text)


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    figures: Mapping[str, str]
    """The headline numbers, by what they are."""
    notes: Sequence[str]
    """What a reader must know before trusting them."""
    systems: Sequence[System]
    traces: Mapping[str, Trace]
    results: Sequence[Mapping[str, Any]]
    """The rows of an experiment's results.tsv. A run has none."""
    signature: str
    facts: Mapping[str, Mapping[str, object]]
    """Tables of inputs and settings, by their headings."""

    def render(self) -> bytes:
        script = "\n".join(map(_asset, _SCRIPTS))
        html = Template(_asset("page.html")).substitute(
            title=escape(self.title),
            subtitle=escape(self.subtitle),
            figures=_definitions(self.figures),
            notes="".join(f'<p class="note">{escape(note)}</p>' for note in self.notes),
            bleu=_bleu(self.results, self.signature),
            convergence=_convergence(self.traces),
            facts="".join(
                f"<div><h3>{escape(heading)}</h3><dl>{_definitions(facts)}</dl></div>"
                for heading, facts in self.facts.items()
                if facts
            ),
            style=_asset("page.css"),
            data=b",".join(system.to_json() for system in self.systems).decode(),
            script=script,
            script_digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        # A file's name may hold bytes that are not UTF-8.
        return html.encode(errors="replace")


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text("utf-8")


def _definitions(facts: Mapping[str, object]) -> str:
    return "".join(
        f"<div><dt>{escape(name)}</dt><dd>{escape(str(value))}</dd></div>"
        for name, value in facts.items()
    )


def _table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """The cells are HTML."""
    head = "".join(f"<th>{cell}</th>" for cell in header)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f'<div class="wide"><table class="numbers"><thead><tr>{head}</thead>{body}</table></div>'


def _bleu(results: Sequence[Mapping[str, Any]], signature: str) -> str:
    if not results:
        return (
            "<p>A sampling run translates nothing. <code>scfg experiment</code> tunes and tests "
            "grammars, and its report has their BLEU.</p>"
        )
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
            "system. Neither covers the spread between seeds."
        )
    header = ["system", "rules", "dev BLEU", *(["test BLEU", "", "p"] if has_test else [])]
    header += [*(f"{part} chrF" for part in parts if has_chrf), "CPU seconds"]
    return _table(header, rows) + f'<p class="small">{note} <code>{escape(signature)}</code></p>'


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


def _convergence(traces: Mapping[str, Trace]) -> str:
    if not traces:
        return "<p>No system of this experiment was sampled.</p>"
    n_recent = min(
        _RECENT_SWEEPS, *(len(trace.columns["seconds"]) - 1 for trace in traces.values())
    )
    rows = []
    for name, trace in traces.items():
        likelihoods, seconds = trace.columns["log_likelihood"], trace.columns["seconds"]
        gain = likelihoods[-1] - likelihoods[-1 - n_recent]
        sizes = [f"{trace.columns[column][-1]:,.0f}" for column in ("rule_tokens", "rule_types")]
        numbers = [f"{likelihoods[-1]:,.0f}", f"{gain:+z,.0f}", *sizes, f"{seconds[-1]:,.1f}"]
        rows.append(
            [escape(name), f"{trace.last_iteration:,}", *(n.replace("-", "−") for n in numbers)]
        )
    header = ["system", "sweeps", "log-likelihood", f"its gain in the last {n_recent}"]
    return (
        f'<div class="plots">{"".join(_plot(traces, panel) for panel in PANELS)}</div>'
        + _table([*header, "rule tokens", "rule types", "seconds"], rows)
        + '<p class="small">A level line does not prove convergence. <code>scfg plot</code> '
        "judges it from runs with several seeds.</p>"
    )


def _plot(traces: Mapping[str, Trace], panel: str) -> str:
    from matplotlib import rc_context

    labels = list(traces) if len(traces) > 1 else None
    figure = plot_runs(list(traces.values()), panels=[panel], labels=labels, title="")
    figure.set_figwidth(4.2)
    stream = io.BytesIO()
    # Without a salt and with a date, the same run would give other bytes each time.
    with rc_context({"svg.hashsalt": panel, "svg.fonttype": "path"}):
        figure.savefig(stream, format="svg", metadata={"Date": None})
    source = f"data:image/svg+xml;base64,{b64encode(stream.getvalue()).decode()}"
    return f'<img alt="{PANELS[panel][1]} by iteration" src="{source}">'

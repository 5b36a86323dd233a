"""The HTML report: one file, which loads nothing else.

Text from the user is either escaped here, or goes as JSON to the scripts, which set only text.
"""

import hashlib
import io
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from string import Template
from typing import NamedTuple

from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.report.bleu import Scores, bleu_section
from scfg_sampler.report.contents import (
    Listing,
    list_absences,
    list_pairs,
    list_rules,
    script_json,
)
from scfg_sampler.report.convergence import plot_runs
from scfg_sampler.report.plot_settings import PANELS
from scfg_sampler.report.tables import definitions, table
from scfg_sampler.report.traces import Trace
from scfg_sampler.report.translations import Translations
from scfg_sampler.sampling.sampled import Sample
from scfg_sampler.text.steps import TextSteps

_ASSETS = files(__package__) / "assets"
_SCRIPTS = ("data", "text", "search", "address", "lists", "fitting", "pairs", "rules", "test")
_RECENT_SWEEPS = 10
_RULE_SHARE = 0.4  # of a sampled system's bytes, at most; its pairs get the rest
_ABSENCE_SHARE = 0.05


class System(NamedTuple):
    """What the page holds of one grammar. It is small, so the grammar need not be kept."""

    name: str
    n_rules: int
    n_pairs: int
    iteration: int | None
    rules: Listing
    pairs: Listing
    absences: Listing

    @classmethod
    def of(
        cls, name: str, grammar: Grammar, sample: Sample | None, steps: TextSteps, n_bytes: int
    ) -> System:
        """With as many rules and pairs as fit in `n_bytes`."""
        rules = list_rules(
            grammar, steps, n_bytes if sample is None else int(n_bytes * _RULE_SHARE)
        )
        if sample is None:
            return cls(name, len(grammar), 0, None, rules, Listing.of([]), Listing.of([]))
        absences = list_absences(sample.corpus, int(n_bytes * _ABSENCE_SHARE))
        n_left = n_bytes - len(rules.text) - len(absences.text)
        pairs = list_pairs(sample, grammar.most_used(rules.n_items), n_left)
        return cls(name, len(grammar), len(sample), sample.iteration, rules, pairs, absences)

    def to_json(self) -> bytes:
        facts = script_json([self.name, self.n_rules, self.n_pairs, self.iteration])
        return b"[%b,%b,%b,%b]" % (facts, self.rules.text, self.pairs.text, self.absences.text)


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
    facts: Mapping[str, Mapping[str, object]]
    """Tables of inputs and settings, by their headings."""
    scores: Scores | None = None
    """A run has none."""
    translations: Translations | None = None
    """Of the test set."""
    holds_out: bool = False
    """Whether lines of the corpus were kept from the sampling, to tune or to test on."""

    def render(self) -> bytes:
        script = "\n".join(_asset(f"{name}.js") for name in (*_SCRIPTS, "start"))
        html = Template(_asset("page.html")).substitute(
            title=escape(self.title),
            subtitle=escape(self.subtitle),
            figures=definitions(self.figures),
            notes="".join(f'<p class="note">{escape(note)}</p>' for note in self.notes),
            bleu=bleu_section(self.scores),
            convergence=_convergence(self.traces),
            facts="".join(
                f"<div><h3>{escape(heading)}</h3><dl>{definitions(facts)}</dl></div>"
                for heading, facts in self.facts.items()
                if facts
            ),
            holds_out="yes" * self.holds_out,
            style=_asset("page.css"),
            data=b",".join(system.to_json() for system in self.systems).decode(),
            translations=self.translations.to_json().decode() if self.translations else "null",
            script=script,
            script_digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        # A file's name may hold bytes that are not UTF-8.
        return html.encode(errors="replace")


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text("utf-8")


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
        + table([*header, "rule tokens", "rule types", "seconds"], rows)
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

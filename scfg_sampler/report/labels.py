"""Words for runs: what tells them apart, and what they share."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from scfg_sampler.report.traces import CorpusIdentity, Trace

# The settings that define the likelihood of a state. The others only choose among states.
_OF_THE_MODEL = ("model", "alpha", "discount", "gamma", "infer", "prior")


def run_labels(traces: Sequence[Trace]) -> list[str]:
    """What differs between the runs. Where that is not enough, the run's name is added."""
    recorded = [trace for trace in traces if trace.corpus]
    corpora = _corpus_names({trace.corpus.sha256: trace.corpus for trace in traces if trace.corpus})
    labels = []
    for trace in traces:
        words = [
            _phrase(key, value) for key, value in trace.settings.items() if _differs(key, recorded)
        ]
        if trace.corpus and len(corpora) > 1:
            words.insert(0, corpora[trace.corpus.sha256])
        labels.append(", ".join(words))
    uses = Counter(labels)
    return [
        trace.name if not label else label if uses[label] == 1 else f"{label} ({trace.name})"
        for trace, label in zip(traces, labels, strict=True)
    ]


def shared_title(traces: Sequence[Trace]) -> str:
    """The schedule, model and corpus size, each if all the runs have the same."""
    first = traces[0]
    if not first.corpus or not all(trace.corpus for trace in traces):
        return ""
    words = [
        f"{first.settings[key]} {key}"
        for key in ("schedule", "model")
        if all(trace.settings.get(key) == first.settings.get(key, "") for trace in traces)
    ]
    if len({trace.corpus.sha256 for trace in traces if trace.corpus}) == 1:
        words.append(f"{first.corpus.n_pairs:,} pairs")
    return ", ".join(words)


def likelihood_caveat(traces: Sequence[Trace]) -> str:
    """Why the runs' log-likelihoods do not compare, or nothing if they do, as far as is known."""
    recorded = [trace for trace in traces if trace.corpus]
    differing = [key for key in _OF_THE_MODEL if _differs(key, recorded)]
    causes = ["corpora"] * (len({trace.corpus.sha256 for trace in traces if trace.corpus}) > 1)
    if differing:
        causes.append("models" if "model" in differing else "model parameters")
    if not causes:
        return ""
    return f"These likelihoods do not compare:\nthe {' and '.join(causes)} differ"


def _differs(key: str, traces: Sequence[Trace]) -> bool:
    # Only parallel runs have `exchanges`, and `ranks` already tells them from the rest.
    having = [trace for trace in traces if key != "exchanges" or key in trace.settings]
    return any(trace.settings.get(key) != having[0].settings.get(key) for trace in having)


def _phrase(key: str, value: object) -> str:
    if key in ("schedule", "model"):
        return str(value)
    if key == "ranks":
        return "serial" if value == 1 else f"{value} ranks"
    if isinstance(value, bool):
        return ("" if value else "no ") + key.replace("_", "-")
    return f"{key.replace('_', '-')} {str(value).removesuffix('.0')}"


def _corpus_names(corpora: dict[str, CorpusIdentity]) -> dict[str, str]:
    """A name for each corpus: its folder, file, size or path, whichever first differs for all."""
    paths = [PurePath(corpus.file) for corpus in corpora.values()]
    for names in (
        [path.parent.name for path in paths],
        [path.name for path in paths],
        [f"{corpus.n_pairs:,} pairs" for corpus in corpora.values()],
        [corpus.file for corpus in corpora.values()],
    ):
        if all(names) and len(set(names)) == len(names):
            return dict(zip(corpora, names, strict=True))
    return {sha256: f"corpus {sha256[:8]}" for sha256 in corpora}

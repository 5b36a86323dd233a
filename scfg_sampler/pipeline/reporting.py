"""The HTML report of a run or an experiment, from its folder."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scfg_sampler.base.errors import check_range, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.pipeline.folder import RunFolder
from scfg_sampler.pipeline.viewing import (
    experiment_summary,
    files_of,
    find_grammar,
    is_experiment,
    run_derivations,
    sampled_systems,
)
from scfg_sampler.report.labels import shared_title
from scfg_sampler.report.page import Page, System
from scfg_sampler.report.traces import read_trace
from scfg_sampler.storage.outputs import check_output, packing

REPORT = "report.html"
DEFAULT_MEGABYTES = 10.0
_FRAME_BYTES = 600_000
"""More than all of a page but its rules and pairs: a plotted line has a bounded length."""


def write_report(
    folder: PathLike, out: PathLike | None = None, *, max_megabytes: float = DEFAULT_MEGABYTES
) -> Path:
    """Writes one self-contained page, by default report.html in `folder`, and returns its path.

    It holds the most used rules and their examples, as many as fit in `max_megabytes`.
    """
    check_range(option("max_megabytes"), max_megabytes, 1, 400)
    path = Path(folder, REPORT) if out is None else Path(out)
    if Path(folder).is_dir():
        check_output(path, files_of(folder))
    n_bytes = int(max_megabytes * 1e6) - _FRAME_BYTES
    page = (_experiment_page if is_experiment(folder) else _run_page)(Path(folder), n_bytes)
    with packing(path) as stream:
        stream.write(page.render())
    return path


def _run_page(folder: Path, n_bytes: int) -> Page:
    sample, trace, record = run_derivations(folder), read_trace(folder), _run_record(folder)
    name, iters = record["settings"]["schedule"], record["settings"]["iters"]
    system = System.of(name, find_grammar(folder), sample, n_bytes)
    notes = _approximations({name: folder})
    if sample.iteration < iters:
        notes.append(f"Not finished: the rules are those of sweep {sample.iteration} of {iters}.")
    figures = {
        "sentence pairs": f"{len(sample):,}",
        "words": f"{sample.corpus.n_words:,}",
        "rules": f"{system.n_rules:,}",
        "sweeps": f"{sample.iteration:,}",
    }
    skipped = {f"skipped, {why}": f"{n['count']:,}" for why, n in record["skipped"].items()}
    facts = {"inputs": _paths(record) | skipped, "sampling": _options(record["settings"])}
    subtitle = f"A sampling run: {shared_title([trace])}"
    title = folder.resolve().name
    return Page(title, subtitle, figures, notes, [system], {name: trace}, [], "", facts)


def _experiment_page(folder: Path, n_bytes: int) -> Page:
    summary, runs = experiment_summary(folder), sampled_systems(folder)
    results, settings = summary["results"], summary["settings"]
    names = [row["system"] for row in results]
    share = n_bytes // (len(names) + len(runs))
    systems = [
        System.of(name, find_grammar(folder, name), run_derivations(runs[name]), 2 * share)
        if name in runs
        else System.of(name, find_grammar(folder, name), None, share)
        for name in names
    ]
    best = max(results, key=lambda row: row["dev_bleu"])
    figures = {
        "sentence pairs": f"{summary['training_pairs']:,}",
        "best on dev": best["system"],
        "its test BLEU": f"{best['test_bleu']:.2f}",
        "its rules": f"{best['rules']:,}",
    }
    groups = {name: _options(group) for name, group in settings.items() if isinstance(group, dict)}
    groups["sampling"].pop("schedule")  # each system has its own
    held_out = dict.fromkeys(summary["held_out"], "held out of the corpus")
    return Page(
        folder.resolve().name,
        f"An experiment: {', '.join(names)}",
        figures,
        _approximations(runs),
        systems,
        {name: read_trace(run) for name, run in runs.items()},
        results,
        summary["signature"],
        {"inputs": _paths(summary) | held_out, "experiment": _options(settings), **groups},
    )


def _run_record(folder: Path) -> Any:
    return json.loads(RunFolder(folder).record.read_bytes())


def _approximations(runs: Mapping[str, Path]) -> list[str]:
    notes = (note for run in runs.values() for note in _run_record(run)["approximations"])
    return [f"Note: {note}." for note in dict.fromkeys(notes)]


def _paths(record: Mapping[str, Any]) -> dict[str, object]:
    return {option: file["path"] for option, file in record["inputs"].items()}


def _options(settings: Mapping[str, Any]) -> dict[str, object]:
    return {
        name.replace("_", "-"): ", ".join(map(str, value)) if isinstance(value, list) else value
        for name, value in settings.items()
        if value is not None and not isinstance(value, dict)
    }

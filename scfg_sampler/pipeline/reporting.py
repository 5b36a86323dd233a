"""The HTML report of a run or an experiment, from its folder."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from scfg_sampler.base.errors import InputError, check_range, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.folders.experiment import ExperimentFolder, Summary
from scfg_sampler.folders.folder import protected_files, require_kind
from scfg_sampler.folders.run import RunFolder, RunRecord
from scfg_sampler.pipeline.run.stored import stored_sample
from scfg_sampler.pipeline.system import load_model
from scfg_sampler.pipeline.viewing import counted_grammar
from scfg_sampler.report.bleu import Scores
from scfg_sampler.report.labels import shared_title
from scfg_sampler.report.page import Page, System
from scfg_sampler.report.traces import read_trace
from scfg_sampler.report.translations import Translations
from scfg_sampler.storage.outputs import check_output, packing
from scfg_sampler.text.inputs import InputFile
from scfg_sampler.text.sentences import read_sentences

logger = logging.getLogger(__name__)

REPORT = "report.html"
DEFAULT_MEGABYTES = 10.0
_FRAME_BYTES = 600_000
"""Room for all of a page but its rules and sentences. A plotted line has a bounded length."""
_TEST_SHARE = 0.3  # of the rest, at most


def write_report(
    folder: PathLike, out: PathLike | None = None, *, max_megabytes: float = DEFAULT_MEGABYTES
) -> Path:
    """Writes one self-contained page, by default report.html in `folder`, and returns its path.

    It holds the most used rules with their examples, and the worst translations of any test set:
    as many as fit in `max_megabytes`.
    """
    check_range(option("max_megabytes"), max_megabytes, 1, 400)
    require_kind(folder, RunFolder, ExperimentFolder)
    path = Path(folder, REPORT) if out is None else Path(out)
    check_output(path, protected_files(folder))
    n_bytes = int(max_megabytes * 1e6) - _FRAME_BYTES
    if (experiment := ExperimentFolder(folder)).exists():
        page = _experiment_page(experiment, n_bytes)
    else:
        page = _run_page(RunFolder(folder), n_bytes)
    with packing(path) as stream:
        stream.write(page.render())
    return path


def _run_page(run: RunFolder, n_bytes: int) -> Page:
    sample, trace, record = stored_sample(run), read_trace(run.path), run.read_record()
    name, iters = record.settings.schedule, record.settings.iters
    grammar, on_counts = counted_grammar(run.path)
    system = System.of(name, grammar, sample, sample.corpus.steps, n_bytes)
    notes = [*_approximations([record]), on_counts]
    if sample.iteration < iters:
        notes.append(f"Not finished: the rules are those of sweep {sample.iteration} of {iters}.")
    figures = {
        "sentence pairs": f"{len(sample):,}",
        "words": f"{sample.corpus.n_words:,}",
        "rules": f"{system.n_rules:,}",
        "sweeps": f"{sample.iteration:,}",
    }
    skipped = {f"skipped, {why}": f"{n:,}" for why, n in record.n_skipped.items()}
    facts = {
        "inputs": _names(record.inputs) | skipped,
        "sampling": _options(asdict(record.settings)),
    }
    subtitle = f"A sampling run: {shared_title([trace])}"
    title = run.path.resolve().name
    return Page(title, subtitle, figures, notes, [system], {name: trace}, facts)


def _experiment_page(experiment: ExperimentFolder, n_bytes: int) -> Page:
    summary, runs, folder = experiment.read_summary(), experiment.runs(), experiment.path
    translations = _translations(experiment, summary, int(n_bytes * _TEST_SHARE))
    n_bytes -= len(translations.to_json()) if translations else 0
    share = n_bytes // (len(summary.results) + len(runs))
    systems, notes = [], _approximations(run.read_record() for run in runs.values())
    for name in summary.results:
        grammar, on_counts = counted_grammar(folder, name)
        sample = stored_sample(runs[name]) if name in runs else None
        systems.append(
            System.of(name, grammar, sample, summary.steps, share * (1 + (name in runs)))
        )
        notes += [f"{name}: {on_counts}"] if on_counts else []
    part = "dev" if summary.best.test_bleu is None else "test"
    figures = {
        "sentence pairs": f"{summary.n_training_pairs:,}",
        "default system": summary.best.system,
        f"its {part} BLEU": f"{getattr(summary.best, f'{part}_bleu'):.2f}",
        "its rules": f"{summary.best.rules:,}",
    }
    settings = summary.settings
    groups = {name: _options(group) for name, group in settings.items() if isinstance(group, dict)}
    groups["sampling"].pop("schedule")  # each system has its own
    held_out = dict.fromkeys(summary.held_out, "held out of the corpus")
    return Page(
        folder.resolve().name,
        f"An experiment: {', '.join(summary.results)}",
        figures,
        notes,
        systems,
        {name: read_trace(run.path) for name, run in runs.items()},
        {"inputs": _names(summary.inputs) | held_out, "experiment": _options(settings), **groups},
        Scores(
            [result._asdict() for result in summary.results.values()],
            summary.copying and summary.copying._asdict(),
            summary.best.system,
            summary.signature,
            summary.n_found.get("test", 0),
        ),
        translations,
        # Raw text's final model learns from its dev set too.
        holds_out="test" in summary.held_out if summary.steps.raw else bool(summary.held_out),
    )


def _translations(
    experiment: ExperimentFolder, summary: Summary, n_bytes: int
) -> Translations | None:
    """The rest of the page needs none of these files, so their loss is only a warning."""

    def explain(system: str, sources: list[str]) -> Iterator[dict[str, Any]]:
        try:
            translator = load_model(experiment.path, system).translator(
                tokenized=not summary.steps.raw
            )
        except (InputError, OSError) as error:
            logger.warning(f"The report does not explain the translations of {system}: {error}")
            return iter(())
        return (explanation.to_json() for explanation in translator.explain_all(sources))

    if summary.best.test_bleu is None:
        return None
    try:
        if test := experiment.test_set():
            texts = {}
            for system in summary.results:
                path = experiment.path / experiment.system_files(system).test
                texts[system] = read_sentences(path)
                if len(texts[system]) != len(test.sources):
                    raise InputError(f"{path} does not have a line for each of the test set's.")
            return Translations.of(test, texts, summary.best.system, explain, n_bytes)
    except (InputError, OSError) as error:
        logger.warning(f"The report leaves out the test set: {error}")
    return Translations.lost()


def _approximations(runs: Iterable[RunRecord]) -> list[str]:
    notes = (note for run in runs for note in run.settings.approximations(run.n_ranks))
    return [f"Note: {note}." for note in dict.fromkeys(notes)]


def _names(inputs: Mapping[str, InputFile]) -> dict[str, object]:
    """Without their folders, since the page is for passing on."""
    return {role: Path(file.path).name for role, file in inputs.items()}


def _options(settings: Mapping[str, Any]) -> dict[str, object]:
    return {
        name.replace("_", "-"): ", ".join(map(str, value)) if isinstance(value, list) else value
        for name, value in settings.items()
        if value is not None and not isinstance(value, dict)
    }

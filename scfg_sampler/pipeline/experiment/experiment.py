"""An experiment: a corpus in, tuned systems and a table of their BLEU out."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal, Unpack

from scfg_sampler.base import _keywords as keywords
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.options import takes
from scfg_sampler.base.threads import n_threads
from scfg_sampler.corpus.alignment.aligner import AlignerSettings, OnSweep
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.folders.experiment import (
    HIERO,
    LEFT_OUT,
    RESULTS,
    TEST_SET,
    ExperimentFolder,
    Result,
    Stage,
)
from scfg_sampler.grammar.dictionary import prepared_entries, read_entries
from scfg_sampler.grammar.hiero import HieroSettings
from scfg_sampler.pipeline.experiment.data import GivenSet, Training, prepare_data
from scfg_sampler.pipeline.experiment.learning import Learning
from scfg_sampler.pipeline.experiment.ledger import Ledger, Permissions
from scfg_sampler.pipeline.experiment.progress import OnProgress, Progress
from scfg_sampler.pipeline.experiment.results import (
    Table,
    left_out_table,
    score_systems,
    tab_separated,
)
from scfg_sampler.pipeline.experiment.settings import ExperimentSettings
from scfg_sampler.pipeline.experiment.stages import Stages
from scfg_sampler.pipeline.nmt import require_neural
from scfg_sampler.pipeline.run.root import Callback
from scfg_sampler.sampling.ranks import Ranks
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.text.held_out import EvaluationSet
from scfg_sampler.text.inputs import inputs_to_record
from scfg_sampler.text.raw.text import RawText
from scfg_sampler.text.unaligned import UnalignedText
from scfg_sampler.translation.decoder.search import SearchOptions
from scfg_sampler.translation.lm.arpa import read_arpa
from scfg_sampler.translation.tuning import TuningSettings


@dataclass(frozen=True)
class Experiment:
    folder: Path
    results: list[Result]
    signature: str
    """Sacrebleu's, for the test set."""
    copying: Result | None = None
    """For raw text, the scores of the source itself, since chrF rewards shared letters."""
    n_found: dict[str, int] = field(default_factory=dict)
    """By set, the lines that got the stored translation of a training pair."""

    @property
    def rows(self) -> list[Result]:
        return Table(self.results, self.signature, self.copying).rows


@takes(ExperimentSettings)
def run_experiment(
    corpus: Corpus | UnalignedText | RawText,
    out: PathLike | None = None,
    *,
    dev: GivenSet = None,
    test: GivenSet | Literal[False] = None,
    lm: PathLike | None = None,
    lm_texts: PathLike | Sequence[PathLike] = (),
    dictionary: PathLike | None = None,
    encoding: str = "utf-8",
    threads: int | None = None,
    ranks: Ranks | None = None,
    overwrite: bool = False,
    on_notice: Callable[[str], None] = lambda message: None,
    on_progress: OnProgress = lambda done, total, stage: None,
    on_iteration: Callback | None = None,
    on_aligner_sweep: OnSweep | None = None,
    settings: ExperimentSettings | None = None,
    aligner: AlignerSettings | None = None,
    sampling: Settings | None = None,
    hiero: HieroSettings | None = None,
    search: SearchOptions | None = None,
    tuning: TuningSettings | None = None,
    **options: Unpack[keywords.ExperimentSettings],
) -> Experiment:
    """Builds, tunes and tests each system.

    The stages that `out` already holds are reused, if their inputs and settings are the same.
    Without `out`, it makes a numbered folder under experiments/. The `ranks` share the sampling,
    the tuning and the decoding. Text is aligned after any sets are held out of it.
    With `test=False` there is no test set.
    """
    if not isinstance(corpus, Corpus | UnalignedText | RawText):
        raise InputError(f"an experiment takes a corpus or unaligned text, not {corpus!r}")
    if isinstance(corpus, Corpus) and not settings:
        aligner = aligner or corpus.preparation.aligner
    groups = {"aligner": aligner, "sampling": sampling, "hiero": hiero, "search": search}
    settings = ExperimentSettings.of(settings, {**groups, "tuning": tuning, **options})
    n_threads(threads)  # checked before any work
    if settings.rescore:
        require_neural()
    ranks = ranks or Ranks()
    lm_texts = [lm_texts] if isinstance(lm_texts, str | os.PathLike) else lm_texts
    if lm is not None and (lm_texts or "order" in options):
        raise InputError(
            f"{option('lm')} is a ready model, so give it without "
            f"{option('lm_texts', as_flag='--lm-text')} and {option('order')}"
        )
    given = {"dev": dev} if test is False else {"dev": dev, "test": test}
    data = prepare_data(
        corpus, given, lm_texts, encoding, settings.hold_out, settings.hold_out_seed
    )
    ready_lm = None
    if lm is not None:
        data.check_unseen(ready_lm := read_arpa(lm), lm)
    entries = [] if dictionary is None else read_entries(dictionary, encoding)
    for message in (*_approximations(settings, ranks), *data.describe()):
        on_notice(message)

    inputs: list[PathLike] = [file.path for file in corpus.inputs.values()]
    inputs += [path for s in given.values() if not isinstance(s, EvaluationSet) for path in s or ()]
    inputs += [path for path in (lm, dictionary, *lm_texts) if path is not None]
    permissions = Permissions(overwrite, [path for path in inputs if Path(path).exists()])
    folder = ExperimentFolder.numbered() if out is None else ExperimentFolder(out)
    with folder.locked():
        if (updates := folder.all_updates()) and not overwrite:
            raise InputError(
                f"{folder.path} has been updated, and training again would drop the updates. Give "
                f"another {option('out')}, or {option('overwrite', True)}."
            )
        progress = Progress(data, settings, on_progress)
        ledger = Ledger(folder, corpus.digest(), permissions, on_notice, progress)

        def learning(training: Training) -> Learning:
            own = prepared_entries(entries, training.pairs.steps)
            callbacks = on_notice, on_iteration, on_aligner_sweep
            return Learning(training, ledger, settings, ready_lm, own, ranks, *callbacks)

        final = learning(data.final)
        tuned = final if data.tuned is data.final else learning(data.tuned)
        stages = Stages(ledger, data, settings, final, tuned, threads, ranks, on_notice)
        texts = {LEFT_OUT: left_out_table(corpus)} if isinstance(corpus, RawText) else {}
        experiment = _run(stages, texts)
        for path in updates:
            path.unlink()
        return experiment


def _run(stages: Stages, texts: dict[str, list[str]]) -> Experiment:
    ledger, systems = stages.ledger, stages.settings.systems
    for name in stages.data.held_out:
        sources, [references] = stages.data.sets[name]
        texts |= {f"held-out/{name}.source": sources, f"held-out/{name}.target": references}
    if test := stages.data.sets.get("test"):
        texts[TEST_SET] = [json.dumps(test._asdict(), ensure_ascii=False)]
    ledger.claim([*texts, *stages.files()])
    stages.final.store_memory()
    stages.final.check_memory()
    done: dict[str, dict[str, Stage]] = {}
    for system in systems[:-1]:
        done[system] = stages.system(system)
        # A later system may fail. These can be used already, if that loses none that works now.
        if done.keys() >= set(ledger.published):
            _publish(stages, done, texts)
    done[systems[-1]] = stages.system(systems[-1])
    return _publish(stages, done, texts)


def _publish(
    stages: Stages, done: Mapping[str, Mapping[str, Stage]], texts: dict[str, list[str]]
) -> Experiment:
    data, corpus, ledger = stages.data, stages.final.corpus, stages.ledger
    table = score_systems(data, done, ledger.path)
    settings = asdict(stages.settings)
    del settings["aligner"]  # it is in the preparation, if it was used
    first = next(iter(done.values()))
    found = {name: first[{"dev": "tune"}.get(name, name)].facts["found"] for name in data.sets}
    summary = {
        "settings": settings,
        "inputs": inputs_to_record(corpus.inputs),
        "training_pairs": len(corpus),
        "alignments": 1 + len(stages.final.other_alignments),
        "own_language_model": not stages.final.ready_lm and len(data.final.lm_texts) == 1,
        "stored_pairs": len(stages.final.memory or ()),
        "found": found,
        "confidence": {name: own["tune"].facts["confidence"] for name, own in done.items()},
        "held_out": data.held_out,
        "overlap": {name: overlap._asdict() for name, overlap in data.overlaps.items()},
        "results": [result._asdict() for result in table.results],
        "copying": table.copying and table.copying._asdict(),
        "signature": table.signature,
        **corpus.preparation.to_record(),
    }
    ledger.publish(summary, texts | {RESULTS: tab_separated(table.rows)})
    return Experiment(ledger.folder.path, *table, found)


def _approximations(settings: ExperimentSettings, ranks: Ranks) -> list[str]:
    sampled = (settings.sampling.amended({"schedule": s}) for s in settings.systems if s != HIERO)
    notes = (note for each in sampled for note in each.approximations(ranks.size))
    return [f"Note: {note}." for note in dict.fromkeys(notes)]

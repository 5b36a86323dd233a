"""An experiment: a corpus in, tuned systems and a table of their BLEU out."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from scfg_sampler.base.errors import InputError, check_range, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.resources import available_cores
from scfg_sampler.corpus.alignment.aligner import AlignerSettings, OnSweep
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.unaligned import UnalignedText, align_pairs
from scfg_sampler.grammar.dictionary import Phrase, add_entries, read_dictionary
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.hiero import extract_hiero
from scfg_sampler.grammar.selection import filter_rules, limit_rules
from scfg_sampler.grammar.store import open_grammar, save_grammar
from scfg_sampler.pipeline.archive import load_corpus, save_corpus
from scfg_sampler.pipeline.experiment.data import (
    ExperimentData,
    GivenSet,
    digest,
    prepare_data,
)
from scfg_sampler.pipeline.experiment.ledger import Facts, Ledger, Permissions, Stage
from scfg_sampler.pipeline.experiment.results import RESULTS, Result, tab_separated
from scfg_sampler.pipeline.experiment.settings import HIERO, ExperimentSettings
from scfg_sampler.pipeline.folder import RunFolder, locked, new_numbered_folder
from scfg_sampler.pipeline.run.job import Callback
from scfg_sampler.pipeline.run.sample import sample
from scfg_sampler.pipeline.run.stored import run_grammar
from scfg_sampler.pipeline.system import LM, SystemFiles
from scfg_sampler.sampling.ranks import Ranks
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.storage.outputs import write_lines
from scfg_sampler.text.held_out import EvaluationSet
from scfg_sampler.text.sentences import read_sentences
from scfg_sampler.translation.decoder.decoder import Decoder
from scfg_sampler.translation.decoder.weights import read_weights, write_weights
from scfg_sampler.translation.lm.arpa import read_arpa, write_arpa
from scfg_sampler.translation.lm.kneser_ney import estimate_lm
from scfg_sampler.translation.lm.ngram_model import NgramModel
from scfg_sampler.translation.metrics.scoring import bleu, compare
from scfg_sampler.translation.tuning import TuningPass, tune

ALIGNED = "aligned.npz"


@dataclass(frozen=True)
class Experiment:
    folder: Path
    results: list[Result]
    signature: str
    """Sacrebleu's, for the test set."""


def run_experiment(
    corpus: Corpus | UnalignedText,
    out: PathLike | None = None,
    *,
    dev: GivenSet = None,
    test: GivenSet = None,
    lm: PathLike | None = None,
    lm_texts: Sequence[PathLike] = (),
    dictionary: PathLike | None = None,
    aligner: AlignerSettings | None = None,
    encoding: str = "utf-8",
    threads: int | None = None,
    ranks: Ranks | None = None,
    overwrite: bool = False,
    on_notice: Callable[[str], None] = lambda message: None,
    on_iteration: Callback | None = None,
    on_aligner_sweep: OnSweep | None = None,
    **options: Any,
) -> Experiment:
    """Builds, tunes and tests each system. The `options` are the fields of `ExperimentSettings`.

    The stages that `out` already holds are reused, if their inputs and settings are the same.
    Without `out`, it makes a numbered folder under experiments/. The `ranks` share the sampling.
    Unaligned text is aligned with the settings `aligner`, after any sets are held out of it.
    """
    settings = ExperimentSettings(**options)
    if isinstance(corpus, UnalignedText):
        corpus, aligner = corpus.pairs, aligner or AlignerSettings()
    else:
        aligner = None
    preparation = corpus.preparation
    threads = available_cores() if threads is None else threads
    check_range(option("threads"), threads, 1, 1024)
    if lm is not None and (lm_texts or "order" in options):
        raise InputError(
            f"{option('lm')} is a ready model, so give it without {option('lm_text')} and "
            f"{option('order')}"
        )
    given = {"dev": dev, "test": test}
    data = prepare_data(
        corpus, given, lm_texts, encoding, settings.hold_out, settings.hold_out_seed
    )
    ready_lm = None if lm is None else read_arpa(lm)
    entries = [] if dictionary is None else read_dictionary(dictionary, encoding, preparation.steps)
    for message in data.describe():
        on_notice(message)
    if ready_lm and data.held_out:
        on_notice(f"Note: if {lm} was estimated on the held-out sentences, BLEU is too high.")
    if preparation.aligner and data.held_out:
        on_notice("Note: the aligner saw the held-out pairs. Give the unaligned text instead.")
    if ready_lm and preparation.steps:
        on_notice(f"Note: {lm} is used as it is, so it must be of {preparation.steps} text.")

    inputs: list[PathLike] = [file.path for file in corpus.inputs.values()]
    inputs += [path for s in given.values() if not isinstance(s, EvaluationSet) for path in s or ()]
    inputs += [path for path in (lm, dictionary, *lm_texts) if path is not None]
    permissions = Permissions(overwrite, [path for path in inputs if Path(path).exists()])
    folder = new_numbered_folder("experiments") if out is None else Path(out)
    with locked(folder):
        ledger = Ledger(folder, corpus.digest(), permissions, on_notice)
        job = _Job(
            ledger,
            data,
            settings,
            entries,
            threads,
            ranks or Ranks(),
            on_notice,
            on_iteration,
            on_aligner_sweep,
        )
        return job.finish(ready_lm, aligner)


@dataclass
class _Job:
    ledger: Ledger
    data: ExperimentData
    settings: ExperimentSettings
    dictionary: list[tuple[Phrase, Phrase]]
    threads: int
    ranks: Ranks
    notice: Callable[[str], None]
    on_iteration: Callback | None
    on_aligner_sweep: OnSweep | None

    def finish(self, ready_lm: NgramModel | None, aligner: AlignerSettings | None) -> Experiment:
        texts: dict[str, list[str]] = {}
        for name in self.data.held_out:
            sources, [references] = self.data.sets[name]
            texts |= {f"held-out/{name}.source": sources, f"held-out/{name}.target": references}
        self.ledger.claim([LM, *texts, *([ALIGNED] if aligner else [])])
        for system in self.settings.systems:
            _, *files = SystemFiles.of(system)
            self.ledger.claim(files if system == HIERO else files + _run_files(system))

        if aligner:
            self.data = replace(self.data, corpus=self._aligned(aligner))
        lm = self._language_model(ready_lm).outputs[LM]
        stages = {system: self._system(system, lm) for system in self.settings.systems}
        results, signature = self._score(stages)
        summary = {
            "settings": asdict(self.settings),
            "inputs": {option: file._asdict() for option, file in self.data.corpus.inputs.items()},
            **self.data.corpus.preparation.to_record(),
            "training_pairs": len(self.data.corpus),
            "held_out": self.data.held_out,
            "overlap": {name: overlap._asdict() for name, overlap in self.data.overlaps.items()},
            "results": [result._asdict() for result in results],
            "signature": signature,
        }
        self.ledger.finish(summary, texts | {RESULTS: tab_separated(results)})
        return Experiment(self.ledger.folder, results, signature)

    def _aligned(self, settings: AlignerSettings) -> Corpus:
        pairs, path = self.data.corpus, self.ledger.folder / ALIGNED

        def make() -> None:
            save_corpus(align_pairs(pairs, settings, self.on_aligner_sweep), path)

        options = replace(pairs.preparation, aligner=settings).options()
        self.ledger.run("align", {"text": pairs.digest(), **options}, [ALIGNED], make)
        return replace(load_corpus(path), inputs=pairs.inputs)

    def _language_model(self, ready: NgramModel | None) -> Stage:
        texts, order = self.data.lm_texts, self.settings.order

        def make() -> None:
            model = ready or estimate_lm(*texts, order=order, on_notice=self.notice)
            write_arpa(model, self.ledger.folder / LM)

        inputs: Facts
        if ready:
            inputs = {"model": digest(ready.words, *(a for order in ready.orders for a in order))}
        else:
            digests = [digest(t.tokens, t.lines.values, t.lines.offsets) for t in texts]
            inputs = {"text": digests, "order": order}
        return self.ledger.run("lm", inputs, [LM], make)

    def _system(self, system: str, lm: str) -> dict[str, Stage]:
        """Each stage names what it reads by digest, so a change redoes just what depends on it."""
        files, stages = SystemFiles.of(system), {}
        dev, test = self.data.sets["dev"], self.data.sets["test"]

        def run(
            name: str, inputs: Facts, outputs: list[str], make: Callable[[str], Facts | None]
        ) -> dict[str, str]:
            stages[name] = self.ledger.run(
                f"{system}/{name}", inputs, outputs, lambda: make(system)
            )
            return stages[name].outputs

        inputs: Facts = {"corpus": self.data.corpus.digest()}
        if system == HIERO:
            inputs |= asdict(self.settings.hiero)
        else:
            inputs |= {**asdict(self._sampling(system)), "ranks": self.ranks.size}
            inputs |= self.data.corpus.preparation.to_record()
            run("sample", inputs, _run_files(system), self._sample)
        inputs["max_rules"] = self.settings.max_rules
        inputs["dictionary"] = digest([[b" ".join(s).decode() for s in e] for e in self.dictionary])
        grammar = run("grammar", inputs, [files.grammar], self._grammar)[files.grammar]

        model = {"grammar": grammar, "lm": lm, **asdict(self.settings.search)}
        inputs = {**model, "dev": digest(dev), **asdict(self.settings.tuning)}
        inputs["tune_pop_limit"] = self.settings.tune_pop_limit
        weights = run("tune", inputs, [files.weights, files.dev], self._tune)[files.weights]
        inputs = {**model, "weights": weights, "test": digest(test.sources)}
        run("test", inputs, [files.test], self._test)
        return stages

    def _sampling(self, system: str) -> Settings:
        return replace(self.settings.sampling, schedule=system)

    def _sample(self, system: str) -> None:
        sample(
            self.data.corpus,
            out=self._paths(system).run,
            overwrite=True,
            ranks=self.ranks,
            on_iteration=self.on_iteration,
            **asdict(self._sampling(system)),
        )

    def _grammar(self, system: str) -> Facts:
        max_rules = self.settings.max_rules
        if system == HIERO:
            grammar = extract_hiero(self.data.corpus, settings=self.settings.hiero)
            grammar = limit_rules(grammar, max_rules) if max_rules else grammar
        else:
            grammar = run_grammar(self._paths(system).run, max_rules)
        if self.dictionary:
            grammar = add_entries(grammar, self.dictionary)
        save_grammar(grammar, self._paths(system).grammar)
        return {"rules": len(grammar)}

    def _tune(self, system: str) -> Facts:
        def report(latest: TuningPass) -> None:
            self.notice(
                f"  pass {latest.number}: dev BLEU {latest.bleu:.2f}, "
                f"length ratio {latest.length_ratio:.3f}"
            )

        dev, paths = self.data.sets["dev"], self._paths(system)
        options = asdict(self.settings.tuning)
        grammar, lm = self._model(system, dev.sources)
        search = replace(self.settings.search, pop_limit=self.settings.tune_pop_limit)
        decoder = Decoder(grammar, lm, options=search)
        tuning = tune(decoder, *dev, threads=self.threads, on_pass=report, **options)
        write_weights(tuning.weights, paths.weights)
        self._translate(Decoder(grammar, lm, tuning.weights, self.settings.search), dev, paths.dev)
        return {"bleu_by_pass": [each.bleu for each in tuning.passes]}

    def _test(self, system: str) -> None:
        test, paths = self.data.sets["test"], self._paths(system)
        grammar, lm = self._model(system, test.sources)
        decoder = Decoder(grammar, lm, read_weights(paths.weights), self.settings.search)
        self._translate(decoder, test, paths.test)

    def _translate(self, decoder: Decoder, data: EvaluationSet, path: str) -> None:
        results = decoder.decode_all(data.sources, threads=self.threads)
        write_lines(path, [result.texts[0] for result in results])

    def _model(self, system: str, sources: list[str]) -> tuple[Grammar, NgramModel]:
        grammar = filter_rules(open_grammar(self._paths(system).grammar), sources)
        return grammar, read_arpa(self.ledger.folder / LM)

    def _score(self, stages: dict[str, dict[str, Stage]]) -> tuple[list[Result], str]:
        translations = {system: read_sentences(self._paths(system).test) for system in stages}
        scores = compare(translations, self.data.sets["test"].references, metrics=["bleu"])
        results = []
        for system, own in stages.items():
            test = scores[system]["bleu"]
            results.append(
                Result(
                    system,
                    own["grammar"].facts["rules"],
                    bleu(read_sentences(self._paths(system).dev), self.data.sets["dev"].references),
                    test.value,
                    test.interval or 0,
                    test.p_value,
                    sum(stage.seconds for stage in own.values()),
                    sum(stage.cpu_seconds for stage in own.values()),
                )
            )
        return results, test.signature

    def _paths(self, system: str) -> SystemFiles:
        return SystemFiles(*(str(self.ledger.folder / file) for file in SystemFiles.of(system)))


def _run_files(system: str) -> list[str]:
    return [path.as_posix() for path in RunFolder(SystemFiles.of(system).run).paths()]

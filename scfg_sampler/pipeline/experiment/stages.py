"""The stages of an experiment. Each names its inputs, so a change redoes what depends on it."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from scfg_sampler.base.errors import naming_options
from scfg_sampler.base.options import Options
from scfg_sampler.base.signals import Stopped
from scfg_sampler.corpus.alignment.align import align
from scfg_sampler.corpus.alignment.aligner import OnSweep
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.store import load_corpus, save_corpus
from scfg_sampler.folders.experiment import ALIGNED, HIERO, LM, Facts, Stage, SystemFiles
from scfg_sampler.folders.run import RunFolder
from scfg_sampler.grammar.dictionary import Phrase, add_entries
from scfg_sampler.grammar.hiero import check_hiero_fits, extract_hiero
from scfg_sampler.grammar.selection import filter_rules, limit_rules
from scfg_sampler.grammar.store import open_grammar, save_grammar
from scfg_sampler.pipeline.experiment.data import ExperimentData
from scfg_sampler.pipeline.experiment.ledger import Ledger
from scfg_sampler.pipeline.experiment.progress import GRAMMAR_SWEEPS, USUAL_PASSES
from scfg_sampler.pipeline.experiment.settings import ExperimentSettings
from scfg_sampler.pipeline.run.job import Callback
from scfg_sampler.pipeline.run.opening import can_resume
from scfg_sampler.pipeline.run.sample import sample
from scfg_sampler.pipeline.run.stored import stored_grammar
from scfg_sampler.sampling.chain import Chain
from scfg_sampler.sampling.ranks import Ranks
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.sampling.trace import TraceRow
from scfg_sampler.storage.digests import digest
from scfg_sampler.storage.outputs import write_lines
from scfg_sampler.text.held_out import EvaluationSet
from scfg_sampler.text.sentences import count_words
from scfg_sampler.translation.decoder.weights import read_weights, write_weights
from scfg_sampler.translation.lm.arpa import read_arpa, write_arpa
from scfg_sampler.translation.lm.kneser_ney import estimate_lm
from scfg_sampler.translation.lm.ngram_model import NgramModel
from scfg_sampler.translation.team import Team, decoding_team
from scfg_sampler.translation.tuning import TuningPass, tune_on


@dataclass
class Stages:
    ledger: Ledger
    data: ExperimentData
    settings: ExperimentSettings
    ready_lm: NgramModel | None
    dictionary: list[tuple[Phrase, Phrase]]
    threads: int | None
    ranks: Ranks
    notice: Callable[[str], None]
    on_iteration: Callback | None
    on_aligner_sweep: OnSweep | None

    def files(self) -> list[str]:
        """All that the stages write."""
        files = [LM] if isinstance(self.data.training, Corpus) else [LM, ALIGNED]
        for system in self.settings.systems:
            _, *own = SystemFiles.of(system)
            files += own if system == HIERO else own + _run_files(system)
        return files

    @cached_property
    def corpus(self) -> Corpus:
        """The training pairs, aligned when they are first asked for."""
        text, settings = self.data.training, self.settings.aligner
        if isinstance(text, Corpus):
            return text

        def on_sweep(done: int, total: int) -> None:
            self.ledger.progress.advance(done / total)
            if self.on_aligner_sweep:
                self.on_aligner_sweep(done, total)

        def make() -> None:
            corpus = align(text, on_sweep=on_sweep, settings=settings)
            save_corpus(corpus, self.ledger.path(ALIGNED))

        inputs = {"text": text.digest(), **asdict(text.steps), **_named(settings, "align_")}
        self.ledger.run("align", inputs, [ALIGNED], make)
        return replace(load_corpus(self.ledger.path(ALIGNED)), inputs=text.inputs)

    @cached_property
    def language_model(self) -> str:
        """The digest of its file, which is made when it is first asked for."""
        ready, texts, order = self.ready_lm, self.data.lm_texts, self.settings.order

        def make() -> None:
            model = ready or estimate_lm(*texts, order=order, on_notice=self.notice)
            write_arpa(model, self.ledger.path(LM))

        inputs: Facts
        if ready:
            arrays = (array for ngrams in ready.orders for array in ngrams)
            inputs = {"language_model": digest(json.dumps(ready.words), *arrays)}
        else:
            inputs = {
                "text": [digest(json.dumps(t.tokens), t.lines) for t in texts],
                "order": order,
            }
        return self.ledger.run("lm", inputs, [LM], make).outputs[LM]

    def check_memory(self) -> None:
        """Refuses a Hiero system that will not fit, unless one has fitted before."""
        grammar = self.ledger.path(SystemFiles.of(HIERO).grammar)
        if HIERO in self.settings.systems and not grammar.exists():
            corpus = self.corpus
            with naming_options(prefix="hiero_"):
                for note in check_hiero_fits(corpus, self.settings.hiero):
                    self.notice(note)

    def system(self, system: str) -> dict[str, Stage]:
        """Makes a system's grammar, tunes it and translates the test set."""
        files, settings, stages = SystemFiles.of(system), self.settings, {}
        dev, test = self.data.sets["dev"], self.data.sets["test"]

        def run(
            name: str, inputs: Facts, outputs: list[str], make: Callable[[str], Facts | None]
        ) -> str:
            stage = self.ledger.run(f"{system}/{name}", inputs, outputs, lambda: make(system))
            stages[name] = stage
            return stage.outputs[outputs[0]]

        inputs: Facts = {"corpus": self.corpus.digest()}
        model = {"language_model": self.language_model, **asdict(settings.search)}
        if system == HIERO:
            inputs |= _named(settings.hiero, "hiero_")
        else:
            inputs |= {**asdict(self._sampling(system)), "ranks": self.ranks.size}
            inputs |= self.corpus.preparation.to_record()
            run("sample", inputs, _run_files(system), self._sample)
        entries = [[b" ".join(side).decode() for side in entry] for entry in self.dictionary]
        inputs |= {"max_rules": settings.max_rules, "dictionary": digest(json.dumps(entries))}
        model["grammar"] = run("grammar", inputs, [files.grammar], self._grammar)

        inputs = {**model, "dev": digest(json.dumps(dev)), **_named(settings.tuning, "tune_")}
        weights = run("tune", inputs, [files.weights, files.dev], self._tune)
        inputs = {**model, "weights": weights, "test": digest(json.dumps(test.sources))}
        run("test", inputs, [files.test], self._test)
        return stages

    def _sampling(self, system: str) -> Settings:
        return replace(self.settings.sampling, schedule=system)

    def _run(self, system: str) -> RunFolder:
        return RunFolder(self.ledger.path(_run_files(system)[0]).parent)

    def _sample(self, system: str) -> None:
        run, settings = self._run(system), self._sampling(system)
        resume = can_resume(run, self.corpus, settings, self.ranks.size)

        def on_iteration(chain: Chain, row: TraceRow) -> None:
            self.ledger.progress.advance(row.iteration / (settings.iters + GRAMMAR_SWEEPS))
            if self.on_iteration:
                self.on_iteration(chain, row)

        try:
            sample(
                self.corpus,
                out=run.path,
                resume=resume,
                overwrite=not resume,
                ranks=self.ranks,
                on_iteration=on_iteration,
                settings=settings,
            )
        except Stopped as stop:
            message = f"stopped while sampling {system}. Run the same command again to go on."
            raise Stopped(message, stop.signal_number) from None

    def _grammar(self, system: str) -> Facts:
        max_rules = self.settings.max_rules
        if system == HIERO:
            with naming_options(prefix="hiero_"):
                grammar = extract_hiero(self.corpus, settings=self.settings.hiero)
            grammar = limit_rules(grammar, max_rules) if max_rules else grammar
        else:
            grammar = stored_grammar(self._run(system), max_rules)
        if self.dictionary:
            grammar = add_entries(grammar, self.dictionary)
        save_grammar(grammar, self.ledger.path(SystemFiles.of(system).grammar))
        return {"rules": len(grammar)}

    def _tune(self, system: str) -> Facts:
        def report(latest: TuningPass) -> None:
            self.notice(
                f"  pass {latest.number}: dev BLEU {latest.bleu:.2f}, "
                f"length ratio {latest.length_ratio:.3f}"
            )

        dev, files = self.data.sets["dev"], SystemFiles.of(system)
        with self._team(system, dev, USUAL_PASSES) as team:
            tuning = tune_on(team, *dev, self.settings.tuning, report)
            self.notice(f"  {tuning}")
            translations = team.translate_all(dev.sources)
        write_weights(tuning.weights, self.ledger.path(files.weights))
        write_lines(self.ledger.path(files.dev), translations)
        return {"bleu_by_pass": [each.bleu for each in tuning.passes]}

    def _test(self, system: str) -> None:
        test, files = self.data.sets["test"], SystemFiles.of(system)
        with self._team(system, test, 1) as team:
            team.decoder.set_weights(read_weights(self.ledger.path(files.weights)))
            translations = team.translate_all(test.sources)
        write_lines(self.ledger.path(files.test), translations)

    @contextmanager
    def _team(self, system: str, data: EvaluationSet, n_passes: int) -> Iterator[Team]:
        """All the ranks, ready to decode `data` about `n_passes` times."""
        n_words, n_done = n_passes * count_words(data.sources), 0

        def on_words(n_more: int) -> None:
            nonlocal n_done
            n_done += n_more
            self.ledger.progress.advance(n_done / n_words)

        grammar = open_grammar(self.ledger.path(SystemFiles.of(system).grammar))
        grammar, lm = filter_rules(grammar, data.sources), read_arpa(self.ledger.path(LM))
        with decoding_team(self.ranks, grammar, lm, self.threads, on_words) as team:
            team.decoder.options = self.settings.search
            yield team


def _named(settings: Options, prefix: str) -> Facts:
    return {prefix + name: value for name, value in asdict(settings).items()}


def _run_files(system: str) -> list[str]:
    return [f"{SystemFiles.of(system).run}/{name}" for name in RunFolder.names()]

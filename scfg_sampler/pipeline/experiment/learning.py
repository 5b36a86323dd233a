"""The stages that learn from pairs: links, a language model, and each system's grammar."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.errors import naming_options
from scfg_sampler.base.options import Options
from scfg_sampler.base.signals import Stopped
from scfg_sampler.corpus.alignment.align import align, other_alignments
from scfg_sampler.corpus.alignment.aligner import OnSweep
from scfg_sampler.corpus.corpus import Corpus
from scfg_sampler.corpus.store import load_alignments, load_corpus, save_alignments, save_corpus
from scfg_sampler.folders.experiment import (
    ALIGNED,
    HIERO,
    LINKS,
    LM,
    MEMORY,
    Facts,
    Stage,
    SystemFiles,
)
from scfg_sampler.folders.run import RunFolder
from scfg_sampler.grammar.dictionary import Phrase, add_entries
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.hiero import check_hiero_fits, extract_hiero
from scfg_sampler.grammar.selection import limit_rules
from scfg_sampler.grammar.store import open_grammar, save_grammar
from scfg_sampler.pipeline.experiment.data import Training
from scfg_sampler.pipeline.experiment.grammars import finished, sampled_grammar
from scfg_sampler.pipeline.experiment.ledger import Ledger
from scfg_sampler.pipeline.experiment.progress import GRAMMAR_SWEEPS
from scfg_sampler.pipeline.experiment.settings import ExperimentSettings
from scfg_sampler.pipeline.run.opening import can_resume
from scfg_sampler.pipeline.run.root import Callback
from scfg_sampler.pipeline.run.sample import sample
from scfg_sampler.sampling.chain import Chain
from scfg_sampler.sampling.ranks import Ranks
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.sampling.trace import TraceRow
from scfg_sampler.storage.digests import digest
from scfg_sampler.translation.lm.arpa import read_arpa, write_arpa
from scfg_sampler.translation.lm.kneser_ney import estimate_lm
from scfg_sampler.translation.lm.ngram_model import NgramModel
from scfg_sampler.translator.memory import Memory, save_memory, stored_pairs


@dataclass
class Learning:
    training: Training
    ledger: Ledger
    settings: ExperimentSettings
    ready_lm: NgramModel | None
    dictionary: list[tuple[Phrase, Phrase]]
    ranks: Ranks
    notice: Callable[[str], None]
    on_iteration: Callback | None
    on_aligner_sweep: OnSweep | None

    def files(self) -> list[str]:
        """All that its stages write."""
        files = [self._file(LM)]
        if not isinstance(self.training.pairs, Corpus):
            files.append(self._file(ALIGNED))
        if self.training.has_other_alignments:
            files.append(self._file(LINKS))
        for system in self.settings.systems:
            files += [self._grammar_file(system), *self._run_files(system)]
        return files

    @cached_property
    def corpus(self) -> Corpus:
        """The training pairs, aligned when they are first asked for."""
        text, settings, file = self.training.pairs, self.settings.aligner, self._file(ALIGNED)
        if isinstance(text, Corpus):
            return text

        def make() -> None:
            save_corpus(
                align(text, on_sweep=self._on_sweep, settings=settings), self.ledger.path(file)
            )

        inputs = {"text": text.digest(), **text.steps.options(), **named(settings, "align_")}
        inputs["preparation"] = self.preparation
        self.ledger.run(self.training.stage("align"), inputs, [file], make)
        return replace(load_corpus(self.ledger.path(file)), inputs=text.inputs)

    @cached_property
    def other_alignments(self) -> list[Sequences]:
        text, settings, file = self.training.pairs, self.settings.aligner, self._file(LINKS)
        if isinstance(text, Corpus) or not self.training.has_other_alignments:
            return []
        corpus = self.corpus

        def make() -> None:
            found = other_alignments(text, corpus, settings, self._on_sweep)
            save_alignments(found, self.ledger.path(file))

        inputs = {"corpus": corpus.digest(), **named(settings, "align_")}
        self.ledger.run(self.training.stage("realign"), inputs, [file], make)
        return load_alignments(self.ledger.path(file), corpus)

    @cached_property
    def memory(self) -> Memory | None:
        given, steps = self.training.given, self.training.pairs.steps.raw
        return Memory.of(stored_pairs(given), steps) if given and steps else None

    @property
    def stored_digest(self) -> str | None:
        return digest(*vars(self.memory).values()) if self.memory else None

    def store_memory(self) -> None:
        if memory := self.memory:
            inputs = {"stored": self.stored_digest}
            self.ledger.run(
                "store", inputs, [MEMORY], lambda: save_memory(memory, self.ledger.path(MEMORY))
            )

    def _on_sweep(self, done: int, total: int) -> None:
        self.ledger.progress.advance(done / total)
        if self.on_aligner_sweep:
            self.on_aligner_sweep(done, total)

    @cached_property
    def preparation(self) -> str:
        """The digest of the steps."""
        return digest(json.dumps(self.training.pairs.steps.to_record()))

    @cached_property
    def language_model(self) -> str:
        """The digest of its file, which is made when it is first asked for."""
        ready, texts, order = self.ready_lm, self.training.lm_texts, self.settings.order
        file = self._file(LM)

        def make() -> None:
            model = ready or estimate_lm(*texts, order=order, on_notice=self.notice)
            write_arpa(model, self.ledger.path(file))

        inputs: Facts
        if ready:
            arrays = (array for ngrams in ready.orders for array in ngrams)
            inputs = {"language_model": digest(json.dumps(ready.words), *arrays)}
        else:
            inputs = {
                "text": [digest(json.dumps(t.tokens), t.lines) for t in texts],
                "order": order,
            }
        return self.ledger.run(self.training.stage("lm"), inputs, [file], make).outputs[file]

    def check_memory(self) -> None:
        """Refuses a Hiero system that will not fit, unless one has fitted before."""
        grammar = self.ledger.path(self._grammar_file(HIERO))
        if HIERO in self.settings.systems and not grammar.exists():
            corpus = self.corpus.with_alignments(self.other_alignments)
            with naming_options(prefix="hiero_"):
                for note in check_hiero_fits(corpus, self.settings.hiero):
                    self.notice(note)

    def learn(self, system: str, stages: dict[str, Stage]) -> Facts:
        """Makes a system's grammar, and adds to its `stages`. Gives what decoding depends on."""

        def run(
            name: str, inputs: Facts, files: list[str], make: Callable[[], Facts | None]
        ) -> str:
            name = self.training.stage(name)
            stages[name] = self.ledger.run(f"{system}/{name}", inputs, files, make)
            return stages[name].outputs[files[0]]

        settings = self.settings
        inputs: Facts = {"corpus": self.corpus.digest(), "preparation": self.preparation}
        links = digest(*self.other_alignments)
        model = {"language_model": self.language_model, "preparation": self.preparation}
        if system == HIERO:
            inputs |= named(settings.hiero, "hiero_")
        else:
            inputs |= {**asdict(self._sampling(system)), "ranks": self.ranks.size}
            inputs |= self.corpus.preparation.options()
            run("sample", inputs, self._run_files(system), lambda: self._sample(system))
        entries = [[b" ".join(side).decode() for side in entry] for entry in self.dictionary]
        inputs |= {"max_rules": settings.max_rules, "dictionary": digest(json.dumps(entries))}
        inputs["links"] = links
        files = [self._grammar_file(system)]
        model["grammar"] = run("grammar", inputs, files, lambda: self._grammar(system))
        return model | asdict(settings.search)

    def open(self, system: str) -> tuple[Grammar, NgramModel]:
        grammar = open_grammar(self.ledger.path(self._grammar_file(system)))
        return grammar, read_arpa(self.ledger.path(self._file(LM)))

    def _file(self, name: str) -> str:
        return f"{self.training.name}/{name}" if self.training.name else name

    def _grammar_file(self, system: str) -> str:
        return self._file(SystemFiles.of(system).grammar)

    def _run_files(self, system: str) -> list[str]:
        names = [] if system == HIERO else RunFolder.names()
        return [self._file(f"{SystemFiles.of(system).run}/{name}") for name in names]

    def _sampling(self, system: str) -> Settings:
        return replace(self.settings.sampling, schedule=system)

    def _run(self, system: str) -> RunFolder:
        return RunFolder(self.ledger.path(self._run_files(system)[0]).parent)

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
        max_rules, others = self.settings.max_rules, self.other_alignments
        if system == HIERO:
            with naming_options(prefix="hiero_"):
                pooled = self.corpus.with_alignments(others)
                grammar = extract_hiero(pooled, settings=self.settings.hiero)
            grammar = limit_rules(grammar, max_rules) if max_rules else grammar
        else:
            grammar = sampled_grammar(self._run(system), self.corpus, others, max_rules)
        grammar = finished(grammar, self.corpus, others)
        if self.dictionary:
            grammar = add_entries(grammar, self.dictionary)
        save_grammar(grammar, self.ledger.path(self._grammar_file(system)))
        return {"rules": len(grammar)}


def named(settings: Options, prefix: str) -> Facts:
    return {prefix + name: value for name, value in asdict(settings).items()}

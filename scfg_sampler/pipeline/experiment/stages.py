"""The stages of an experiment. Each names its inputs, so a change redoes what depends on it."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial

from scfg_sampler.base.arrays import Floats
from scfg_sampler.folders.experiment import MEMORY, NETWORK_MODEL, Facts, Stage, SystemFiles
from scfg_sampler.grammar.selection import filter_rules
from scfg_sampler.pipeline.experiment.data import ExperimentData
from scfg_sampler.pipeline.experiment.learning import Learning, named
from scfg_sampler.pipeline.experiment.ledger import Ledger
from scfg_sampler.pipeline.experiment.network import network_files, train_network
from scfg_sampler.pipeline.experiment.progress import USUAL_PASSES
from scfg_sampler.pipeline.experiment.settings import ExperimentSettings
from scfg_sampler.pipeline.nmt import load_rescorer
from scfg_sampler.sampling.ranks import Ranks
from scfg_sampler.storage.digests import digest
from scfg_sampler.storage.outputs import write_lines
from scfg_sampler.text.held_out import EvaluationSet
from scfg_sampler.text.sentences import count_words
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.translation.decoder.decoder import Decoder
from scfg_sampler.translation.decoder.kbest import KBest
from scfg_sampler.translation.decoder.weights import read_weights, write_weights
from scfg_sampler.translation.metrics.scoring import MIN_SENTENCES
from scfg_sampler.translation.team import Team, decoding_team
from scfg_sampler.translation.tuning import TuningPass, tune_on
from scfg_sampler.translation.tuning.rescoring import describe_gain, tune_rescoring
from scfg_sampler.translator.confidence import fit_on_dev, measure
from scfg_sampler.translator.folding import fold


@dataclass
class Stages:
    ledger: Ledger
    data: ExperimentData
    settings: ExperimentSettings
    final: Learning
    tuned: Learning
    """Of the model whose weights are tuned. It is `final`, unless that learns from the dev set."""
    threads: int | None
    ranks: Ranks
    notice: Callable[[str], None]

    def files(self) -> list[str]:
        """All that the stages write."""
        files = [*self.final.files(), *self.tuned.files()]
        for own in map(SystemFiles.of, self.settings.systems):
            files += [own.weights, own.dev, own.test]
        files += [MEMORY] if self.final.training.given else []
        return list(dict.fromkeys(files + network_files(self.settings)))

    def system(self, system: str) -> dict[str, Stage]:
        """Makes a system's grammar, tunes it and translates any test set."""
        files, sets = SystemFiles.of(system), self.data.sets
        stages: dict[str, Stage] = {}
        model = self.tuned.learn(system, stages) | self._network
        dev = digest(json.dumps(sets["dev"]))
        model |= {"stored": self.tuned.stored_digest}
        inputs = {**model, "dev": dev, **named(self.settings.tuning, "tune_")}
        stages["tune"] = self.ledger.run(
            f"{system}/tune", inputs, [files.weights, files.dev], lambda: self._tune(system)
        )
        if self.final is not self.tuned:
            model = self.final.learn(system, stages) | self._network
        if "test" in sets:
            weights, test = stages["tune"].outputs[files.weights], json.dumps(sets["test"].sources)
            inputs = {
                **model,
                "stored": self.final.stored_digest,
                "weights": weights,
                "test": digest(test),
            }
            stages["test"] = self.ledger.run(
                f"{system}/test", inputs, [files.test], lambda: self._test(system)
            )
        return stages

    @cached_property
    def _network(self) -> Facts:
        """What decoding depends on. The systems share one network, which never learns from dev."""
        if not self.settings.rescore:
            return {}
        corpus, dev = self.tuned.corpus, self.data.sets["dev"]
        return {
            "network": train_network(
                self.ledger, corpus, dev, self.settings, self.threads, self.notice
            )
        }

    def _tune(self, system: str) -> Facts:
        def report(latest: TuningPass) -> None:
            self.notice(
                f"  pass {latest.number}: dev BLEU {latest.bleu:.2f}, "
                f"length ratio {latest.length_ratio:.3f}"
            )

        dev, files = self.data.sets["dev"], SystemFiles.of(system)
        settings = self.settings.tuning
        if self.final is not self.tuned and len(dev.sources) < MIN_SENTENCES:
            self.notice(f"  {len(dev.sources)} sentences are too few to tune on.")
            settings = replace(settings, passes=1)
        with self._team(self.tuned, system, dev, USUAL_PASSES) as team:
            tuning = tune_on(team, *dev, settings, report)
            self.notice(f"  {tuning}")
            if self.settings.rescore and settings is self.settings.tuning:
                before, after = tune_rescoring(team.decoder, *dev, self.threads, settings.seed)
                self.notice(f"  {describe_gain(before, after)}")
            measured = partial(_measured, steps=team.decoder.steps)
            texts, measures = zip(
                *team.map(measured, [(s, None) for s in dev.sources], 1), strict=True
            )
        stored = self._stored(self.tuned, dev)
        translations = [own or text for own, text in zip(stored, texts, strict=True)]
        confidence = fit_on_dev(
            translations, dev.references, measures, stored, team.decoder.feature_names
        )
        write_weights(team.decoder.weights, self.ledger.path(files.weights))
        write_lines(self.ledger.path(files.dev), translations)
        return {
            "bleu_by_pass": [each.bleu for each in tuning.passes],
            "confidence": asdict(confidence),
            "found": sum(map(bool, stored)),
        }

    def _test(self, system: str) -> Facts:
        test, files = self.data.sets["test"], SystemFiles.of(system)
        weights = read_weights(self.ledger.path(files.weights))
        with self._team(self.final, system, test, 1, weights) as team:
            texts = team.translate_all(test.sources)
        stored = self._stored(self.final, test)
        write_lines(
            self.ledger.path(files.test), (a or b for a, b in zip(stored, texts, strict=True))
        )
        return {"found": sum(map(bool, stored))}

    @staticmethod
    def _stored(learning: Learning, data: EvaluationSet) -> list[str]:
        """For each source, its stored translation or nothing."""
        memory, steps = learning.memory, learning.corpus.steps.raw
        found = (memory and steps and memory.find(source, steps) for source in data.sources)
        return [pair.target if pair else "" for pair in found]

    @contextmanager
    def _team(
        self,
        learning: Learning,
        system: str,
        data: EvaluationSet,
        n_passes: int,
        weights: dict[str, float] | None = None,
    ) -> Iterator[Team]:
        """All the ranks, ready to decode `data` about `n_passes` times.

        With `weights`, they decode as `scfg translate` does.
        """
        n_words, n_done = n_passes * count_words(data.sources), 0

        def on_words(n_more: int) -> None:
            nonlocal n_done
            n_done += n_more
            self.ledger.progress.advance(n_done / n_words)

        # Raw text is judged as it is written, and other text on its tokens, which `data` has.
        steps = learning.corpus.steps if learning.corpus.steps.raw else TextSteps()
        grammar, lm = learning.open(system)
        sentences = steps.source.apply_all(data.sources)
        if steps.raw:
            sentences = [" ".join(map(steps.raw.source.guessed, s.split(" "))) for s in sentences]
        network = self.ledger.path(NETWORK_MODEL) if self.settings.rescore else None
        grammar = filter_rules(grammar, sentences)
        if weights:
            grammar, weights, _ = fold(grammar, weights, None)
        rescorer = load_rescorer(network) if network else None
        new_decoder = partial(Decoder, grammar, lm, weights, steps=steps, rescorer=rescorer)
        with decoding_team(self.ranks, new_decoder, self.threads, on_words) as team:
            team.decoder.options = self.settings.search
            yield team


def _measured(best: KBest, _: None, steps: TextSteps) -> tuple[str, Floats]:
    return best.written(0), measure(best, steps)

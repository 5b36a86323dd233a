"""How far an experiment has come, by the time that each of its stages is expected to take."""

from collections.abc import Callable

from scfg_sampler.folders.experiment import HIERO
from scfg_sampler.pipeline.experiment.data import ExperimentData
from scfg_sampler.pipeline.experiment.settings import ExperimentSettings
from scfg_sampler.text.sentences import count_words
from scfg_sampler.text.unaligned import UnalignedText

OnProgress = Callable[[float, float, str], object]
"""Is told how much work is done, how much there is, and the name of the stage in hand."""

# Microseconds on one core, for a word of the corpus or of the text that is decoded. Only their
# ratios matter, since the time left is worked out from the time so far.
_ALIGN, _LM, _SWEEP, _HIERO, _DECODE, _NETWORK = 40, 0.5, 0.2, 30, 150, 700
GRAMMAR_SWEEPS = 30
"""The small grammar, which comes after the sweeps, takes about as long as this many of them."""
USUAL_PASSES = 4
"""The words that tuning decodes, in dev sets: its narrower passes, and one in full."""


class Progress:
    def __init__(
        self, data: ExperimentData, settings: ExperimentSettings, on_progress: OnProgress
    ) -> None:
        n_words = {name: count_words(each.sources) for name, each in data.sets.items()}
        self._costs: dict[str, float] = {}
        for training in (data.tuned, data.final):
            size, stage = training.pairs.n_words, training.stage
            self._costs[stage("lm")] = _LM * size
            if isinstance(training.pairs, UnalignedText):
                self._costs[stage("align")] = _ALIGN * size * settings.aligner.samplers
            if training.has_other_alignments:
                self._costs[stage("realign")] = 0.6 * self._costs[stage("align")]
            if settings.rescore and training is data.tuned:
                self._costs["network"] = _NETWORK * min(size, 1_000_000)
            for system in settings.systems:
                if system == HIERO:
                    self._costs[f"{system}/{stage('grammar')}"] = _HIERO * size
                else:
                    sweeps = settings.sampling.iters + GRAMMAR_SWEEPS
                    self._costs[f"{system}/{stage('sample')}"] = _SWEEP * sweeps * size
        for system in settings.systems:
            self._costs[f"{system}/tune"] = _DECODE * n_words["dev"] * USUAL_PASSES
            self._costs[f"{system}/test"] = _DECODE * n_words.get("test", 0)
        self._report, self._done, self._stage = on_progress, 0.0, ""

    def begin(self, stage: str) -> None:
        self._stage = stage
        self.advance(0)

    def advance(self, share: float) -> None:
        """To this share of the stage in hand. Only `end` completes it."""
        done = self._done + min(share, 0.99) * self._costs.get(self._stage, 0)
        self._report(done, self._total(), self._stage)

    def end(self, stage: str, was_reused: bool) -> None:
        cost = self._costs.pop(stage, 0)
        self._done += 0 if was_reused else cost
        if self._done:
            self._report(self._done, self._total(), stage)

    def _total(self) -> float:
        return self._done + sum(self._costs.values())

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
_ALIGN, _LM, _SWEEP, _HIERO, _DECODE = 40, 0.5, 0.2, 30, 150
GRAMMAR_SWEEPS = 30
"""The small grammar, which comes after the sweeps, takes about as long as this many of them."""
USUAL_PASSES = 4
"""The words that tuning decodes, in dev sets: its narrower passes, and one in full."""


class Progress:
    def __init__(
        self, data: ExperimentData, settings: ExperimentSettings, on_progress: OnProgress
    ) -> None:
        n_words = data.training.n_words
        n_dev, n_test = (count_words(data.sets[name].sources) for name in ("dev", "test"))
        self._costs = {"lm": _LM * n_words}
        if isinstance(data.training, UnalignedText):
            self._costs["align"] = _ALIGN * n_words * settings.aligner.samplers
        for system in settings.systems:
            if system == HIERO:
                self._costs[f"{system}/grammar"] = _HIERO * n_words
            else:
                sweeps = settings.sampling.iters + GRAMMAR_SWEEPS
                self._costs[f"{system}/sample"] = _SWEEP * sweeps * n_words
            self._costs[f"{system}/tune"] = _DECODE * n_dev * USUAL_PASSES
            self._costs[f"{system}/test"] = _DECODE * n_test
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

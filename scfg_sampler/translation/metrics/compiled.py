"""sacrebleu's metrics, with their loops over words and characters compiled.

Tokenising, the formulas and the signatures stay sacrebleu's. Only its default orders are served.
sacrebleu has no public hook for a sentence's statistics, so pyproject.toml bounds its version.
"""

from collections.abc import Sequence
from typing import Any

from sacrebleu import BLEU, CHRF, TER

from scfg_sampler.translation.metrics._bleu import References
from scfg_sampler.translation.metrics._chrf import character_stats
from scfg_sampler.translation.metrics._ter import count_edits


class _KeepsTexts:
    """Keeps each reference as text, since the n-grams of all of them take much memory."""

    def _extract_reference_info(self, refs: Sequence[str]) -> dict[str, Any]:
        return {"texts": refs}


class Bleu(_KeepsTexts, BLEU):
    def _compute_segment_statistics(self, hypothesis: str, ref_kwargs: dict[str, Any]) -> Any:
        return References(ref_kwargs["texts"]).stats([hypothesis])[0].tolist()


class Chrf(_KeepsTexts, CHRF):
    def _compute_segment_statistics(self, hypothesis: str, ref_kwargs: dict[str, Any]) -> Any:
        each = [character_stats(hypothesis, text, self.char_order) for text in ref_kwargs["texts"]]
        return max(each, key=self._compute_f_score)


class Ter(_KeepsTexts, TER):
    def _compute_segment_statistics(self, hypothesis: str, ref_kwargs: dict[str, Any]) -> Any:
        texts = ref_kwargs["texts"]
        mean_length = sum(len(text.split()) for text in texts) / len(texts)
        return [min(count_edits(hypothesis, text) for text in texts), mean_length]

"""A decoder that takes text as people write it."""

from collections.abc import Iterable, Iterator
from typing import Any

from scfg_sampler.base.threads import n_threads
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.translation.decoder.decoder import Decoder
from scfg_sampler.translation.decoder.kbest import KBest


class TextDecoder(Decoder):
    """Every method puts its input through `steps`."""

    steps = TextSteps()

    def decode(self, sentence: str, *args: Any, **options: Any) -> KBest:
        return super().decode(self.steps.source.apply(sentence), *args, **options)

    def translate(self, sentence: str) -> str:
        return self.steps.target.detokenize(super().translate(sentence))

    def translate_all(self, sentences: Iterable[str], threads: int | None = None) -> Iterator[str]:
        results = self.decode_all(sentences, threads=n_threads(threads))
        return (self.steps.target.detokenize(result.texts[0]) for result in results)

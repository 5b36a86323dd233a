from collections.abc import Iterable, Sequence
from typing import final

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Ids

def corpus_bleu(stats: Ids) -> float: ...

@final
class References:
    def __init__(self, texts: Iterable[str]) -> None: ...
    def stats(self, texts: Sequence[str], tokens: Sequences | None = None) -> Ids: ...

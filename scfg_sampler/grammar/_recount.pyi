from typing import Protocol, type_check_only

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Ids, Integers

MATCH_SPAN: int

@type_check_only
class _Pairs(Protocol):
    @property
    def source(self) -> Sequences: ...
    @property
    def target(self) -> Sequences: ...
    @property
    def links(self) -> Sequences: ...

def recount(
    sources: Sequences, targets: Sequences, firsts: Integers, corpus: _Pairs
) -> tuple[Ids, Ids]: ...

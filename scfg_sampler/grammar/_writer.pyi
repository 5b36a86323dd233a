from collections.abc import Iterable, Sequence
from typing import final

from scfg_sampler.grammar.grammar import Grammar

@final
class RuleWriter:
    def __init__(
        self,
        grammar: Grammar,
        labels: Iterable[str],
        format: str,
        rounded: bool,
        costs: Sequence[int] = (),
    ) -> None: ...
    def lines(self, first: int, n_rules: int) -> bytes: ...

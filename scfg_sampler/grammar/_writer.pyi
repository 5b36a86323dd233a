from collections.abc import Iterable, Sequence

from scfg_sampler.grammar.grammar import Grammar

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

from typing import final

from scfg_sampler.sampling._derivations import Derivations
from scfg_sampler.sampling._rule_hash import RuleHasher
from scfg_sampler.sampling.models._model import Model

@final
class State:
    @property
    def derivations(self) -> Derivations: ...
    @property
    def model(self) -> Model: ...
    def __init__(
        self,
        derivations: Derivations,
        hasher: RuleHasher,
        model: Model,
        is_indexed: bool,
        n_ranks: int,
    ) -> None: ...
    def prepare(self) -> None: ...
    def log_likelihood(self) -> float: ...
    def rule_of(self, node: int) -> int: ...
    def stored_rules(self) -> dict[int, tuple[int, int, list[int]]]: ...

from scfg_sampler.grammar._rule_counts import FragmentReader
from scfg_sampler.sampling._derivations import Derivations

def count_sample(
    derivations: Derivations, reader: FragmentReader, max_scope: int, loose_seed: int | None
) -> None: ...

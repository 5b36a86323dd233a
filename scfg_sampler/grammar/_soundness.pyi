from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Ids

def check_rules(sources: Sequences, targets: Sequences, links: Sequences, entries: Ids) -> None: ...

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Flags

def match_sides(sides: Sequences, sentences: Sequences) -> Flags: ...

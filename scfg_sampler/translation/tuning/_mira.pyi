from scfg_sampler.base.arrays import Floats, Integers
from scfg_sampler.translation.tuning._pool import Pool

def epoch(
    pool: Pool, weights: Floats, order: Integers, rates: Floats, limit: float, few_matches: float
) -> Floats: ...

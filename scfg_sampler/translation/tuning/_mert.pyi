from scfg_sampler.base.arrays import Floats
from scfg_sampler.translation.tuning._pool import Pool

def line_search(
    pool: Pool, weights: Floats, direction: Floats, reach: float
) -> tuple[float, float]: ...

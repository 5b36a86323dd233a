from typing import final

from scfg_sampler.translation.decoder._chart import Chart

@final
class CubePruner:
    def __init__(self, chart: Chart, optimism: float) -> None: ...

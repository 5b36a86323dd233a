from typing import final

from scfg_sampler.sampling.models._model import Model

@final
class DirichletProcess(Model): ...

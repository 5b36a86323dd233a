"""The models, by the name that `--model` takes."""

from scfg_sampler.sampling.models._dp import DirichletProcess
from scfg_sampler.sampling.models._lexical import Lexical
from scfg_sampler.sampling.models._model import Model
from scfg_sampler.sampling.models._pyp import PitmanYor

MODELS: dict[str, type[Model]] = {"lexical": Lexical, "dp": DirichletProcess, "pyp": PitmanYor}

"""Training and opening neural models. PyTorch is imported only once one of these is called."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from scfg_sampler.base import _keywords as keywords
from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.options import takes
from scfg_sampler.folders.nmt import NeuralFolder
from scfg_sampler.neural.settings import NeuralSettings
from scfg_sampler.storage.archives import Arrays
from scfg_sampler.text.steps import TextSteps

if TYPE_CHECKING:
    from scfg_sampler.neural.job import OnStep
    from scfg_sampler.neural.model import NeuralModel, Text
    from scfg_sampler.neural.training import Epoch
    from scfg_sampler.translation.decoder.rescoring import Rescorer


@takes(NeuralSettings)
def train_nmt(
    sources: Text | None,
    targets: Text,
    out: PathLike | None = None,
    *,
    dev: Sequence[Text] | None = None,
    size: str | None = None,
    tokenize: tuple[str, str] | None = None,
    lowercase: bool = False,
    raw: bool = False,
    device: str = "auto",
    threads: int | None = None,
    resume: bool = False,
    overwrite: bool = False,
    on_notice: Callable[[str], None] = lambda message: None,
    on_step: OnStep = lambda progress, n_batches: None,
    on_epoch: Callable[[Epoch], None] = lambda epoch: None,
    settings: NeuralSettings | None = None,
    **options: Unpack[keywords.NeuralSettings],
) -> NeuralModel:
    """Trains a translation model, or with no `sources` a language model, in the folder `out`.

    `dev` is (sources, targets), or (targets,). `size` names a preset, which the options amend.
    """
    require_neural()
    from scfg_sampler.neural.devices import choose_device
    from scfg_sampler.neural.job import TrainingJob
    from scfg_sampler.neural.model import as_column

    given = dict(options) if settings is None else asdict(NeuralSettings.of(settings, options))
    train = [] if sources is None else [as_column("the sources", sources)]
    train.append(as_column("the targets", targets))
    if dev is not None and not len(train) <= len(dev) <= 2:
        raise InputError(
            f"{option('dev')} takes a source and a target. A language model needs only the last."
        )
    dev_sides = None if dev is None else [as_column("the dev set", s) for s in dev[-len(train) :]]
    if resume and out is None:
        raise InputError(f"{option('resume', True)} needs {option('out')}, the folder to go on in")
    steps, where = TextSteps(tokenize, lowercase), choose_device(device, threads)
    if raw and steps:
        raise InputError(
            f"{option('raw', True)} has its own steps, so leave out {option('tokenize')} and "
            f"{option('lowercase')}"
        )

    def prepare(checkpoint: Path | None) -> TrainingJob:
        return TrainingJob(train, dev_sides, steps, raw, size, given, where, checkpoint)

    job = None if resume else prepare(None)  # so that a mistake leaves no folder behind
    home = NeuralFolder.numbered() if out is None else NeuralFolder(out)
    with home.writing(resume, overwrite) as folder:
        job = job or prepare(folder.checkpoint if folder.checkpoint.exists() else None)
        for note in (*job.notes, f"Training {job.trainer.model} on {where}, in {home.path}."):
            on_notice(note)
        return job.run(folder, home.path, on_step, on_epoch)


def load_nmt(folder: PathLike, device: str = "auto", threads: int | None = None) -> "NeuralModel":  # noqa: UP037, so that inspect.signature needs no import
    """The best model of a training folder. `folder` may also be its model.npz."""
    require_neural()
    from scfg_sampler.neural.devices import choose_device
    from scfg_sampler.neural.storage import open_model

    path = Path(folder) if Path(folder).is_file() else NeuralFolder.open(folder).model
    if not path.exists():
        raise InputError(f"{folder} has no model yet. It gets one when its first epoch ends.")
    return open_model(path, choose_device(device, threads))


def load_rescorer(stored: PathLike | Arrays) -> Rescorer:
    """It runs on the CPU, in the decoder's threads, since it takes one sentence at a time."""
    require_neural()
    from scfg_sampler.neural.devices import choose_device
    from scfg_sampler.neural.rescorer import NetworkRescorer
    from scfg_sampler.neural.storage import model_from

    choose_device("cpu", threads=1)
    if isinstance(stored, Mapping):
        return NetworkRescorer(model_from(stored))
    return NetworkRescorer(load_nmt(stored, "cpu"))


def require_neural() -> None:
    if not find_spec("torch"):
        raise InputError("neural models need PyTorch. Run pip install 'scfg-sampler[neural]'.")

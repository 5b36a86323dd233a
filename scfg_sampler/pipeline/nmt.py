"""Training and opening neural models. PyTorch is imported only once one of these is called."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.pipeline.folder import locked, new_numbered_folder
from scfg_sampler.text.steps import TextSteps

if TYPE_CHECKING:
    from scfg_sampler.neural.job import OnStep
    from scfg_sampler.neural.model import NeuralModel, Text
    from scfg_sampler.neural.training import Epoch


def train_nmt(
    sources: "Text | None",
    targets: "Text",
    out: PathLike | None = None,
    *,
    dev: "Sequence[Text] | None" = None,
    size: str | None = None,
    tokenize: tuple[str, str] | None = None,
    lowercase: bool = False,
    device: str = "auto",
    resume: bool = False,
    overwrite: bool = False,
    on_notice: Callable[[str], None] = lambda message: None,
    on_step: "OnStep" = lambda progress, n_batches: None,
    on_epoch: "Callable[[Epoch], None]" = lambda epoch: None,
    **options: Any,
) -> "NeuralModel":
    """Trains a translation model, or with no `sources` a language model, in the folder `out`.

    `dev` is (sources, targets), or (targets,). The `options` are fields of `NeuralSettings`.
    """
    require_neural()
    from scfg_sampler.neural.devices import choose_device
    from scfg_sampler.neural.job import CHECKPOINT, FILES, TrainingJob
    from scfg_sampler.neural.model import as_column

    train = [] if sources is None else [as_column("the sources", sources)]
    train.append(as_column("the targets", targets))
    if dev is not None and not len(train) <= len(dev) <= 2:
        raise InputError(
            f"{option('dev')} takes a source and a target. A language model needs only the last."
        )
    dev_sides = None if dev is None else [as_column("the dev set", s) for s in dev[-len(train) :]]
    if resume and (overwrite or out is None):
        raise InputError(
            f"{option('resume', True)} needs {option('out')}, the folder to go on in, and no "
            f"{option('overwrite', True)}"
        )
    steps, where = TextSteps(tokenize, lowercase), choose_device(device)

    def prepare(checkpoint: Path | None) -> TrainingJob:
        return TrainingJob(train, dev_sides, steps, size, options, where, checkpoint)

    job = None if resume else prepare(None)  # so that a mistake leaves no folder behind
    folder = new_numbered_folder("models") if out is None else Path(out)
    with locked(folder):
        files, checkpoint = [folder / name for name in FILES], folder / CHECKPOINT
        is_resumed = resume and checkpoint.exists()
        if any(map(Path.exists, files)) and not (is_resumed or overwrite):
            remedy = "" if resume else f"{option('resume', True)} to go on with it, "
            raise InputError(
                f"{folder} holds a model or a run. Give {remedy}{option('overwrite', True)}, or "
                f"another {option('out')}."
            )
        if (folder / "run.json").exists():
            raise InputError(f"{folder} holds a sampling run. Give another {option('out')}.")
        job = job or prepare(checkpoint if is_resumed else None)
        for path in files if overwrite else ():
            path.unlink(missing_ok=True)
        for note in (*job.notes, f"Training {job.trainer.model} on {where}, in {folder}."):
            on_notice(note)
        return job.run(folder, on_step, on_epoch)


def load_nmt(folder: PathLike, device: str = "auto") -> "NeuralModel":
    """The best model of a training folder. `folder` may also be its model.npz."""
    require_neural()
    from scfg_sampler.neural.devices import choose_device
    from scfg_sampler.neural.job import MODEL
    from scfg_sampler.neural.storage import open_model

    path = Path(folder)
    return open_model(path if path.is_file() else path / MODEL, choose_device(device))


def require_neural() -> None:
    if not (find_spec("torch") and find_spec("sentencepiece")):
        raise InputError(
            "neural models need PyTorch and SentencePiece. Run pip install 'scfg-sampler[neural]'."
        )

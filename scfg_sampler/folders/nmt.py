"""The folder of a neural model."""

from scfg_sampler.base.files import PathLike
from scfg_sampler.folders.folder import CHECKPOINT, Folder


class NeuralFolder(Folder):
    """It has no record in JSON: each of its archives holds the version and the settings."""

    noun = "a neural model"
    command = "scfg nmt train"
    numbered_in = "models"
    version = 2
    marks = ("epochs.tsv", "model.npz")
    results = ("model.npz",)
    other_files = (CHECKPOINT,)

    def __init__(self, path: PathLike) -> None:
        super().__init__(path)
        self.epochs, self.model = (self.path / name for name in self.marks)

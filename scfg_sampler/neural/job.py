"""Training into a folder, which holds the best model so far and all that resuming needs."""

import signal
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from scfg_sampler.base.errors import InputError, changed_options, option
from scfg_sampler.base.signals import Stopped, deferred_signals
from scfg_sampler.folders.nmt import NeuralFolder
from scfg_sampler.neural.batches import Pairs
from scfg_sampler.neural.data import Sides, encode_pairs, training_text
from scfg_sampler.neural.devices import blaming, moved
from scfg_sampler.neural.model import NeuralModel
from scfg_sampler.neural.settings import preset
from scfg_sampler.neural.storage import (
    model_from,
    new_model,
    open_model,
    save_model,
)
from scfg_sampler.neural.training import Epoch, Progress, Trainer
from scfg_sampler.neural.vocabulary import learn_vocabulary
from scfg_sampler.storage.archives import damage_as_input_error, get_json, open_arrays
from scfg_sampler.storage.outputs import write_lines
from scfg_sampler.text.steps import TextSteps

_CHECKPOINT_SECONDS = 300
_MAY_CHANGE = ("epochs", "patience")

OnStep = Callable[[Progress, int], None]
"""Is given the progress, and the number of batches in the epoch."""


class TrainingJob:
    def __init__(
        self,
        train: Sides,
        dev: Sides | None,
        steps: TextSteps,
        raw: bool,
        size: str | None,
        options: dict[str, Any],
        device: torch.device,
        checkpoint: Path | None,
    ) -> None:
        """Checks everything, and writes nothing. What is not given is as in the `checkpoint`."""
        if checkpoint is None:
            settings = preset(size or "small", len(train) == 2, **options)
            text = training_text(train, dev, steps, raw)
            *source, target = (learn_vocabulary(side, settings) for side in text.train)
            model = new_model(settings, text.steps, source[0] if source else None, target)
            moved(model.network, device)
            self.trainer, self._digest = Trainer(model), text.digest()
        else:
            remedy = NeuralFolder.remedy()
            with open_arrays(checkpoint, NeuralFolder.version, remedy) as stored:
                arrays = dict(stored)
                model, self._digest = model_from(arrays), get_json(arrays, "text")["sha256"]
            moved(model.network, device)
            self.trainer = Trainer(model)
            with damage_as_input_error(checkpoint, remedy), blaming(device):
                self.trainer.restore(arrays)
            _continue_with(model, size, options)
            steps = steps or model.steps
            text = training_text(train, dev, steps, raw or steps.raw is not None)
            if text.digest() != self._digest:
                raise InputError(
                    f"{checkpoint.parent} was trained on other text. Give the same corpus, "
                    f"{option('dev')} and kind of model to resume it, or another {option('out')}."
                )
        self.notes = text.notes
        self._train: Pairs = encode_pairs(text.train, model, self.notes)
        self._dev: Pairs = encode_pairs(text.dev, model, self.notes)

    def run(
        self, folder: NeuralFolder, out: Path, on_step: OnStep, on_epoch: Callable[[Epoch], None]
    ) -> NeuralModel:
        """Gives the model of the epoch that was best on dev. `out` is what the user resumes."""
        trainer, device = self.trainer, self.trainer.model.network.device
        with deferred_signals() as received, blaming(device):
            self._save_if_best(folder)  # a kill may have come between the checkpoint and the model
            while not trainer.is_finished:
                saved_at = time.monotonic()
                for n_batches in trainer.steps(self._train):
                    on_step(trainer.progress, n_batches)
                    if received or time.monotonic() > saved_at + _CHECKPOINT_SECONDS:
                        self._save(folder)
                        saved_at = time.monotonic()
                        _stop_if(received, out)
                epoch = trainer.end_epoch(self._train, self._dev)
                # The checkpoint comes first, so a model without one is never a run that just began.
                self._save(folder)
                self._save_if_best(folder)
                on_epoch(epoch)
            _stop_if(received, out)
        return open_model(folder.model, device)

    def _save(self, folder: NeuralFolder) -> None:
        rows = [Epoch._fields, *([f"{x:.6g}" for x in row] for row in self.trainer.progress.epochs)]
        write_lines(folder.epochs, map("\t".join, rows))
        self.trainer.save(folder.checkpoint, text={"sha256": self._digest})

    def _save_if_best(self, folder: NeuralFolder) -> None:
        progress = self.trainer.progress
        if not progress.batches_done and progress.gains()[-1:] == [True]:
            save_model(self.trainer.model, folder.model)


def _continue_with(model: NeuralModel, size: str | None, options: dict[str, Any]) -> None:
    before = model.settings
    wanted = options
    if size is not None:
        sized = preset(size, model.source is not None, **{"decoder": before.decoder} | options)
        wanted = {name: getattr(sized, name) for name in ("embedding", "hidden")} | options
    if changes := changed_options(asdict(before), wanted, _MAY_CHANGE):
        raise InputError(
            f"cannot resume with other settings: {'; '.join(changes)}. Leave them out, or give "
            f"another {option('out')}."
        )
    model.settings = replace(before, **options)


def _stop_if(received: list[int], folder: Path) -> None:
    if received:
        name, options = signal.Signals(received[0]).name, option("out", str(folder))
        message = f"stopped by {name}. To go on, give {option('resume', True)} and {options}."
        raise Stopped(message, received[0])

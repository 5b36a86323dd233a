"""Training into a folder, which holds the best model so far and all that resuming needs."""

import signal
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from shlex import quote
from typing import Any

import torch

from scfg_sampler.base.errors import InputError, changed_options, option
from scfg_sampler.base.signals import Stopped, deferred_signals
from scfg_sampler.neural.batches import Pairs
from scfg_sampler.neural.data import Sides, encode_pairs, training_text
from scfg_sampler.neural.model import NeuralModel
from scfg_sampler.neural.settings import preset
from scfg_sampler.neural.storage import (
    FORMAT_VERSION,
    model_from,
    new_model,
    open_model,
    save_model,
)
from scfg_sampler.neural.training import Epoch, Progress, Trainer
from scfg_sampler.neural.vocabulary import learn_vocabulary
from scfg_sampler.storage.archives import get_json, open_arrays
from scfg_sampler.storage.outputs import write_lines
from scfg_sampler.text.steps import TextSteps

MODEL, CHECKPOINT, EPOCHS = FILES = ("model.npz", "checkpoint.npz", "epochs.tsv")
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
        size: str | None,
        options: dict[str, Any],
        device: torch.device,
        checkpoint: Path | None,
    ) -> None:
        """Checks everything, and writes nothing. What is not given is as in the `checkpoint`."""
        if checkpoint is None:
            settings = preset(size or "small", len(train) == 2, **options)
            text = training_text(train, dev, steps)
            *source, target = (learn_vocabulary(side, settings) for side in text.train)
            model = new_model(settings, steps, source[0] if source else None, target, device)
            self.trainer, self._digest = Trainer(model), text.digest()
        else:
            with open_arrays(
                checkpoint, FORMAT_VERSION, f"Train anew with {option('overwrite', True)}."
            ) as arrays:
                model = model_from(arrays, device)
                self.trainer, self._digest = Trainer(model), get_json(arrays, "text")["sha256"]
                self.trainer.restore(arrays)
            _continue_with(model, size, options)
            text = training_text(train, dev, steps or model.steps)
            if text.digest() != self._digest:
                raise InputError(
                    f"{checkpoint.parent} was trained on other text. Give the same corpus, "
                    f"{option('dev')} and kind of model to resume it, or another {option('out')}."
                )
        self.notes = text.notes
        self._train: Pairs = encode_pairs(text.train, model, self.notes)
        self._dev: Pairs = encode_pairs(text.dev, model, self.notes)

    def run(self, folder: Path, on_step: OnStep, on_epoch: Callable[[Epoch], None]) -> NeuralModel:
        """Gives the model of the epoch that was best on dev."""
        trainer = self.trainer
        with deferred_signals() as received:
            while not trainer.is_finished:
                saved_at = time.monotonic()
                for n_batches in trainer.steps(self._train):
                    on_step(trainer.progress, n_batches)
                    if received or time.monotonic() > saved_at + _CHECKPOINT_SECONDS:
                        self._save(folder)
                        saved_at = time.monotonic()
                        _stop_if(received, folder)
                epoch = trainer.end_epoch(self._train, self._dev)
                # The model comes first: if the checkpoint is then lost, the epoch is only redone.
                if trainer.progress.gains()[-1]:
                    save_model(trainer.model, folder / MODEL)
                self._save(folder)
                on_epoch(epoch)
            _stop_if(received, folder)
        return open_model(folder / MODEL, trainer.model.network.device)

    def _save(self, folder: Path) -> None:
        rows = [Epoch._fields, *([f"{x:.6g}" for x in row] for row in self.trainer.progress.epochs)]
        write_lines(folder / EPOCHS, map("\t".join, rows))
        self.trainer.save(folder / CHECKPOINT, text={"sha256": self._digest})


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
        name = signal.Signals(received[0]).name
        message = (
            f"stopped by {name}. Add {option('resume', True)} {option('out')} "
            f"{quote(str(folder))} to go on."
        )
        raise Stopped(message, received[0])

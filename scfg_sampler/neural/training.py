"""Gradient steps, early stopping, and the state that lets training go on where it stopped."""

import math
import time
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.neural.batches import Pairs, batch_rows
from scfg_sampler.neural.devices import blaming, moved, seeded
from scfg_sampler.neural.model import NeuralModel, perplexity
from scfg_sampler.neural.storage import as_arrays, as_tensors, load_weights, save_model
from scfg_sampler.storage.archives import Arrays, get_json

_WARM_UP_STEPS = 100
_MAX_GRADIENT_NORM = 1.0
# The average spans about the last tenth of the steps so far. It does what a falling learning rate
# would, but needs no end to be fixed in advance.
_AVERAGING = 10


class Epoch(NamedTuple):
    epoch: int
    train_loss: float
    """For each token, with dropout and label smoothing."""
    dev_perplexity: float
    learning_rate: float
    seconds: float
    """In steps, since training began."""


@dataclass
class Progress:
    steps: int = 0
    batches_done: int = 0
    """Of the epoch under way, as is the loss."""
    loss: float = 0.0
    seconds: float = 0.0
    epochs: list[Epoch] = field(default_factory=list)

    def gains(self) -> list[bool]:
        """Whether each epoch was better on dev than all before it."""
        scores = [each.dev_perplexity for each in self.epochs]
        return list(scores < np.minimum.accumulate([np.inf, *scores])[:-1])


class Trainer:
    """The model's network is the running average of the one that takes the steps.

    Batches and dropout are seeded by the number of the epoch and of the step, so a checkpoint needs
    no generator's state.
    """

    def __init__(self, model: NeuralModel) -> None:
        self.model, self.progress = model, Progress()
        with blaming(model.network.device):
            # Moving the copy to where it is joins each LSTM's weights into the block cuDNN wants.
            self._network = moved(deepcopy(model.network), model.network.device).train()
        self._weights = list(self._network.parameters())
        self._averages = [each.detach() for each in model.network.parameters()]
        # At a high rate, PRPN's distances grow to hundreds, and its gates stop learning.
        parser = [w for name, w in self._network.named_parameters() if ".parser." in name]
        others = [w for name, w in self._network.named_parameters() if ".parser." not in name]
        groups = [{"params": others}, {"params": parser}]
        self._optimizer = (
            torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True)
            if model.settings.optimizer == "adam"
            else torch.optim.SGD(groups, fused=True)
        )

    @property
    def is_finished(self) -> bool:
        settings, gains = self.model.settings, self.progress.gains()
        is_stale = len(gains) > settings.patience and not any(gains[-settings.patience :])
        return len(gains) >= settings.epochs or is_stale

    def steps(self, pairs: Pairs) -> Iterator[int]:
        """Takes the steps that are left of this epoch. After each, gives how many the epoch has."""
        settings, progress = self.model.settings, self.progress
        random = np.random.default_rng([settings.seed, len(progress.epochs)])
        batches = batch_rows(pairs.lengths(), settings.batch_tokens, random)
        for rows in batches[progress.batches_done :]:
            self.step(pairs.take(rows))
            progress.batches_done += 1
            yield len(batches)

    def step(self, batch: Pairs) -> None:
        start = time.perf_counter()
        self.progress.steps += 1
        settings, step, device = self.model.settings, self.progress.steps, self._network.device
        [seed] = np.random.SeedSequence([settings.seed, step]).generate_state(1).tolist()
        with seeded(device, seed):
            loss = self._network.loss(*batch.padded(device), settings.label_smoothing)
        self._optimizer.zero_grad()
        (loss / batch.n_predictions).backward()
        torch.nn.utils.clip_grad_norm_(self._weights, _MAX_GRADIENT_NORM)
        others, parser = self._optimizer.param_groups
        others["lr"] = self._learning_rate() * min(1, step / _WARM_UP_STEPS)
        parser["lr"] = others["lr"] * settings.parser_rate
        self._optimizer.step()
        for average, weight in zip(self._averages, self._weights, strict=True):
            average.lerp_(weight.detach(), _AVERAGING / (step + _AVERAGING - 1))
        self.progress.loss += _finite(loss.item())
        self.progress.seconds += time.perf_counter() - start

    def end_epoch(self, pairs: Pairs, dev: Pairs) -> Epoch:
        progress = self.progress
        epoch = Epoch(
            len(progress.epochs) + 1,
            progress.loss / pairs.n_predictions,
            _finite(perplexity(self.model.network, dev)),
            self._learning_rate(),
            progress.seconds,
        )
        progress.epochs.append(epoch)
        progress.batches_done, progress.loss = 0, 0.0
        return epoch

    def save(self, path: Path, **more: object) -> None:
        moments = {
            f"{number}/{name}": each
            for number, state in self._optimizer.state_dict()["state"].items()
            for name, each in state.items()
        }
        current = as_arrays("current", self._network.state_dict())
        arrays = current | as_arrays("optimizer", moments)
        save_model(self.model, path, progress=asdict(self.progress), **arrays, **more)

    def restore(self, arrays: Arrays) -> None:
        """From what `save` wrote for this model."""
        load_weights(self._network, arrays, "current")
        saved = self._optimizer.state_dict()
        for key, each in as_tensors("optimizer", arrays).items():
            number, name = key.split("/")
            saved["state"].setdefault(int(number), {})[name] = each
        self._optimizer.load_state_dict(saved)
        # The fused step checks nothing, and would write past the end of a short array.
        for weight, state in self._optimizer.state.items():
            shapes = {name: each.shape for name, each in state.items()}
            if shapes != {"step": (), "exp_avg": weight.shape, "exp_avg_sq": weight.shape}:
                raise ValueError("the optimiser's state does not fit the weights")
        self.progress = Progress(**get_json(arrays, "progress"))
        self.progress.epochs = [Epoch(*each) for each in self.progress.epochs]

    def _learning_rate(self) -> float:
        return self.model.settings.learning_rate * 0.5 ** self.progress.gains().count(False)


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise InputError(
            f"training has diverged. Start again with a lower {option('learning_rate')}."
        )
    return value

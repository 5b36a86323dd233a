"""A model as plain arrays and JSON, so that opening one runs no code from it."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from scfg_sampler.folders.nmt import NeuralFolder
from scfg_sampler.neural.devices import moved, seeded
from scfg_sampler.neural.model import NeuralModel
from scfg_sampler.neural.network import Network
from scfg_sampler.neural.settings import NeuralSettings
from scfg_sampler.neural.vocabulary import Vocabulary
from scfg_sampler.storage.archives import Arrays, get_json, open_arrays, save_arrays
from scfg_sampler.text.steps import TextSteps


def new_model(
    settings: NeuralSettings,
    steps: TextSteps,
    source: Vocabulary | None,
    target: Vocabulary,
) -> NeuralModel:
    """On the CPU, so that its first weights depend on the seed alone."""
    with seeded(torch.device("cpu"), settings.seed):
        network = Network(settings, None if source is None else len(source), len(target))
    return NeuralModel(settings, steps, source, target, network.eval())


def save_model(model: NeuralModel, path: Path, **more: Any) -> None:
    description = {
        "settings": asdict(model.settings),
        "steps": model.steps.to_record(),
        "source": model.source and asdict(model.source),
        "target": asdict(model.target),
    }
    weights = as_arrays("weights", model.network.state_dict())
    save_arrays(path, NeuralFolder.version, description=description, **weights, **more)


def open_model(path: Path, device: torch.device) -> NeuralModel:
    with open_arrays(path, NeuralFolder.version, NeuralFolder.remedy()) as arrays:
        model = model_from(arrays)
    moved(model.network, device)  # outside the block, where a failure is not the file's
    return model


def model_from(arrays: Arrays) -> NeuralModel:
    stored = get_json(arrays, "description")
    model = new_model(
        NeuralSettings(**stored["settings"]),
        TextSteps.from_record(stored["steps"]),
        stored["source"] and Vocabulary(**stored["source"]),
        Vocabulary(**stored["target"]),
    )
    load_weights(model.network, arrays, "weights")
    return model


def load_weights(network: nn.Module, arrays: Arrays, group: str) -> None:
    network.load_state_dict(as_tensors(group, arrays))


def as_arrays(group: str, tensors: dict[str, Tensor]) -> dict[str, Any]:
    return {f"{group}/{name}": each.cpu().numpy() for name, each in tensors.items()}


def as_tensors(group: str, arrays: Arrays) -> dict[str, Tensor]:
    names = [name for name in arrays if name.startswith(f"{group}/")]
    tensors = {name.removeprefix(f"{group}/"): torch.from_numpy(arrays[name]) for name in names}
    for name, each in tensors.items():
        if each.dtype != torch.float32 or not each.isfinite().all():
            raise ValueError(f"{group}/{name} does not hold finite 32-bit numbers")
    return tensors

"""Where a network runs, and the random draws there."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from scfg_sampler.base.errors import InputError, option


def choose_device(name: str) -> torch.device:
    """`auto` is the first GPU if there is one."""
    n_gpus = torch.cuda.device_count()
    if name == "auto":
        name = "cuda" if n_gpus else "cpu"
    if not re.fullmatch(r"cpu|cuda(:(0|[1-9][0-9]?))?", name):
        raise InputError(f"{option('device')} cannot be {name!r}: give auto, cpu, cuda or cuda:N")
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= n_gpus:
        raise InputError(
            f"{option('device', name)} is not here: PyTorch sees {n_gpus} GPUs. Give cpu."
        )
    return device


@contextmanager
def seeded(device: torch.device, seed: int) -> Iterator[None]:
    """Seeds the generator of a tensor's device for a while. The caller's draws are undisturbed."""
    is_gpu = device.type == "cuda"
    generator = torch.cuda.default_generators[device.index] if is_gpu else torch.default_generator
    before = generator.get_state()
    generator.manual_seed(seed)
    try:
        yield
    finally:
        generator.set_state(before)

"""Where a network runs."""

import re

import torch

from scfg_sampler.base.errors import InputError


def choose_device(name: str) -> torch.device:
    """`auto` is the first GPU if there is one."""
    n_gpus = torch.cuda.device_count()
    if name == "auto":
        name = "cuda" if n_gpus else "cpu"
    if not re.fullmatch(r"cpu|cuda(:(0|[1-9][0-9]?))?", name):
        raise InputError(f"--device cannot be {name!r}: give auto, cpu, cuda or cuda:N")
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= n_gpus:
        raise InputError(f"--device {name} is not here: PyTorch sees {n_gpus} GPUs. Give cpu.")
    return device

"""Where a network runs, and the random draws there."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import torch
from torch import nn

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.threads import n_threads

Module = TypeVar("Module", bound=nn.Module)


def choose_device(name: str, threads: int | None = None) -> torch.device:
    """`auto` is the first GPU if it can compute. `threads` is set for the whole process."""
    if threads is not None:
        torch.set_num_threads(n_threads(threads))
    n_gpus = torch.cuda.device_count()
    if name == "auto":
        name = "cuda" if n_gpus and _gpu_works() else "cpu"
    if not re.fullmatch(r"cpu|cuda(:(0|[1-9][0-9]?))?", name):
        raise InputError(f"{option('device')} cannot be {name!r}: give auto, cpu, cuda or cuda:N")
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= n_gpus:
        raise InputError(
            f"{option('device', name)} is not here: PyTorch sees {n_gpus} GPUs. Give cpu."
        )
    return device


def moved(network: Module, device: torch.device) -> Module:
    try:
        return network.to(device)
    except RuntimeError as error:
        raise device_error(device, error) from None


def device_error(device: torch.device, error: Exception) -> OSError:
    return OSError(
        f"the device {device} failed: {_first_line(error)} Free it, use a smaller model or batch, "
        f"or give {option('device', 'cpu')}."
    )


def _gpu_works() -> bool:
    """PyTorch also counts a GPU that is full, or that its build has no code for."""
    try:
        torch.ones(1, device="cuda").add(1).item()
    except (RuntimeError, AssertionError) as error:
        logging.getLogger(__name__).warning(f"The GPU cannot be used: {_first_line(error)}")
        return False
    return True


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".") + "."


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

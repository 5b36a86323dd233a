"""Where a network runs, and the random draws there."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import nn

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.base.threads import n_threads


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


def moved[Module: nn.Module](network: Module, device: torch.device) -> Module:
    try:
        return network.to(device)
    except RuntimeError as error:
        raise _device_error(device, error) from None


@contextmanager
def blaming(device: torch.device) -> Iterator[None]:
    """Reports a GPU's own failures as the device's, and lets every other error pass."""
    try:
        yield
    except RuntimeError as error:
        # cuBLAS and cuDNN take memory of their own, and their failures have no class.
        is_of_library = str(error).startswith(("CUDA error", "cuDNN error"))
        if is_of_library or isinstance(error, torch.OutOfMemoryError | torch.AcceleratorError):
            raise _device_error(device, error) from None
        raise


def _device_error(device: torch.device, error: Exception) -> OSError:
    return OSError(
        f"the device {device} failed: {_summary(error)} Free it, use a smaller model or batch, "
        f"or give {option('device', 'cpu')}."
    )


def _gpu_works() -> bool:
    """PyTorch also counts a GPU that is full, or that its build has no code for."""
    try:
        torch.ones(1, device="cuda").add(1).item()
    except (RuntimeError, AssertionError) as error:
        logging.getLogger(__name__).warning(f"The GPU cannot be used: {_summary(error)}")
        return False
    return True


def _summary(error: Exception) -> str:
    """The first line, less the paragraph on PyTorch's allocator that follows the free memory."""
    return re.split(r"\n|(?<= is free)\.", str(error))[0].rstrip(".") + "."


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

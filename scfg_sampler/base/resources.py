"""The cores and memory that this process may use, within a container's or a batch job's limits."""

import os
import resource
from collections.abc import Iterator
from contextlib import suppress
from math import ceil
from pathlib import Path

_PROC = Path("/proc/self")
_CGROUPS = Path("/sys/fs/cgroup")


def core_mask() -> set[int]:
    """The cores that this process may run on."""
    has_mask = hasattr(os, "sched_getaffinity")
    return os.sched_getaffinity(0) if has_mask else set(range(os.cpu_count() or 1))


def available_cores() -> int:
    """The fewest that the machine, the affinity mask, a cgroup's quota and Slurm allow."""
    limits = [len(core_mask()), _slurm_cores()]
    for group in _cgroups("cpu"):
        quota = _numbers(group / "cpu.max") or [
            *_numbers(group / "cpu.cfs_quota_us"),
            *_numbers(group / "cpu.cfs_period_us"),
        ]
        if len(quota) == 2 and min(quota) > 0:
            limits.append(ceil(quota[0] / quota[1]))
    return min(filter(None, limits))


def available_memory() -> int:
    """In bytes: the least of the machine's memory, a cgroup's limit, Slurm's and `ulimit`'s."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    limits += (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    for group in _cgroups("memory"):
        limits += _numbers(group / "memory.max") + _numbers(group / "memory.limit_in_bytes")
    # Slurm counts in mebibytes.
    limits.append(_variable("SLURM_MEM_PER_NODE") << 20)
    limits.append(_variable("SLURM_MEM_PER_CPU") * _variable("SLURM_CPUS_ON_NODE") << 20)
    return min(limit for limit in limits if limit > 0)


def _slurm_cores() -> int:
    return _variable("SLURM_CPUS_PER_TASK") or _variable("SLURM_CPUS_ON_NODE")


def _variable(name: str) -> int:
    """Its value in the environment, or 0 if that is no whole number."""
    text = os.environ.get(name, "")
    return int(text) if text.isdecimal() else 0


def _cgroups(controller: str) -> Iterator[Path]:
    """The folders of this process's cgroup and of its ancestors, whose limits all apply."""
    with suppress(OSError, ValueError):
        for line in (_PROC / "cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            # Version 2 has one tree and names no controller. Version 1 has a tree for each.
            if not controllers or controller in controllers.split(","):
                root = _CGROUPS / controller if controllers else _CGROUPS
                own = Path(name.lstrip("/"))
                yield from (root / group for group in (own, *own.parents))


def _numbers(path: Path) -> list[int]:
    """Those in the file. None if it is missing, or says "max" for no limit."""
    try:
        return [int(word) for word in path.read_text().split()]
    except OSError, ValueError:
        return []

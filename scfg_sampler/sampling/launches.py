"""Tells from the environment, without starting MPI, whether this process is one of a job's."""

import os
from typing import NamedTuple

# Each launcher's variable for a process's rank, and for the number of processes if it has one.
# An mpirun inherits the variables of the Slurm step that it is in, so the first match counts.
_LAUNCHERS = {
    "OMPI_COMM_WORLD_RANK": "OMPI_COMM_WORLD_SIZE",  # Open MPI
    "MV2_COMM_WORLD_RANK": "MV2_COMM_WORLD_SIZE",  # MVAPICH
    "PMI_ID": None,  # mpiexec -pmi-port
    "PMI_RANK": "PMI_SIZE",  # MPICH and its kin, and srun --mpi=pmi2
    "PMIX_RANK": None,
    "PALS_RANKID": None,
    "ALPS_APP_PE": None,
    # A batch script has a rank too, but only a step under srun has this number.
    "SLURM_PROCID": "SLURM_STEP_NUM_TASKS",
}
_SET_BY_SRUN = ("PMI_RANK", "SLURM_PROCID")


class Launch(NamedTuple):
    """What a launcher says of this process."""

    rank: int
    size: int | None
    """The number of processes, if the launcher tells it."""

    def __str__(self) -> str:
        of_all = f" of {self.size}" if self.size else ""
        return f"a launcher started this process as rank {self.rank}{of_all}"


def find_launch() -> Launch | None:
    """None if the process is to run by itself."""
    variables = dict(os.environ)
    if variables.get("SCFG_SERIAL", "0") not in ("", "0"):
        return None
    if variables.get("PMIX_NAMESPACE", "").startswith("slurm."):
        variables.pop("PMIX_RANK", None)  # srun's own variables have the size too
    in_step = "SLURM_STEP_NUM_TASKS" in variables
    if not in_step:
        variables.pop("SLURM_PROCID", None)
    name = next((rank for rank, size in _LAUNCHERS.items() if {rank, size} & set(variables)), None)
    if name is None:
        return None
    # MPICH's mpirun sets the same variables as srun, and MPI_LOCALNRANKS besides.
    by_srun = in_step and name in _SET_BY_SRUN and "MPI_LOCALNRANKS" not in variables
    if by_srun and _is_job_of_a_terminal():
        return None  # as in srun --pty bash, whose other tasks will never join this process
    size = variables.get(_LAUNCHERS[name] or "")
    return None if size == "1" else Launch(int(variables.get(name, 0)), int(size) if size else None)


def _is_job_of_a_terminal() -> bool:
    """Whether an interactive shell started this process.

    A task of srun has no terminal, or with --pty stays in the process group that leads its session.
    """
    try:
        os.close(os.open(os.ctermid(), os.O_RDONLY))
    except OSError:
        return False
    return os.getpgrp() != os.getsid(0)

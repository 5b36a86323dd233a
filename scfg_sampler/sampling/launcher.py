"""Joins the processes that mpirun or srun started."""

import os
import signal
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from scfg_sampler.base.errors import InputError
from scfg_sampler.sampling.ranks import Ranks

if TYPE_CHECKING:
    from scfg_sampler.sampling.mpi import MpiRanks

# Where Open MPI, MPICH and its kin, MVAPICH and srun put the number of processes and the rank.
# A Slurm batch script has SLURM_NTASKS too, but only a step under srun has SLURM_STEP_NUM_TASKS.
_VARIABLES = {
    "OMPI_COMM_WORLD_SIZE": "OMPI_COMM_WORLD_RANK",
    "PMI_SIZE": "PMI_RANK",
    "MV2_COMM_WORLD_SIZE": "MV2_COMM_WORLD_RANK",
    "SLURM_STEP_NUM_TASKS": "SLURM_PROCID",
}


@contextmanager
def launched_ranks() -> Iterator[Ranks]:
    """Runs the block on rank 0 only. The other ranks assist its runs, and exit when it ends.

    Without a launcher there is one rank, and no MPI library is needed.
    """
    name = next((name for name in _VARIABLES if name in os.environ), None)
    if name is None or int(os.environ[name]) == 1:
        yield Ranks()
        return
    try:
        ranks = _join(int(os.environ[name]))
    except InputError:
        if int(os.environ.get(_VARIABLES[name], 0)) == 0:
            raise
        # A launcher may end the job when one process fails, so the one that says why goes first.
        time.sleep(2)
        sys.exit(2)

    if ranks.rank:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # between runs, the root decides
        try:
            ranks.serve()
        except BaseException as error:
            print(f"error on rank {ranks.rank}: {error!r}", file=sys.stderr)
            _abort(ranks)
        sys.exit(0)
    try:
        yield ranks
    except BaseException:
        if ranks.is_mid_job:
            traceback.print_exc()
        raise
    finally:
        if ranks.is_mid_job:
            _abort(ranks)
        ranks.dismiss()


def _join(n_launched: int) -> "MpiRanks":
    try:
        from scfg_sampler.sampling.mpi import MPI, MpiRanks  # type: ignore[attr-defined]
    except (ImportError, RuntimeError) as error:
        raise InputError(
            f"{n_launched} processes were launched, but no MPI library can be loaded "
            f"({str(error).splitlines()[0]}). Load your cluster's MPI, or run pip install mpich."
        ) from None
    if MPI.COMM_WORLD.size != n_launched:
        raise InputError(
            f"{n_launched} processes were launched, but each believes that it is alone: the "
            f"launcher does not match the MPI library, {MPI.get_vendor()[0]}. Use that library's "
            "own mpirun, or srun with the right --mpi."
        )
    ranks = MpiRanks(MPI.COMM_WORLD)
    if any(arguments != sys.argv[1:] for arguments in ranks.all_gather(sys.argv[1:])):
        raise InputError(
            "the ranks were given different options, but they share one run. Give all the same, "
            "or launch each run by itself."
        )
    return ranks


def _abort(ranks: "MpiRanks") -> None:
    # The launcher needs a moment to pass the message on before the abort cuts its pipes.
    sys.stderr.flush()
    time.sleep(0.2)
    ranks.abort(1)

"""Joins the processes that mpirun or srun started."""

import signal
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from scfg_sampler.base.errors import InputError
from scfg_sampler.sampling.launches import Launch, find_launch
from scfg_sampler.sampling.ranks import Ranks

if TYPE_CHECKING:
    from scfg_sampler.sampling.mpi import MpiRanks

_SERIAL_ADVICE = "To run by itself, without MPI, put SCFG_SERIAL=1 before the command."


@contextmanager
def launched_ranks() -> Iterator[Ranks]:
    """Runs the block on rank 0 only. The other ranks assist its runs, and exit when it ends.

    Without a launcher there is one rank, and no MPI library is needed.
    """
    launch = find_launch()
    if launch is None:
        yield Ranks()
        return
    try:
        ranks = _join(launch)
    except InputError:
        if launch.rank == 0:
            raise
        # A launcher may end the job when one process fails, so the one that says why goes first.
        time.sleep(2)
        sys.exit(2)

    if ranks.rank:
        # Between runs, the root decides. SIGTERM is left alone: a launcher ends a job with it.
        for number in (signal.SIGINT, signal.SIGUSR1):
            signal.signal(number, signal.SIG_IGN)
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


def _join(launch: Launch) -> MpiRanks:
    try:
        from scfg_sampler.sampling.mpi import MPI, MpiRanks  # type: ignore[attr-defined]
    except (ImportError, RuntimeError) as error:
        raise InputError(
            f"{launch}, but no MPI library can be loaded ({str(error).splitlines()[0]}). "
            f"Load your cluster's MPI, or run pip install mpich. {_SERIAL_ADVICE}"
        ) from None
    if MPI.COMM_WORLD.size == 1:
        raise InputError(
            f"{launch}, but MPI finds it alone. If it is one of several, the launcher does not "
            f"match the MPI library, {MPI.get_vendor()[0]}: use that library's own mpirun, or "
            f"srun with the right --mpi. {_SERIAL_ADVICE}"
        )
    ranks = MpiRanks(MPI.COMM_WORLD)
    if any(arguments != sys.argv[1:] for arguments in ranks.all_gather(sys.argv[1:])):
        raise InputError(
            "the ranks were given different options, but they share one run. Give all the same, "
            "or launch each run by itself."
        )
    return ranks


def _abort(ranks: MpiRanks) -> None:
    # The launcher needs a moment to pass the message on before the abort cuts its pipes.
    sys.stderr.flush()
    time.sleep(0.2)
    ranks.abort(1)

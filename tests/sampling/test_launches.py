"""Which environments are those of a parallel job."""

import shlex
import sys

import pytest

from support.processes import run

STEP = "SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0"
PMI2 = "PMI_RANK=0 PMI_SIZE=4"
PMIX = "PMIX_RANK=0 PMIX_NAMESPACE=slurm.pmix.7.0"
PROGRAM = """
from scfg_sampler.sampling.launches import find_launch
print("found", (launch := find_launch()) and tuple(launch))
"""
ON_A_TERMINAL = [sys.executable, "-c", "import pty, sys; pty.spawn(sys.argv[1:])"]


def found(variables, *before):
    command = shlex.join(["env", *variables.split(), sys.executable, "-c", PROGRAM])
    # The last word keeps the shell from replacing itself with the command.
    done = run(*before, "-c", f"{command}; true", input="", start_new_session=True)
    return done.stdout.partition("found ")[2].strip()


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ("", None),
        ("SLURM_NTASKS=4 SLURM_PROCID=0", None),
        (STEP, (0, 4)),
        (f"{STEP} {PMIX}", (0, 4)),
        (f"SLURM_STEP_NUM_TASKS=1 SLURM_PROCID=0 {PMIX}", None),
        ("SLURM_STEP_NUM_TASKS=1 SLURM_PROCID=0 PMIX_RANK=2 PMIX_NAMESPACE=prte", (2, None)),
        (f"{STEP} PMI_ID=1", (1, None)),
        ("PMIX_RANK=0 OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=1", None),
        (f"{STEP} SCFG_SERIAL=1", None),
    ],
)
def test_the_innermost_launcher_counts(variables, expected):
    assert found(variables, "sh") == str(expected)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        (STEP, None),
        (f"{STEP} {PMI2}", None),
        (f"{STEP} {PMIX}", None),
        (f"{STEP} PMI_RANK=1 PMI_SIZE=2 MPI_LOCALNRANKS=2", (1, 2)),
        (f"{STEP} OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=2", (1, 2)),
    ],
)
def test_a_command_typed_in_a_steps_shell_is_serial_unless_under_mpirun(variables, expected):
    assert found(variables, *ON_A_TERMINAL, "bash", "--norc", "-i") == str(expected)


def test_a_script_that_srun_runs_on_a_terminal_is_a_rank():
    assert found(STEP, *ON_A_TERMINAL, "bash") == "(0, 4)"

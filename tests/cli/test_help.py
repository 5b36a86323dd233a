"""What keeps --help quick: it imports none of the libraries that are slow to load."""

import sys

from scfg_sampler.cli.main import COMMANDS

from support.processes import run

SLOW = {
    *("arviz_stats", "asyncio", "matplotlib", "mpi4py", "networkx", "nltk"),
    *("sacrebleu", "sacremoses", "scipy", "thot", "tqdm", "unittest", "xopen", "email"),
    *("sentencepiece", "torch"),
}
SCRIPT = """
import sys
from contextlib import suppress
from scfg_sampler.cli.main import COMMANDS, main

for command in COMMANDS:
    with suppress(SystemExit):
        main([command, "--help"])
print(*sys.modules, file=sys.stderr)
"""


def test_no_commands_help_imports_a_slow_library():
    done = run(sys.executable, "-c", SCRIPT, check=True)
    assert all(f"usage: scfg {command} " in done.stdout for command in COMMANDS)
    assert not SLOW & set(done.stderr.split())

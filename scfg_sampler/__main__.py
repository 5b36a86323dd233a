"""`python -m scfg_sampler` is `scfg`."""

import sys

from scfg_sampler.cli.main import main

sys.exit(main())

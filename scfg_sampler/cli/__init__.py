"""The commands. Each parses its options, calls the library and prints."""

import os

# No command needs more, and OpenBLAS's idle threads spin from the moment that NumPy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

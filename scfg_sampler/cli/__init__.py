"""The commands. Each parses its options, calls the library and prints."""

import atexit
import gc
import os

# No command needs more, and OpenBLAS's idle threads spin from the moment that NumPy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Imports make many objects and no garbage. Searching them for cycles, as they are made and again
# at exit, would take a tenth of a short command's time.
gc.set_threshold(100_000)
atexit.register(gc.freeze)

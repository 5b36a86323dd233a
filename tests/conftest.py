import os

# Each core has a test process already, and idle threads of PyTorch and BLAS would spin beside it.
os.environ.setdefault("OMP_NUM_THREADS", "1")

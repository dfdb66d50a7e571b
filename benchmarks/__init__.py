"""Measurements on the simulated hall. Run one with `python -m benchmarks.NAME`."""

import os

# One thread, as in the product. This must precede numpy's import.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

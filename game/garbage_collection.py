"""Keeps Python's cycle collector out of the way while a whole game is read."""

import contextlib
import gc
from collections.abc import Iterator


@contextlib.contextmanager
def uncollected() -> Iterator[None]:
    """Pauses the collector. A game is many small objects that all stay, and it took half the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            # This files them among the old objects, which the next few collections would do one by one.
            gc.freeze()
            gc.unfreeze()
            gc.enable()

"""Locks a data folder, so that only one server uses it."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from tabletop import InputError


@contextlib.contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Locks a folder until the block or the process ends. Raises `InputError` if it cannot."""
    lock = FileLock(folder / "running.lock", timeout=0, mode=0o600)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another Foretop is using {folder}. Use its page, stop it, or choose another folder with --data."
        ) from None
    except OSError as error:
        raise InputError(
            f"Cannot keep files in the data folder {folder}: {error.strerror}. "
            "Make it writable, or choose another with --data."
        ) from None
    try:
        yield
    finally:
        lock.release()

"""Saves a file so that a full disk or a power cut leaves the old one whole."""

import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from tabletop.errors import InputError

_locks: dict[str, AbstractContextManager[object]] = {}


def lock_for(path: Path) -> AbstractContextManager[object]:
    """Returns the file's re-entrant lock. A thread holds it from reading the file until it has saved it."""
    return _locks.setdefault(os.path.realpath(path), threading.RLock())


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """Yields an empty draft, which takes the place of `path` if the block succeeds. Raises `OSError`."""
    draft = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}.part")
    try:
        draft.unlink(missing_ok=True)  # a crash may have left one
        draft.touch(mode, exist_ok=False)
        yield draft
        _sync(draft, os.O_RDWR)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
    # Windows cannot open a folder, and has no need to.
    with suppress(OSError):
        _sync(path.parent, os.O_RDONLY)


def save(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Replaces a file's contents in one step. Raises `InputError` if the file cannot be written."""
    target = path.resolve()
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"{path} is a folder or a device. Name an ordinary file.")
        with replacing(target, mode) as draft:
            draft.write_bytes(data)
    except OSError as error:
        raise unwritable(path, error) from None


def unwritable(path: Path, error: OSError) -> InputError:
    """Returns the message for a file that the system would not write."""
    return InputError(
        f"{path} cannot be written ({error.strerror}). Check its folder, permissions and free space."
    )


def keep_previous(path: Path) -> None:
    """Copies a file that is about to be replaced: fleet.csv, say, to fleet.previous.csv."""
    try:
        data = path.read_bytes()
    except OSError:
        return
    save(path.with_suffix(f".previous{path.suffix}"), data)


def _sync(path: Path, flags: int) -> None:
    handle = os.open(path, flags)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)

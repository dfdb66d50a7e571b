"""Saves a file so that a full disk or a power cut leaves the old one whole."""

import glob
import itertools
import os
import re
import shutil
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tabletop.errors import InputError

KEPT_FREE_BYTES = 100 * 10**6
"""Pictures and backups leave this much of the disk for the log of the game in play."""

_DRAFT = re.compile(r"\..+\.(?P<process>[0-9]+)-[0-9]+\.part(-wal|-shm|-journal)?|\.(leaving|arriving)-.+")
_WINDOWS_TRIES, _BETWEEN_TRIES_S = 20, 0.05
_locks: dict[str, AbstractContextManager[object]] = {}


def lock_for(path: Path) -> AbstractContextManager[object]:
    """Returns the file's re-entrant lock. A thread holds it from reading the file until it has saved it."""
    return _locks.setdefault(os.path.realpath(path), threading.RLock())


def has_room(folder: Path, wanted_bytes: int) -> bool:
    try:
        return shutil.disk_usage(folder).free >= wanted_bytes
    except OSError:
        return False


@contextmanager
def drafting(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """Yields an empty, hidden file beside `path`, and removes it afterwards. Raises `OSError`."""
    draft = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}.part")
    remove_drafts(path.parent, f".*{glob.escape(path.name)}.*")
    try:
        draft.unlink(missing_ok=True)  # a crash may have left one
        draft.touch(mode, exist_ok=False)
        yield draft
    finally:
        # SQLite may have left its journals beside it.
        remove_drafts(path.parent, f"{glob.escape(draft.name)}*", all_stale=True)


def open_nameless(draft: Path) -> BinaryIO:
    """Opens a draft for reading, so that it can be removed while it is open. Windows must be told so."""
    flags = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_TEMPORARY", 0)
    return os.fdopen(os.open(draft, flags), "rb")


def remove_drafts(folder: Path, pattern: str, *, all_stale: bool = False) -> None:
    """Removes the drafts that crashed programs left. With `all_stale`, no other program uses the folder."""
    with suppress(OSError):
        for path in list(folder.glob(pattern)):
            if (found := _DRAFT.fullmatch(path.name)) and (all_stale or _has_ended(found["process"])):
                shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink(missing_ok=True)


def _has_ended(process: str | None) -> bool:
    try:
        # On Windows this would not ask after a process, but end it.
        if process and sys.platform != "win32":
            os.kill(int(process), 0)
    except (OSError, OverflowError) as error:
        return not isinstance(error, PermissionError)
    return False


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """Yields an empty draft, which takes the place of `path` if the block succeeds. Raises `OSError`."""
    with drafting(path, mode) as draft:
        yield draft
        put_in_place(draft, path)


def put_in_place(draft: Path, path: Path) -> None:
    """Gives a finished draft its name, so that a power cut leaves it whole. Raises `OSError`."""
    _sync(draft, os.O_RDWR)
    _rename_over(draft, path)
    # Windows cannot open a folder, and has no need to.
    with suppress(OSError):
        _sync(path.parent, os.O_RDONLY)


def _rename_over(draft: Path, path: Path) -> None:
    # Windows refuses while anything has either file open, as another thread or a virus scanner may briefly.
    for _ in range(_WINDOWS_TRIES if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            draft.replace(path)
            return
        threading.Event().wait(_BETWEEN_TRIES_S)
    draft.replace(path)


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


def with_utf8_names(paths: Iterable[Path]) -> Iterator[Path]:
    """Renames any file whose name is in Latin-1, which no page could show. One that cannot be is left out."""
    for path in list(paths):
        try:
            path.name.encode()
        except UnicodeEncodeError:
            renamed = path.with_name(os.fsencode(path.name).decode("latin-1"))
            with suppress(OSError):
                if not renamed.exists():
                    yield path.rename(renamed)
        else:
            yield path


def set_aside(path: Path) -> str:
    """Renames a damaged file so that a new one can take its place. Returns a sentence that says so."""
    names = (f"{path.name}.damaged{number or ''}" for number in itertools.count())
    aside = next(each for each in map(path.with_name, names) if not os.path.lexists(each))
    try:
        path.rename(aside)
    except OSError:
        return f"{path} is damaged, and is being ignored."
    return f"{path} is damaged, or comes from a newer Foretop. It has been set aside as {aside.name}."


def unwritable(path: Path, error: OSError) -> InputError:
    """Returns the message for a file that the system would not write."""
    return InputError(
        f"{path} cannot be written ({error.strerror}). Check its folder, permissions and free space."
    )


def _sync(path: Path, flags: int) -> None:
    handle = os.open(path, flags)
    try:
        os.fsync(handle)
        if sys.platform == "darwin":
            import fcntl

            # A Mac's fsync stops at the drive's cache. Some network drives know nothing stronger.
            with suppress(OSError):
                fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
    finally:
        os.close(handle)

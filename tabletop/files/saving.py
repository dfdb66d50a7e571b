"""Saving a file so that a full disk or a power cut leaves the old one whole."""

import os
from contextlib import suppress
from pathlib import Path

from tabletop.errors import InputError


def keep_previous(path: Path) -> None:
    """Before fleet.csv is replaced, say, this copies it to fleet.previous.csv."""
    try:
        data = path.read_bytes()
    except OSError:
        return
    save(path.with_suffix(f".previous{path.suffix}"), data)


def save(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Raises `InputError` if the file cannot be written."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"{path} is a folder or a device. Name an ordinary file.")
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise InputError(
            f"{path} cannot be written ({error.strerror}). Check its folder, permissions and free space."
        ) from None
    # Windows cannot open a folder, and has no need to.
    with suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)

"""Keeps a dated copy of each file that is replaced or deleted, in a folder called `earlier` beside it."""

import glob
import hashlib
from pathlib import Path

import numpy as np

from tabletop.files.saving import save, unwritable

FOLDER_NAME = "earlier"


def keep_version(path: Path) -> None:
    """Copies a file that is about to be replaced. Raises `InputError` if the copy cannot be saved."""
    try:
        data, saved_s = path.read_bytes(), path.stat().st_mtime
    except OSError:
        return
    add_version(path, data, saved_s, path.stat().st_mode & 0o777)


def add_version(path: Path, data: bytes, saved_s: float, mode: int = 0o666) -> bool:
    """Keeps data as an earlier version of a file, unless it is kept already. Says whether it was new."""
    folder, digest = path.parent / FOLDER_NAME, hashlib.sha256(data).hexdigest()[:12]
    if any(folder.glob(f"{glob.escape(path.stem)}.*.{digest}{path.suffix}")):
        return False
    date = str(np.datetime64(int(saved_s), "s")).replace(":", "")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from None
    save(folder / f"{path.stem}.{date}Z.{digest}{path.suffix}", data, mode | 0o600)
    return True


def versions_in(folder: Path, stem: str = "*") -> list[tuple[float, Path]]:
    """Returns the earlier versions of a folder's files, each with the time of its saving, newest first."""
    # Version 0.1.0 kept a single one, as in fleet.previous.csv.
    found = [(path.stat().st_mtime, path) for path in folder.glob(f"{stem}.previous.*")]
    for path in (folder / FOLDER_NAME).glob(f"{stem}.????-??-??T??????Z.*.*"):
        date = path.name.split(".")[-3]
        try:
            found.append((int(np.datetime64(f"{date[:13]}:{date[13:15]}:{date[15:17]}").astype(int)), path))
        except ValueError:
            found.append((path.stat().st_mtime, path))
    return sorted(found, key=lambda each: (each[0], each[1].stat().st_mtime_ns), reverse=True)

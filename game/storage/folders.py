"""Names, moves and removes the files of games, each with the files that belong beside it."""

import contextlib
import glob
import itertools
from collections.abc import Iterator
from pathlib import Path

from game.storage.connections import JOURNALS
from game.storage.errors import StorageError
from tabletop.files.saving import with_utf8_names

SUFFIX = ".foretop"
ORIGINAL = ".format1"
"""The ending that is added to the name of a converted game's original."""


def ids_in(folder: Path) -> list[str]:
    return [path.stem for path in with_utf8_names(folder.glob(f"[!.]*{SUFFIX}"))]


def unused_path(folder: Path, stem: str) -> Path:
    stems = (f"{stem}_{number}" if number > 1 else stem for number in itertools.count(1))
    return next(path for each in stems if not (path := folder / f"{each}{SUFFIX}").exists())


def move_game(path: Path, to: Path, *, with_original: bool = True) -> None:
    """Raises `OSError`, or `StorageError` if the name is taken."""
    if to.exists():
        raise StorageError(f"{to.parent} already has a game called {to.stem}. Delete that one first.")
    for part in (each for each in _parts(path) if with_original or ORIGINAL not in each.suffix):
        part.rename(to.with_name(to.name + part.name.removeprefix(path.name)))


def remove_game(path: Path) -> None:
    for part in _parts(path):
        part.unlink()


@contextlib.contextmanager
def storing(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"{place} cannot be written ({error.strerror}). Check permissions and free space."
        ) from error


def _parts(path: Path) -> list[Path]:
    patterns = (glob.escape(path.name) + ending for ending in (*JOURNALS, f"{ORIGINAL}*", ""))
    return [part for pattern in patterns for part in path.parent.glob(pattern)]

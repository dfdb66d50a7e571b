"""Defines the errors of a game's file, each with the sentence that says what to do."""

from pathlib import Path

from tabletop import InputError


class StorageError(InputError):
    """The disk would not take an entry. The game is as it was before."""


class FileChangedError(StorageError):
    """Another program has replaced, removed or added to the file of a game that is open."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} has been replaced or changed by another program, such as a copy or a second Foretop, so "
            "nothing more is saved in it. Resume the game from the list, to go on from what it holds now."
        )


class DamagedError(InputError):
    """A game's file cannot be read as it was written. Salvage may save most of it."""

    def __init__(self, path: Path, message: str) -> None:
        super().__init__(message)
        self.path = path


def damaged(path: Path, how: str) -> DamagedError:
    return DamagedError(
        path,
        f"{path} is damaged: {how}. It has been left as it is. "
        "Salvage it from the list of games, or with foretop salvage.",
    )


def unreadable(path: Path, error: Exception) -> InputError:
    locked_out = ("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_FULL", "SQLITE_IOERR_SHM")
    if getattr(error, "sqlite_errorname", "").startswith(locked_out):
        return InputError(
            f"{path} cannot be opened ({error}). "
            "Check its permissions, the free space and what else is using it."
        )
    return damaged(path, "SQLite cannot read it")


def unwritable(path: Path, error: Exception) -> InputError:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return StorageError(f"Nothing was changed. {damaged(path, 'SQLite cannot add to it')}")
    if name.startswith("SQLITE_BUSY"):
        return StorageError(
            f"Another program has locked {path}, so nothing was changed. Close it, then try again."
        )
    reason = error.strerror if isinstance(error, OSError) else error
    return StorageError(
        f"{path} cannot be written ({reason}), so nothing was changed. "
        "Check its folder, the permissions and the free space, then try again."
    )

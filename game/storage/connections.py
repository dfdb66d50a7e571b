"""Opens SQLite connections to a game's file, once it is known to be a game."""

import contextlib
import os
import sqlite3
from pathlib import Path

from game.storage.errors import DamagedError, damaged, unreadable
from game.storage.tables import APPLICATION_ID, SCHEMAS, VERSION
from tabletop import InputError

JOURNALS = ("-wal", "-shm", "-journal")
"""The endings of the files that SQLite keeps beside an open game. After a crash they are part of it."""


def beside(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)


def connect(path: Path | None, options: str = "mode=rw") -> sqlite3.Connection:
    """Connects to a file or, with None, to a nameless one that vanishes when it is closed."""
    name = f"{path.resolve().as_uri()}?{options}" if path else ""
    connection = sqlite3.connect(name, uri=True, isolation_level=None, check_same_thread=False)
    # Without the last, a Mac says that a write is done while it is still in the drive's cache.
    for setting in ("trusted_schema = OFF", "fullfsync = ON"):
        connection.execute(f"PRAGMA {setting}")
    return connection


def connect_to_read(path: Path) -> sqlite3.Connection:
    # Only a connection that may write can recover from a crash, or remove the journals when it closes.
    if os.access(path, os.W_OK) and os.access(path.parent, os.W_OK):
        connection = connect(path)
        connection.execute("PRAGMA query_only = ON")
        return connection
    return connect(
        path, "mode=ro" if any(beside(path, each).exists() for each in JOURNALS) else "immutable=1"
    )


def format_of(path: Path) -> int:
    """Returns a game's format. Raises `InputError`, having changed nothing, if it cannot be read."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder or a device. Name a game's file.")
    if not os.access(path, os.R_OK):
        reason = "Permission denied" if path.exists() else "No such file or directory"
        raise InputError(f"{path} cannot be read ({reason}). Check its name and permissions.")
    application_id, version = _header(path)
    if application_id != APPLICATION_ID:
        raise DamagedError(
            path,
            f"{path} is not a Foretop game. Choose a file that Foretop saved or, if it was one, salvage it.",
        )
    if VERSION < version < 100:
        raise InputError(f"{path} comes from a newer Foretop (format {version}). Upgrade Foretop to open it.")
    if version not in SCHEMAS:
        raise damaged(path, "it has no version")
    try:
        with contextlib.closing(connect_to_read(path)) as connection:
            schema = {row[0] for row in connection.execute("SELECT sql FROM sqlite_master")}
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise unreadable(path, error) from error
    # A file from elsewhere may hold views or triggers of its own, which must never run.
    if schema - {None, *SCHEMAS[version]}:
        raise damaged(path, "it holds more than a game")
    if not schema.issuperset(SCHEMAS[version]):
        raise damaged(path, "one of its tables is missing")
    return version


def _header(path: Path) -> tuple[int, int]:
    """An immutable connection repairs nobody's file. Unlike `open`, it drops no lock when it is closed."""
    try:
        with contextlib.closing(connect(path, "immutable=1")) as connection:
            # This excuses a file that is shorter than its header says, as it is while it is being written.
            connection.execute("PRAGMA writable_schema = ON")
            (application_id,) = connection.execute("PRAGMA application_id").fetchone()
            (version,) = connection.execute("PRAGMA user_version").fetchone()
    except sqlite3.Error as error:
        if error.sqlite_errorname == "SQLITE_NOTADB":
            return 0, 0
        raise unreadable(path, error) from error
    return application_id, version

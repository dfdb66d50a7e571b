"""Reads and writes a game's SQLite file: its setup, an append-only log, and pictures."""

import contextlib
import os
import sqlite3
import struct
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Self

from tabletop import InputError
from tabletop.files.saving import replacing

APPLICATION_ID = int.from_bytes(b"FTop")
VERSION = 1

_SQLITE = b"SQLite format 3\0"
_SCHEMA = (
    "CREATE TABLE setup (body TEXT NOT NULL, crc INTEGER NOT NULL)",
    "CREATE TABLE entries (number INTEGER PRIMARY KEY, kind TEXT NOT NULL, body TEXT NOT NULL, crc INTEGER)",
    "CREATE INDEX entries_by_kind ON entries (kind)",
    "CREATE TABLE pictures (entry INTEGER PRIMARY KEY REFERENCES entries, jpeg BLOB NOT NULL)",
    *(
        f"CREATE TRIGGER no_{verb}_in_{table} BEFORE {verb} ON {table} "
        "BEGIN SELECT RAISE(ABORT, 'A game can only be added to.'); END"
        for table in ("setup", "entries", "pictures")
        for verb in ("update", "delete")
    ),
)


class StorageError(InputError):
    """The disk would not take an entry. The game is as it was before."""


class GameFile:
    """One open game file. The caller keeps its threads from using it at once."""

    def __init__(self, path: Path, connection: sqlite3.Connection, *, writable: bool) -> None:
        self.path, self._connection, self._writable = path, connection, writable

    @classmethod
    def create(cls, path: Path, setup: str) -> Self:
        """Makes a file, which appears whole or not at all. Raises `InputError` if it exists, or cannot."""
        if os.path.lexists(path):
            raise InputError(f"{path} already exists. Choose another name, or move that file away.")
        try:
            with replacing(path, 0o600) as draft, contextlib.closing(_connect(draft, "rw")) as connection:
                connection.execute("BEGIN")
                connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                connection.execute(f"PRAGMA user_version = {VERSION}")
                for statement in _SCHEMA:
                    connection.execute(statement)
                connection.execute("INSERT INTO setup VALUES (?, ?)", (setup, _crc(0, setup)))
                connection.execute("COMMIT")
        except (OSError, sqlite3.Error) as error:
            raise _unwritable(path, error) from error
        return cls.open(path)

    @classmethod
    def open(cls, path: Path, *, writable: bool = True) -> Self:
        """Opens a file. Raises `InputError`, having changed nothing, for a damaged, foreign or newer one."""
        _check_header(path)
        # After a crash SQLite must roll back the unfinished entry, which a read-only connection cannot do.
        journal = path.with_name(path.name + "-journal")
        mode = "rw" if writable or (journal.is_file() and journal.stat().st_size) else "ro"
        try:
            connection = _connect(path, mode)
        except sqlite3.Error as error:
            raise _unreadable(path, error) from error
        game_file = cls(path, connection, writable=writable)
        try:
            with game_file._reading():
                connection.execute("PRAGMA trusted_schema = OFF")
                # A file from elsewhere may hold views or triggers of its own, which must never run.
                if {row[0] for row in connection.execute("SELECT sql FROM sqlite_master")} - {None, *_SCHEMA}:
                    raise damaged(path, "it holds more than a game")
                if writable:
                    # In this mode, unlike the default, FULL also syncs the step that commits.
                    connection.execute("PRAGMA journal_mode = TRUNCATE")
        except InputError:
            connection.close()
            raise
        return game_file

    def close(self) -> None:
        if self._writable:
            with contextlib.suppress(sqlite3.Error):
                self._connection.execute("PRAGMA journal_mode = DELETE")  # removes the empty journal
        self._writable = False
        self._connection.close()

    def setup(self) -> str:
        with self._reading():
            rows = self._connection.execute("SELECT body, crc FROM setup").fetchall()
        if len(rows) != 1 or not _is_whole(0, *rows[0]):
            raise damaged(self.path, "its setup has been altered")
        return str(rows[0][0])

    def entries(self) -> list[str]:
        """Returns every entry's body, from number 1, after checking the whole file."""
        with self._reading():
            if self._connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise damaged(self.path, "its pages do not fit together")
            rows = self._connection.execute("SELECT number, body, crc FROM entries ORDER BY 1").fetchall()
        for expected, (number, body, crc) in enumerate(rows, 1):
            if number != expected or not _is_whole(number, body, crc):
                raise damaged(self.path, f"entry {expected} is missing or has been altered")
        return [row[1] for row in rows]

    def last_entry(self, kind: str | None = None) -> str | None:
        where, values = ("WHERE kind = ?", [kind]) if kind else ("", [])
        query = f"SELECT number, body, crc FROM entries {where} ORDER BY number DESC LIMIT 1"
        with self._reading():
            row = self._connection.execute(query, values).fetchone()
        if row and not _is_whole(*row):
            raise damaged(self.path, f"entry {row[0]} has been altered")
        return str(row[1]) if row else None

    def pictured(self) -> frozenset[int]:
        """Returns the numbers of the entries that have a picture."""
        with self._reading():
            return frozenset(row[0] for row in self._connection.execute("SELECT entry FROM pictures"))

    def picture(self, number: int) -> bytes | None:
        with self._reading():
            row = self._connection.execute("SELECT jpeg FROM pictures WHERE entry = ?", (number,)).fetchone()
        return bytes(row[0]) if row else None

    def copy_to(self, path: Path) -> None:
        try:
            with contextlib.closing(_connect(path, "rwc")) as copy:
                self._connection.backup(copy)
        except sqlite3.Error as error:
            raise _unwritable(path, error) from error

    def append(
        self, first_number: int, entries: Sequence[tuple[str, str]], pictures: Mapping[int, bytes]
    ) -> None:
        """Saves (kind, body) entries, and pictures by entry. It saves all, or raises `StorageError`."""
        if not self._writable:
            raise StorageError(f"{self.path} is closed, or open only for reading. Resume it first.")
        rows = [
            (number, *entry, _crc(number, entry[1])) for number, entry in enumerate(entries, first_number)
        ]
        try:
            self._connection.execute("BEGIN IMMEDIATE")
            self._connection.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", rows)
            self._connection.executemany("INSERT OR IGNORE INTO pictures VALUES (?, ?)", pictures.items())
            self._connection.execute("COMMIT")
        except sqlite3.IntegrityError as error:
            raise StorageError(
                f"Another program has added to {self.path}, perhaps a second Foretop. "
                "Stop that one, then resume the game here."
            ) from error
        except sqlite3.Error as error:
            raise _unwritable(self.path, error) from error
        finally:
            with contextlib.suppress(sqlite3.Error):
                self._connection.rollback()

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise _unreadable(self.path, error) from error


def damaged(path: Path, how: str) -> InputError:
    return InputError(
        f"{path} is damaged: {how}. It has been left as it is. Use a copy of it, if you have one."
    )


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        f"{path.resolve().as_uri()}?mode={mode}", uri=True, isolation_level=None, check_same_thread=False
    )
    try:
        connection.execute("PRAGMA synchronous = FULL")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _check_header(path: Path) -> None:
    """Done by hand, so that SQLite never opens, and so never repairs or converts, somebody else's file."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is a folder or a device. Name a game's file.")
        with path.open("rb") as file:
            header = file.read(100)
    except OSError as error:
        raise InputError(
            f"{path} cannot be read ({error.strerror}). Check its name and permissions."
        ) from None
    version, application_id = struct.unpack(">i4xi", header.ljust(100)[60:72])
    if not header.startswith(_SQLITE) or application_id != APPLICATION_ID:
        raise InputError(f"{path} is not a Foretop game. Choose a file that Foretop saved.")
    if version > VERSION:
        raise InputError(f"{path} comes from a newer Foretop (format {version}). Upgrade Foretop to open it.")
    if version < 1:
        raise damaged(path, "it has no version")


def _crc(number: int, body: str) -> int:
    """SQLite checks its own structure, but would not notice a changed digit."""
    return zlib.crc32(body.encode(), number)


def _is_whole(number: int, body: object, crc: object) -> bool:
    return isinstance(body, str) and _crc(number, body) == crc


def _unreadable(path: Path, error: Exception) -> InputError:
    if getattr(error, "sqlite_errorname", "").startswith(
        ("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_READONLY")
    ):
        return InputError(
            f"{path} cannot be opened ({error}). Check its permissions, and what else is using it."
        )
    return damaged(path, "SQLite cannot read it")


def _unwritable(path: Path, error: Exception) -> StorageError:
    reason = error.strerror if isinstance(error, OSError) else error
    return StorageError(
        f"{path} cannot be written ({reason}), so nothing was changed. "
        "Check its folder, the permissions and the free space, then try again."
    )

"""Adds rows to a game's file, and builds a new file so that it appears whole or not at all."""

import contextlib
import sqlite3
import weakref
from collections.abc import Iterable, Iterator
from pathlib import Path

from game.entries import Entry, Header, Opening
from game.storage.connections import connect
from game.storage.errors import unwritable
from game.storage.log_reader import LogReader
from game.storage.tables import APPLICATION_ID, SCHEMAS, VERSION, Key, StepRow, checksum, entry_keys
from tabletop.files.saving import replacing


class LogWriter(LogReader):
    """Adds rows in a transaction, and reads them back before they are saved. Raises `StorageError`."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        super().__init__(path, connection)
        self.connection = connection

    def append(
        self, number: int, entry: Entry, rows: Iterable[StepRow], keys: Iterable[tuple[str, int]]
    ) -> None:
        """Adds an entry, the steps that it writes, and those steps' keys."""
        body = entry.model_dump_json()
        with self._writing():
            values = number, entry.deed.kind, body, checksum(number, body)
            self.connection.execute("INSERT INTO entries VALUES (?, ?, ?, ?)", values)
            self.connection.executemany(
                "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?)", [(*row, row.crc) for row in rows]
            )
            self._add_keys([*keys, *((key, number) for key in entry_keys(entry))])

    def add_picture(self, entry: int, jpeg: bytes) -> None:
        """Adds a picture to an entry, unless it has one."""
        with self._writing():
            values = entry, jpeg, checksum(entry, jpeg)
            self.connection.execute("INSERT OR IGNORE INTO pictures VALUES (?, ?, ?)", values)
            self._add_keys([(Key.PICTURE, entry)])

    def commit(self) -> None:
        with self._writing():
            self.connection.execute("COMMIT")

    def rollback(self) -> None:
        with contextlib.suppress(sqlite3.Error):
            self.connection.rollback()

    def start(self, header: Header, opening: Opening) -> None:
        """Makes the tables of an empty file. Nothing can be salvaged without the setup, so it has a spare."""
        with self._writing():
            self.connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            self.connection.execute(f"PRAGMA user_version = {VERSION}")
            for statement in SCHEMAS[VERSION]:
                self.connection.execute(statement)
            bodies = header.model_dump_json(), opening.model_dump_json()
            for table, body in zip(("setup", "opening", "spares", "spares"), bodies * 2, strict=True):
                self.connection.execute(f"INSERT INTO {table} VALUES (?, ?)", (body, checksum(0, body)))

    def _add_keys(self, keys: Iterable[tuple[str, int]]) -> None:
        rows = [(key, entry, checksum(entry, key)) for key, entry in keys]
        self.connection.executemany("INSERT OR IGNORE INTO keys VALUES (?, ?, ?)", rows)

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            if not self.connection.in_transaction:
                self.connection.execute("BEGIN IMMEDIATE")
            yield
        except sqlite3.Error as error:
            raise unwritable(self.path, error) from error


@contextlib.contextmanager
def building(path: Path) -> Iterator[LogWriter]:
    """Yields an empty file, which takes the place of `path` if the block succeeds."""
    try:
        with replacing(path, 0o600) as draft, contextlib.closing(connect(draft)) as connection:
            # A draft that fails is thrown away, and one that succeeds is synced as a whole.
            connection.execute("PRAGMA journal_mode = MEMORY")
            connection.execute("PRAGMA synchronous = OFF")
            writer = LogWriter(path, connection)
            yield writer
            writer.commit()
    except (OSError, sqlite3.Error) as error:
        raise unwritable(path, error) from error


def temporary(path: Path) -> LogWriter:
    """Returns an empty, nameless file that stands for `path`, and lasts for as long as anything reads it."""
    writer = LogWriter(path, connect(None))
    weakref.finalize(writer, writer.connection.close)
    return writer

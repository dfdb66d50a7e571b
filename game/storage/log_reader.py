"""Reads a game's file a few rows at a time, and checks each row as it does."""

import contextlib
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ValidationError

from game.entries import Entry, Header, Opening, Settings, SettingsChange
from game.json_patch import JsonObject
from game.storage.connections import connect_to_read, format_of
from game.storage.errors import DamagedError, damaged, unreadable
from game.storage.tables import CHECKPOINT_EVERY, StepRow, is_whole

ModelT = TypeVar("ModelT", bound=BaseModel)
_PAGE = 100
_STEP = "number, revision, checkpoint, body, patch, crc"
_SENSELESS = "its log makes no sense to this version of Foretop"

# Each view reads the latest entries again.
_entry_from = lru_cache(maxsize=64)(Entry.model_validate_json)


class LogReader:
    """Reads one game for any thread, and raises `DamagedError` only for the rows that are damaged.

    With no connection, as once it is closed, it opens the file for each query.
    """

    def __init__(self, path: Path, connection: sqlite3.Connection | None = None) -> None:
        self.path, self._connection = path, connection
        self.lock = threading.Lock()

    @classmethod
    def open(cls, path: Path) -> Self:
        try:
            return cls(path, connect_to_read(path))
        except sqlite3.Error as error:
            raise unreadable(path, error) from error

    def close(self) -> None:
        with self.lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def header(self) -> Header:
        return self._only_row("setup", Header)

    def opening(self) -> Opening:
        return self._only_row("opening", Opening)

    def count(self) -> int:
        return int(self._query("SELECT max(number) FROM entries")[0][0] or 0)

    def latest(self, kind: str) -> int:
        """Returns the number of the last entry of a kind, or 0."""
        return int(self._query("SELECT max(number) FROM entries WHERE kind = ?", kind)[0][0] or 0)

    def last_played(self) -> int:
        """Returns the number of the last entry that is play, and not the upkeep of the game, or 0."""
        query = "SELECT max(number) FROM entries WHERE kind NOT IN ('settings', 'salvage', 'lost')"
        return int(self._query(query)[0][0] or 0)

    def settings(self, header: Header) -> Settings:
        number = self.latest("settings")
        changed = self.entry(number).deed if number else None
        return changed.settings if isinstance(changed, SettingsChange) else header.settings

    def entry(self, number: int) -> Entry:
        return next(self.entries(number, number))

    def entries(self, first: int, last: int) -> Iterator[Entry]:
        for body in self._bodies(first, last):
            try:
                yield _entry_from(body)
            except ValidationError as error:
                raise damaged(self.path, _SENSELESS) from error

    def step_rows(self, first: int, last: int, as_at: int) -> Iterator[StepRow]:
        """Yields the rows that were in force for some entries when entry `as_at` was the last."""
        query = (
            f"SELECT {_STEP}, max(revision) FROM steps INDEXED BY steps_by_number "
            "WHERE number BETWEEN ? AND ? AND revision <= ? GROUP BY number ORDER BY number"
        )
        for number, values in self._numbered(query, first, last, as_at):
            yield self._step_row(number, values[:-1])

    def rows_written_by(self, revision: int) -> Iterator[StepRow]:
        for values in self._query(f"SELECT {_STEP} FROM steps WHERE revision = ? ORDER BY number", revision):
            yield self._step_row(revision, values)

    def revised_since(self, entry: int, as_at: int) -> list[int]:
        """Returns the entries up to one whose steps a later entry, up to `as_at`, has written again."""
        query = (
            "SELECT number FROM steps INDEXED BY steps_by_revision "
            "WHERE revision BETWEEN ? AND ? AND number <= ?"
        )
        return sorted({row[0] for row in self._query(query, entry + 1, as_at, entry)})

    def tree(self, opening: JsonObject, number: int, as_at: int) -> JsonObject:
        """Returns the JSON of the position after an entry."""
        rows: list[StepRow] = []
        for earlier in range(number, max(number - CHECKPOINT_EVERY, 0), -1):
            rows.append(next(self.step_rows(earlier, earlier, as_at)))
            if rows[-1].checkpoint:
                break
        tree = opening
        for row in reversed(rows):
            tree = self.tree_after(row, opening, tree)
        return tree

    def tree_after(self, row: StepRow, opening: JsonObject, before: JsonObject) -> JsonObject:
        try:
            return row.tree_after(opening, before)
        except (LookupError, TypeError, ValueError, AttributeError, zlib.error) as error:
            raise damaged(self.path, _SENSELESS) from error

    def find(self, key: str, last: int) -> Iterator[int]:
        """Yields the entries up to `last` that are listed under a `Key`, newest first."""
        query = "SELECT entry FROM keys WHERE key = ? AND entry BETWEEN 1 AND ? ORDER BY entry DESC LIMIT ?"
        while True:
            rows = self._query(query, key, last, _PAGE)
            yield from (row[0] for row in rows)
            if len(rows) < _PAGE:
                return
            last = rows[-1][0] - 1

    def has(self, key: str, entry: int) -> bool:
        return bool(self._query("SELECT 1 FROM keys WHERE key = ? AND entry = ?", key, entry))

    def picture(self, number: int) -> bytes | None:
        """Returns an entry's picture, or None if it has none or that is damaged."""
        with contextlib.suppress(DamagedError):
            for jpeg, crc in self._query("SELECT jpeg, crc FROM pictures WHERE entry = ?", number):
                return jpeg if isinstance(jpeg, bytes) and is_whole(number, jpeg, crc) else None
        return None

    def can_reach_pictures(self) -> bool:
        """Says whether the pages that lead to the pictures are sound. If not, salvage may find more."""
        try:
            self._query("SELECT sum(entry) FROM pictures")
        except DamagedError:
            return False
        return True

    def check(self, version: int) -> None:
        """Reads all but the pictures, and raises `DamagedError` if any of it is damaged."""
        self.header()
        count = self.count()
        for _ in self._bodies(1, count):
            pass
        if version > 1:
            self.opening()
            for _ in self.step_rows(1, count, count):
                pass
            if not all(is_whole(*row) for row in self._query("SELECT entry, key, crc FROM keys")):
                raise damaged(self.path, "its index has been altered")
        for table in ("entries", "steps", "keys") if version > 1 else ("entries",):
            if self._query(f"PRAGMA integrity_check({table})") != [("ok",)]:
                raise damaged(self.path, "its pages do not fit together")

    def _bodies(self, first: int, last: int) -> Iterator[str]:
        query = "SELECT number, body, crc FROM entries WHERE number BETWEEN ? AND ? ORDER BY number"
        for number, values in self._numbered(query, first, last):
            if not is_whole(*values):
                raise self._altered(number)
            yield values[1]

    def _numbered(self, query: str, first: int, last: int, *more: int) -> Iterator[tuple[int, Any]]:
        for start in range(first, last + 1, _PAGE):
            end = min(start + _PAGE - 1, last)
            found = {values[0]: values for values in self._query(query, start, end, *more)}
            for number in range(start, end + 1):
                if number not in found:
                    raise self._altered(number)
                yield number, found[number]

    def _step_row(self, number: int, values: tuple[object, ...]) -> StepRow:
        if (row := StepRow.checked(values)) is None:
            raise self._altered(number)
        return row

    def _altered(self, number: int) -> DamagedError:
        return damaged(self.path, f"entry {number} is missing or has been altered")

    def _only_row(self, table: str, model: type[ModelT]) -> ModelT:
        rows = self._query(f"SELECT body, crc FROM {table}")
        if len(rows) != 1 or not is_whole(0, *rows[0]):
            raise damaged(self.path, "its setup has been altered")
        try:
            return model.model_validate_json(rows[0][0])
        except ValidationError as error:
            raise damaged(self.path, _SENSELESS) from error

    def _query(self, query: str, *values: object) -> list[Any]:
        try:
            with self.lock:
                if self._connection:
                    return self._connection.execute(query, values).fetchall()
            with contextlib.closing(connect_to_read(self.path)) as connection:
                return connection.execute(query, values).fetchall()
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise unreadable(self.path, error) from error


def check_game(path: Path) -> Header:
    """Reads all but a game's pictures, and returns its header. Raises `InputError` unless it is sound."""
    version = format_of(path)
    with contextlib.closing(LogReader.open(path)) as log:
        log.check(version)
        return log.header()

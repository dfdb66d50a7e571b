"""Gathers the rows of a damaged game's file that still match their checksums."""

import contextlib
import shutil
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, Self

from pydantic import ValidationError

from game.entries import Entry, Header, Opening
from game.storage.connections import beside, connect
from game.storage.page_scan import PAGE_BYTES, rows_in
from game.storage.tables import Key, StepRow, is_whole
from tabletop.files.saving import drafting


@dataclass
class Remains:
    """What is left of one game, but for its pictures."""

    header: Header | None = None
    opening: Opening | None = None
    entries: dict[int, Entry] = field(default_factory=dict)
    rows: dict[tuple[int, int], StepRow] = field(default_factory=dict)
    """The steps, by number and revision."""
    listed: set[int] = field(default_factory=set)
    """The entries that an index names, whether or not they survive."""
    pictured: set[int] = field(default_factory=set)
    """The entries that are known to have had a picture."""
    is_cut_short: bool = False

    @classmethod
    def of(cls, file: BinaryIO) -> Self:
        found = cls()
        for row_id, values in rows_in(file):
            with contextlib.suppress(ValidationError):
                found._take(row_id, values)
        file.seek(28)
        found.is_cut_short = int.from_bytes(file.read(4)) * PAGE_BYTES > file.seek(0, 2)
        return found

    @property
    def count(self) -> int:
        """The number of entries that the game is known to have had."""
        count = max([0, *self.entries, *(revision for _, revision in self.rows)])
        # An index has no checksums, so one wild number in it is not believed.
        while count + 1 in self.listed:
            count += 1
        return count

    def is_of_one_game_with(self, other: Self) -> bool:
        shared = self.entries.keys() & other.entries.keys()
        alike = self.header == other.header if self.header else bool(shared) or not self.entries
        return alike and all(self.entries[number] == other.entries[number] for number in shared)

    def fill_from(self, other: Self) -> None:
        self.header, self.opening = self.header or other.header, self.opening or other.opening
        self.entries, self.rows = other.entries | self.entries, other.rows | self.rows

    def _take(self, row_id: int | None, values: tuple[object, ...]) -> None:
        match row_id, values:
            case None, (str(key), int(number), *_):
                (self.pictured if key == Key.PICTURE else self.listed).add(number)
            case int(), (str(body), crc) if is_whole(0, body, crc):
                if body.startswith('{"setup"'):
                    self.header = Header.model_validate_json(body)
                else:
                    self.opening = Opening.model_validate_json(body)
            case int(number), (None, _, str(body), crc) if is_whole(number, body, crc):
                self.entries[number] = Entry.model_validate_json(body)
            case int(), _ if row := StepRow.checked(values):
                self.rows[row.number, row.revision] = row


def pictures_in(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Yields the pictures that are whole, by entry. Those of format 1 have no checksum, and all pass."""
    for row in rows_in(file):
        match row:
            case int(number), (None, bytes(jpeg), *crc) if not crc or is_whole(number, jpeg, crc[0]):
                yield number, jpeg


@contextlib.contextmanager
def opened_with_journal(path: Path, near: Path) -> Iterator[BinaryIO]:
    """Opens a file as bytes or, after a crash, a copy `near` another, with its journal applied."""
    endings = [each for each in ("-wal", "-journal") if beside(path, each).is_file()]
    with contextlib.ExitStack() as stack:
        if any(beside(path, each).stat().st_size for each in endings):
            copy = stack.enter_context(drafting(near.with_name(f"{near.name}.{path.parent.name}"), 0o600))
            for ending in ("", *endings):
                shutil.copyfile(beside(path, ending), beside(copy, ending))
            with contextlib.suppress(sqlite3.Error), contextlib.closing(connect(copy)) as connection:
                connection.execute("PRAGMA journal_mode = DELETE")
            path = copy
        yield stack.enter_context(path.open("rb", buffering=0))

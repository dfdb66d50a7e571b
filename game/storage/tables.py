"""Defines the tables of a game's file, and the checksums and keys of their rows."""

import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, Self

from pydantic_core import from_json, to_json

from game.entries import Act, Author, Entry, ResolvedEntry
from game.json_patch import JsonObject, patch_between, patched
from game.position import SavedPosition

_MOST_ROW_BYTES = 32_000_000
APPLICATION_ID = int.from_bytes(b"FTop")
VERSION = 2
CHECKPOINT_EVERY = 100
"""A long turn has further checkpoints, so that no position is more than this many patches from one."""


def _only_added_to(*tables: str) -> Iterator[str]:
    for table in tables:
        for verb in ("update", "delete"):
            yield (
                f"CREATE TRIGGER no_{verb}_in_{table} BEFORE {verb} ON {table} "
                "BEGIN SELECT RAISE(ABORT, 'A game can only be added to.'); END"
            )


_LOG = (
    "CREATE TABLE setup (body TEXT NOT NULL, crc INTEGER NOT NULL)",
    "CREATE TABLE entries (number INTEGER PRIMARY KEY, kind TEXT NOT NULL, body TEXT NOT NULL, crc INTEGER)",
    "CREATE INDEX entries_by_kind ON entries (kind)",
)
SCHEMAS = {
    1: (
        *_LOG,
        "CREATE TABLE pictures (entry INTEGER PRIMARY KEY REFERENCES entries, jpeg BLOB NOT NULL)",
        *_only_added_to("setup", "entries", "pictures"),
    ),
    2: (
        *_LOG,
        "CREATE TABLE opening (body TEXT NOT NULL, crc INTEGER NOT NULL)",
        "CREATE TABLE spares (body TEXT NOT NULL, crc INTEGER NOT NULL)",
        "CREATE TABLE steps (number INTEGER, revision INTEGER, checkpoint INTEGER, body BLOB, patch BLOB, "
        "crc INTEGER)",
        "CREATE UNIQUE INDEX steps_by_number ON steps (number, revision)",
        "CREATE INDEX steps_by_revision ON steps (revision, number)",
        "CREATE TABLE keys (key TEXT, entry INTEGER, crc INTEGER, PRIMARY KEY (key, entry)) WITHOUT ROWID",
        "CREATE TABLE pictures (entry INTEGER PRIMARY KEY, jpeg BLOB NOT NULL, crc INTEGER)",
        *_only_added_to("setup", "entries", "opening", "spares", "steps", "keys", "pictures"),
    ),
}


def checksum(number: int, body: str | bytes) -> int:
    """SQLite checks its own structure, but would not notice a changed digit."""
    return zlib.crc32(body.encode() if isinstance(body, str) else body, number)


def is_whole(number: object, body: object, crc: object) -> bool:
    return isinstance(number, int) and isinstance(body, str | bytes) and checksum(number, body) == crc


class StepRow(NamedTuple):
    """What an entry came to and the position after it, as they have stood since entry `revision`."""

    number: int
    revision: int
    checkpoint: int
    """If 1, the patch applies to the opening position, and otherwise to the one before the entry."""
    body: bytes
    patch: bytes

    @classmethod
    def of(
        cls, number: int, step: ResolvedEntry, opening: JsonObject, before: JsonObject, after: SavedPosition
    ) -> Self:
        checkpoint = before["turn"] != after.position.turn or number % CHECKPOINT_EVERY == 0
        patch = patch_between(opening if checkpoint else before, after.tree)
        packed = (zlib.compress(text, 3) for text in (step.model_dump_json().encode(), to_json(patch)))
        return cls(number, number, int(checkpoint), *packed)

    @classmethod
    def checked(cls, values: tuple[object, ...]) -> Self | None:
        """Returns the row that has these values and ends with their checksum, or None if it is damaged."""
        if tuple(map(type, values)) != (int, int, int, bytes, bytes, int):
            return None
        row = cls._make(values[:-1])
        return row if row.crc == values[-1] else None

    @property
    def crc(self) -> int:
        return zlib.crc32(self.patch, zlib.crc32(self.body, zlib.crc32(b"%d %d %d" % self[:3])))

    @property
    def step(self) -> ResolvedEntry:
        return _unpacked(self.body)

    def says_as(self, other: Self) -> bool:
        return self[2:] == other[2:]

    def tree_after(self, opening: JsonObject, before: JsonObject) -> JsonObject:
        return patched(opening if self.checkpoint else before, from_json(_inflated(self.patch)))


def _inflated(packed: bytes) -> bytes:
    """A few megabytes from somebody else's file could otherwise fill the memory."""
    unpacker = zlib.decompressobj()
    data = unpacker.decompress(packed, _MOST_ROW_BYTES)
    if not unpacker.eof:
        raise zlib.error("a row is cut short, or too long")
    return data


# Each view reads the latest steps again.
@lru_cache(maxsize=256)
def _unpacked(body: bytes) -> ResolvedEntry:
    return ResolvedEntry.model_validate_json(_inflated(body))


class Key:
    """Names the keys under which entries are listed, so that nothing need search the whole log.

    A key is never removed, so the caller checks that what it finds still applies.
    """

    NEWS, SET_ASIDE, PICTURE, CALLS = "news", "set_aside", "picture", "calls"

    @staticmethod
    def request(by: Author, request_id: str) -> str:
        return f"request {to_json([by.role, by.side, by.name, request_id]).decode()}"

    @staticmethod
    def asked(digest: str) -> str:
        return f"asked {digest}"

    @staticmethod
    def order(side: str, turn: int) -> str:
        return f"order {turn} {side}"

    @staticmethod
    def throw(name: str) -> str:
        return f"throw {name}"

    @staticmethod
    def dice(group: str) -> str:
        return f"dice {group}"

    @staticmethod
    def amends(number: int) -> str:
        return f"amends {number}"

    @staticmethod
    def call(key_or_number: str | int | None) -> str:
        return f"call {key_or_number}"

    @staticmethod
    def ruling(call_key: str) -> str:
        return f"ruling {call_key}"

    @staticmethod
    def move(tag: int) -> str:
        return f"move {tag}"

    @staticmethod
    def piece(tag: int) -> str:
        """The key of whatever concerns a piece, apart from its own moves."""
        return f"piece {tag}"


def entry_keys(entry: Entry) -> Iterator[str]:
    if entry.request:
        yield from (Key.request(entry.by, entry.request[0]), Key.asked(entry.request[1]))
    if entry.by.side is not None:
        yield Key.order(entry.by.side, entry.turn)
    if isinstance(entry.deed, Act):
        yield Key.throw(entry.deed.throw)
    if (call := entry.call) and call.key:
        if isinstance(entry.deed, Act):
            yield Key.ruling(call.key)
        else:
            yield from (Key.CALLS, Key.call(call.key), Key.call(call.alert))
    yield from {Key.dice(die.group) for die in entry.dice}
    yield from map(Key.amends, entry.amended)


def step_keys(step: ResolvedEntry) -> Iterator[str]:
    if step.heard:
        yield Key.NEWS
    if step.standing == "set_aside":
        yield Key.SET_ASIDE
    if step.moved is not None:
        yield Key.move(step.moved)
    yield from map(Key.piece, sorted(step.pieces - {step.moved}))

"""Gives an outside program each entry of the log once and in order, from wherever it left off."""

import itertools
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple, Self
from urllib.parse import quote, unquote

from game import Game, Record
from game.referee_views import LogLine, line_as_made, revised_lines
from game.storage.errors import DamagedError
from game.storage.library import Library
from rules import RefusalError
from server.web.streams import event
from tabletop import InputError, Units

_PAGE = 50


class FeedLine(LogLine):
    """An entry as it read when it was made, however long ago that was."""

    id: str
    """Send this as `after` or `Last-Event-ID` to go on from here."""
    game: str
    units: Units
    revised: tuple[LogLine, ...]
    """The earlier entries that this one changed, oldest first. Each takes the place of what was sent."""


class Bookmark(NamedTuple):
    """The last entry that a program has. With no game, it is of whichever is in play."""

    entry: int = 0
    game: str | None = None
    check: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads an entry's number or a line's `id`. Raises `RefusalError`."""
        if found := re.fullmatch("([0-9]{1,9})(?::([^:]+):([0-9a-f]{8}))?", text):
            return cls(int(found[1]), found[2] and unquote(found[2]), found[3] or "")
        raise RefusalError(f"The log cannot go on after {text[:40]!r}. Give an entry's number or its id.")

    def __str__(self) -> str:
        return f"{self.entry}:{quote(self.game or '', safe='')}:{self.check}"

    def is_in(self, record: Record) -> bool:
        return 1 <= self.entry <= record.count and self.check == _check(record, self.entry)


def _check(record: Record, number: int) -> str:
    """A game's id is not enough: it outlives a salvage or a return to the backup, and may be used again."""
    facts = record.header.created_s, record.log.latest("salvage"), record.entry(number).time_s
    return f"{zlib.crc32(repr(facts).encode()):08x}"


Choice = Callable[[Record], Callable[[int], bool]]
"""Returns a test of which entries of a game are wanted."""


def lines_after(
    library: Library, mark: Bookmark, limit: int, choice: Choice = lambda _: lambda _: True
) -> list[FeedLine]:
    """Returns the rest of the bookmark's game, and once there is none, the game in play from its start."""
    game = library.current
    if mark.game not in (None, game and game.path.stem):
        # One that has been deleted or cannot be read has no more to give.
        with suppress(InputError), library.borrowed(mark.game or "") as earlier:
            if mark.is_in(earlier.record) and (rest := _lines(earlier, mark.entry, limit, choice)):
                return rest
    if game is None:
        return []
    goes_on = mark.game is None or (mark.game == game.path.stem and mark.is_in(game.record))
    return _lines(game, mark.entry if goes_on else 0, limit, choice)


def _lines(game: Game, after: int, limit: int, choice: Choice) -> list[FeedLine]:
    record = game.record
    is_wanted = choice(record)
    revisions = (
        (number, revised_lines(record, number, game.pictured))
        for number in range(after + 1, record.count + 1)
    )
    lines = (
        FeedLine(
            **dict(line_as_made(record, number, game.pictured)),
            id=str(Bookmark(number, game.path.stem, _check(record, number))),
            game=game.path.stem,
            units=record.header.setup.units,
            revised=revised,
        )
        for number, revised in revisions
        if is_wanted(number) or any(is_wanted(each.entry) for each in revised)
    )
    return list(itertools.islice(lines, limit))


class LogFollower:
    """One stream's place in the log. Making one raises `DamagedError` if the next entries cannot be read."""

    def __init__(self, library: Library, mark: Bookmark, convert: Callable[[str], str]) -> None:
        self._library, self._convert = library, convert
        game = library.current
        if mark.game is None:
            # A bare number is tied to its game at once, or the next game would lose that many entries.
            is_reached = game and 1 <= mark.entry <= game.record.count
            mark = (
                Bookmark(mark.entry, game.path.stem, _check(game.record, mark.entry))
                if game and is_reached
                else Bookmark()
            )
        self._mark, self._edition = mark, library.edition
        self._waiting = lines_after(library, mark, _PAGE)

    def events(self) -> Iterator[str | None]:
        """Yields an `entry` event for each entry that is new. None says that the stream must end."""
        while self._waiting or self._edition != self._library.edition:
            for line in self._waiting:
                self._mark = Bookmark.parse(line.id)
                yield event("entry", self._convert(line.model_dump_json()), line.id)
            self._edition = self._library.edition
            try:
                self._waiting = lines_after(self._library, self._mark, _PAGE)
            except DamagedError:
                # The program is told why when it reconnects.
                yield None

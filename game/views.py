"""Builds the views that players may see, from nothing but what the rules give for that role.

Entry numbers, times, counts and the dice never come near this module's answers, nor does the floor unless
the rules draw a chart of it.
"""

import contextlib
import itertools
from collections.abc import Iterator

from game.model import GameModel
from game.record import Record
from game.storage.errors import DamagedError
from game.storage.tables import Key
from rules import PublicView
from rules.views import AnySideView, PlayersChart
from tabletop import Units


class News(GameModel):
    number: int
    """Its number among what this audience has heard. A correction may reword it or take it away."""
    turn: int
    text: str
    secret: bool
    """Whether it was told to this side alone, and so must not be read aloud."""


class Board(GameModel):
    """The public view of a game, for a projector."""

    name: str
    rules: str
    title: str
    """The rule set's title."""
    has_pages: bool
    units: Units
    public: PublicView
    chart: PlayersChart | None
    """The chart, under rules that allow players one."""
    news: tuple[News, ...]
    """The announcements, oldest first. The server sends the latest hundred."""


class SidePage(GameModel):
    name: str
    rules: str
    title: str
    units: Units
    view: AnySideView
    chart: PlayersChart | None
    has_pages: bool
    """Whether the rules bring controls of their own."""
    news: tuple[News, ...]
    review: bool
    """Whether the review may be seen."""


def board(record: Record, latest: int | None = None) -> Board:
    """Returns what everybody may see, with all the news or only its `latest` lines."""
    return Board(
        name=record.settings.name,
        rules=record.rules.name,
        title=record.rules.title,
        units=record.header.setup.units,
        public=record.rules.public_view(record.now.state),
        chart=record.rules.players_chart(record.now.state, record.now.floor, None),
        has_pages=record.rules.pages is not None,
        news=news_for(record, None, latest),
    )


def side_page(record: Record, side: str, latest: int | None = None) -> SidePage:
    """Returns what one side's phones show, with news as `board` has it. Refuses an unknown side."""
    return SidePage(
        name=record.settings.name,
        rules=record.rules.name,
        title=record.rules.title,
        units=record.header.setup.units,
        view=record.rules.side_view(record.now.state, side),
        chart=record.rules.players_chart(record.now.state, record.now.floor, side),
        has_pages=record.rules.pages is not None,
        news=news_for(record, side, latest),
        review=record.is_open_to_players,
    )


def news_for(
    record: Record, side: str | None, most: int | None, before: int | None = None
) -> tuple[News, ...]:
    """Returns the last lines that a side, or everybody, heard before a numbered one, oldest first."""
    lines = (line for line in _newest_first(record, side) if before is None or line.number < before)
    return tuple(itertools.islice(lines, most))[::-1]


def _newest_first(record: Record, side: str | None) -> Iterator[News]:
    numbers = itertools.count(
        record.tally.news + (0 if side is None else record.tally.secrets.get(side, 0)), -1
    )
    # The referee is told of any damage. Its message would give a player an entry's number.
    with contextlib.suppress(DamagedError):
        for entry in record.find(Key.NEWS):
            heard = record.step(entry).heard
            public = {said.text for said in heard if said.side is None}
            for said in (said for said in reversed(heard) if said.side in (None, side)):
                yield News(
                    number=next(numbers), turn=said.turn, text=said.text, secret=said.text not in public
                )

"""Builds the views that players may see, from nothing but what the rules give for that role.

Entry numbers, times, counts and the dice never come near this module's answers, nor does the floor unless
the rules draw a chart of it.
"""

from game.model import GameModel
from game.record import Record
from rules import PublicView
from rules.results import heard_by
from rules.views import AnySideView, PlayersChart
from tabletop import Units

LATEST_NEWS = 100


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
    """The latest hundred announcements, oldest first."""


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


def board(record: Record) -> Board:
    return Board(
        name=record.settings.name,
        rules=record.rules.name,
        title=record.rules.title,
        units=record.header.setup.units,
        public=record.rules.public_view(record.now.state),
        chart=record.rules.players_chart(record.now.state, record.now.floor, None),
        has_pages=record.rules.pages is not None,
        news=_news(record, None),
    )


def side_page(record: Record, side: str) -> SidePage:
    """Returns what one side's phones show. Raises `RefusalError` for an unknown side."""
    return SidePage(
        name=record.settings.name,
        rules=record.rules.name,
        title=record.rules.title,
        units=record.header.setup.units,
        view=record.rules.side_view(record.now.state, side),
        chart=record.rules.players_chart(record.now.state, record.now.floor, side),
        has_pages=record.rules.pages is not None,
        news=_news(record, side),
        review=record.is_open_to_players,
    )


def _news(record: Record, side: str | None) -> tuple[News, ...]:
    heard = [
        (result, text)
        for step in record.steps
        for result in step.results
        if result.announcements
        for text in heard_by([result], side)
    ]
    first = max(len(heard) - LATEST_NEWS, 0)
    return tuple(
        News(number=number, turn=result.turn, text=text, secret=text not in heard_by([result], None))
        for number, (result, text) in enumerate(heard[first:], first + 1)
    )

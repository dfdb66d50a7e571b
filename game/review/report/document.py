"""Defines a battle report as plain text, tables and the names of charts, for any format to print."""

from typing import Literal

from game.model import GameModel


class Table(GameModel):
    headings: list[str]
    rows: list[list[str]]


class Section(GameModel):
    heading: str
    level: Literal[2, 3] = 2
    paragraphs: tuple[str, ...] = ()
    table: Table | None = None
    note: str = ""
    """Small print, to go under the table."""
    chart: str | None = None
    """The file name of its picture."""
    beat: int | None = None
    """The step of the replay at which it can be watched."""


class Report(GameModel):
    title: str
    subtitle: str
    sections: list[Section]
    credit: str

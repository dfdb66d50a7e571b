"""Holds a Sailpower game's state: its ships, their navies, and the models' scale (P9, P14, P15)."""

import math
from dataclasses import dataclass

from rules import toolkit
from rules.toolkit import Battle, Book, Ship
from rules.toolkit.cards import Cells
from rules.toolkit.tables import Row
from tabletop import InputError, Piece, Units

NAVIES = ("united states", "british", "colonial american", "french", "spanish", "dutch", "pirates", "other")
HANDS = ("port", "starboard")
GRENADES_EACH = 3
_OTHER_NAMES = {"merchantman": "merchant"}

Gunport = tuple[str, int]
"""A gunport's side, and its number from the bow."""


@dataclass(kw_only=True)
class SailingShip(Ship):
    kind: str
    size: str
    navy: str
    """Her navy, which is `other` unless nationalities are in play."""
    true_colours: str
    false_colours: str
    secret: str
    guns: int
    """The guns on each side."""
    full_masts: int
    masts: int
    crew: int
    aloft: int
    grenadiers: int
    grenades: int
    lookouts: int
    crack: bool
    height: float
    cost: int
    speed: float
    hits: int = 0
    crew_hits: int = 0
    lost: frozenset[Gunport] = frozenset()
    fired: frozenset[Gunport] = frozenset()
    used: frozenset[str] = frozenset()
    men_fired: int = 0
    hatches_shut: bool = False
    looks: int = 0
    """The rolls that her lookouts have made this turn."""
    blunders: frozenset[tuple[int, int]] = frozenset()
    """Each lookout who rolled a one, with the turn."""
    punished: bool = False
    known_to: frozenset[str] = frozenset()
    """The sides that have seen through her false colours."""

    @property
    def has_tops(self) -> bool:
        return self.size in ("frigate", "larger")


@dataclass(frozen=True)
class Cloud:
    between: frozenset[int | str]
    """The two ships, or two sides, that it lies between."""
    penalty: int
    boarders_only: bool


@dataclass(kw_only=True)
class Cruise(Battle[SailingShip]):
    clouds: tuple[Cloud, ...] = ()
    headings_rolled: bool = False

    def called(self, tag: int) -> str:
        """Returns the name by which everybody knows a ship."""
        ship = self.ships[tag]
        return f"Stranger {tag}" if ship.false_colours else ship.name


Clerk = toolkit.Clerk[Cruise]


def value(book: Book, name: str) -> float:
    return float(book.tables["values"][name]["value"])


def scale_row(book: Book) -> Row:
    """Returns the row for the models' scale. Raises `InputError` if the table lacks one."""
    scale, rows = book.options.get("model_scale", 96), book.tables["scales"]
    if row := next((row for row in rows if row["least"] <= scale <= row["most"]), None):
        return row
    raise InputError(
        f"The table Scales has no row for models at 1/{scale:g}. Add one, or choose from: "
        f"{', '.join(rows.names())}."
    )


def on_floor_in(book: Book, distance: float) -> float:
    """Converts one of the rules' distances to the floor, so that no measurement is rounded (PR9)."""
    row = scale_row(book)
    if "metric_as_printed" in book.options and row["mm"]:
        return float(distance * row["mm"] / 25.4)
    exact = round(float(distance / row["divide"]), 9)
    return exact if row["round"] == "no" else math.ceil(exact) if row["round"] == "up" else math.floor(exact)


def within(book: Book, floor_in: float, distance: float) -> bool:
    return floor_in <= on_floor_in(book, distance) + 1e-6


def sailing_ship(book: Book, piece: Piece) -> SailingShip:
    cells, national = Cells(piece), "nationalities" in book.options
    row, colours = cells.row(book.tables["ships"], _OTHER_NAMES), cells.word("navy", NAVIES, "other")
    navy, built = (colours, cells.word("built", NAVIES, colours)) if national else ("other", "other")
    if (navy, built, row["size"]) == ("colonial american", "colonial american", "larger"):
        raise cells.problem(
            "built", "the colonies have nothing above a frigate. If she is a prize, say who built her."
        )
    masts, crew = max(cells.count("masts", row["masts"], 5), 1), cells.count("crew", row["crew"])
    aloft, grenadiers = cells.count("aloft", 0, crew), cells.count("grenadiers", 0, crew)
    # A template that already allows for where she was built gets nothing more for it.
    built = "other" if cells.flag("included") else built
    # It is only carried on the card, as the club's own figure. The fleet may have given it a unit.
    small = Units.CENTIMETRES if book.units.is_metric else Units.INCHES
    speed = round(small.from_inches(cells.length("speed", 0, small)), 4)
    return SailingShip(
        piece=piece,
        kind=row["name"],
        size=row["size"],
        navy=navy,
        true_colours=piece.side if colours == "other" else colours.title(),
        false_colours=cells.text("colours"),
        secret=cells.text("secret"),
        guns=cells.count("guns", row["guns"], 60),
        full_masts=masts,
        masts=masts,
        crew=crew,
        aloft=aloft,
        grenadiers=grenadiers,
        grenades=grenadiers * GRENADES_EACH,
        lookouts=cells.count("lookouts", 1, 9),
        crack=cells.flag("crack"),
        height=cells.number("deck", 1),
        cost=_cost(cells, row["name"], navy, built),
        speed=speed + (built == "french") * (2 if row["size"] == "frigate" else 1) if speed else 0.0,
    )


def _cost(cells: Cells, kind: str, navy: str, built: str) -> int:
    cost = cells.count("cost", 0, 9999)
    if cost and (navy, kind) == ("united states", "schooner"):
        cost = max(cost - (25 if cost > 100 else 10), 0)
    if built == "spanish":
        cost += math.ceil(cost / 10)
    return cost + cells.count("extras", 0, 9999) * (2 if navy == "colonial american" else 1)

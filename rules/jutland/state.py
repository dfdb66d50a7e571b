"""Holds a Jutland game's state: its ships, their batteries, and their torpedoes (J2 to J4, J17)."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from rules import toolkit
from rules.floor import MeasuredPose
from rules.model import Point
from rules.toolkit import Battle, Book, Ship
from rules.toolkit.cards import Cells
from rules.toolkit.tables import Row
from tabletop import Piece

BATTERIES = ("main", "secondary", "tertiary")
HANDS = ("port", "starboard")
RATES = ("capital", "cruiser", "light", "destroyer")
BOXES = {
    "protection": "Protection",
    "fore": "Fore guns",
    "aft": "Aft guns",
    **{f"{battery}_{hand}": f"{hand.title()} {battery}" for battery in BATTERIES[1:] for hand in HANDS},
}
_OTHER_NAMES = {
    "battleship": "fast battleship",
    "cruiser": "armoured cruiser",
    "armored cruiser": "armoured cruiser",
}
_MOST_BARRELS = 24


@dataclass(frozen=True)
class Owed:
    """Boxes that a ship has yet to cross off."""

    boxes: int
    engaged: str
    by: int


@dataclass(frozen=True)
class Straddle:
    """A salvo whose firer has yet to choose between its hits and a critical."""

    id: str
    target: int
    calibre: float
    hits: int
    engaged: str


@dataclass(frozen=True)
class Running:
    """A salvo of torpedoes in the water."""

    id: str
    firer: int
    target: int
    start: MeasuredPose | None
    turn: int


@dataclass(kw_only=True)
class Warship(Ship):
    rate: str
    calibres: Mapping[str, float]
    full: Mapping[str, int]
    """Her boxes at the start, and her speed and salvos."""
    turret: int
    """The barrels in one turret."""
    protection: int
    fore: int
    aft: int
    secondary_port: int
    secondary_starboard: int
    tertiary_port: int
    tertiary_starboard: int
    speed: int
    salvos: int
    jammed: int = 0
    """The moves for which her steering is still jammed."""
    fire_control_hit: bool = False
    fired: frozenset[str] = frozenset()
    straddles: tuple[Straddle, ...] = ()
    owed: tuple[Owed, ...] = ()
    criticals: tuple[tuple[int, int], ...] = ()
    """Each critical's roll, with its firer, which waits until the guns fall silent."""
    turrets_owed: int = 0
    wake_in: tuple[Point, ...] = ()
    """Her latest track, for the next astern to follow."""

    def left(self, box: str) -> int:
        return int(getattr(self, box))


@dataclass(kw_only=True)
class FleetAction(Battle[Warship]):
    running: tuple[Running, ...] = ()


Clerk = toolkit.Clerk[FleetAction]


def gun_rate(book: Book, calibre: float) -> Row:
    """Returns a gun's row of range bands, whatever ship carries it (J3)."""
    rows = sorted(book.tables["bands"], key=lambda row: -row["calibre"])
    return next((row for row in rows if calibre >= row["calibre"]), rows[-1])


def _half_up(number: float) -> int:
    return math.floor(number + 0.5)


def warship(book: Book, piece: Piece) -> Warship:
    cells = Cells(piece)
    row = cells.row(book.tables["ships"], _OTHER_NAMES)
    barrels = {name: cells.count(name, row.get(name, 0), _MOST_BARRELS) for name in BATTERIES}
    calibres = {
        name: cells.calibre(f"{name}_calibre", row.get(f"{name}_calibre", 0), 24) for name in BATTERIES
    }
    if bare := next((name for name in BATTERIES if barrels[name] and not calibres[name]), None):
        raise cells.problem(f"{bare}_calibre", f"her {bare} guns need a calibre.")
    full = {
        "protection": max(_half_up(cells.calibre("belt", row["protection"], 40)), 1),
        "fore": math.ceil(barrels["main"] / 2),
        "aft": barrels["main"] // 2,
        **{f"{name}_{hand}": barrels[name] for name in BATTERIES[1:] for hand in HANDS},
        "speed": _half_up(cells.number("knots", row["speed"] * 3, 120) / 3),
        "salvos": book.tables["torpedoes"]["torpedoes"]["salvos"]
        * cells.flag("torpedoes", row["torpedoes"] == "yes"),
    }
    turret = max(cells.count("turret", 2 if barrels["main"] > 2 else 1, 4), 1)
    return Warship(
        piece=piece,
        rate=cells.word("rate", RATES, row["rate"]),
        calibres=calibres,
        full=full,
        turret=turret,
        **full,
    )

"""Holds a One-Hour game's state: its ships, markers, smoke and aircraft."""

from dataclasses import dataclass

from rules import toolkit
from rules.floor import Floor, MeasuredPose
from rules.model import Point
from rules.toolkit import Battle, Book, Ship
from rules.toolkit.battle import Passage
from rules.toolkit.cards import Cells
from rules.toolkit.tables import Row
from tabletop import Piece

NAVIES = ("japanese", "american", "other")
_ASHORE = ("battery", "airfield", "troops")
# O1: the army lists' units.
_OTHER_NAMES = {
    **dict.fromkeys(("bb", "cavalry", "battlecruiser"), "battleship"),
    **dict.fromkeys(("ca", "infantry"), "cruiser"),
    **dict.fromkeys(("dd", "archers", "skirmishers"), "destroyer"),
    **dict.fromkeys(("shore battery", "fort", "redoubt"), "battery"),
    "ss": "submarine",
    "merchantman": "transport",
}


@dataclass(kw_only=True)
class Unit(Ship):
    row: Row
    navy: str
    elite: bool
    wooded: bool
    redoubt: bool
    funnels_in: tuple[float, ...]
    """The funnels' distances from the bow."""
    hits: int = 0
    slowed: float = 0.0
    sinking: bool = False
    burning: bool = False
    struck_by: int | None = None
    """The ship whose hit left her sinking."""
    rolled_turn: int = 0
    """The turn in which she last rolled for sinking."""
    gun_dice_used: int = 0
    used: frozenset[str] = frozenset()
    """The things that she has done this turn."""
    salvos_fired: int = 0
    targets: frozenset[int] = frozenset()
    last_targets: frozenset[int] = frozenset()
    """The targets of her guns before this turn that are still in sight."""
    smoke_in: tuple[Point, ...] = ()
    submerged: bool = False
    cover: int | None = None
    """The marker that she lies under."""
    mined: bool = False
    """Whether mines are about to attack her."""
    last_strike_turn: int = -1
    strikes: int = 0
    delayed_turn: int = 0
    """The turn in which a redoubt held up her landing."""
    melee_with: int | None = None
    seen: bool = True
    """Whether the enemy can make her out, which at night he may not."""
    flashed: bool = False
    """Whether she has fired since her side's go last began."""

    @property
    def kind(self) -> str:
        return str(self.row["name"])

    @property
    def ashore(self) -> bool:
        return self.kind in _ASHORE

    @property
    def armored(self) -> bool:
        return bool(self.row["armored"] == "yes")


@dataclass(frozen=True)
class Contact:
    """A marker that is a submarine or one of its dummies."""

    tag: int
    boat: int
    passage: Passage | None = None


@dataclass(kw_only=True)
class Engagement(Battle[Unit]):
    contacts: tuple[Contact, ...] = ()
    markers_used: frozenset[int] = frozenset()
    slicks_in: tuple[tuple[Point, ...], ...] = ()
    flares_in: tuple[Point, ...] = ()
    air_strikes: int | None = None
    """The strikes that are left, once they have been rolled for."""
    air_side: str = ""
    air_targets: frozenset[int] = frozenset()
    sighted: bool = False
    """Whether blundering columns have found each other."""

    def contact(self, tag: int) -> Contact | None:
        return next((each for each in self.contacts if each.tag == tag), None)

    def unit_at(self, tag: int) -> Unit:
        """Returns the ship with a tag, or the submarine that a marker may be."""
        contact = self.contact(tag)
        return self.ship(contact.boat if contact else tag)

    def placed(self, floor: Floor, tag: int) -> tuple[Piece, MeasuredPose] | None:
        """Returns the base that stands for a piece, with its place."""
        ship = self.ships.get(tag)
        tag = ship.cover if ship and ship.cover is not None else tag
        return (self.book.pieces[tag], floor[tag]) if tag in floor else None

    def called(self, tag: int) -> str:
        """Returns the name by which everybody knows a piece."""
        ship = self.ships.get(tag)
        return ship.name if ship and ship.seen else f"Marker {tag}"

    def strength(self, ship: Unit) -> int:
        return max((15 if "traditional" in self.book.options else 6) - ship.hits, 0)

    def speed(self, ship: Unit) -> float:
        """Returns how far a ship may move, in the rules' inches."""
        caught = self.book.options.keys() & {"surprise", "disorganized"} and ship.side == self.book.sides[-1]
        if ship.sinking or (caught and self.turn <= 3):
            return 0.0
        return max(float(ship.row["move"]) / (2 if ship.submerged else 1) - ship.slowed, 0.0)


Clerk = toolkit.Clerk[Engagement]


def unit(book: Book, piece: Piece) -> Unit:
    cells = Cells(piece)
    row = cells.row(book.tables["ships"], _OTHER_NAMES)
    funnels_in = {cells.length(key, -1, book.units) for key in ("fore_funnel", "aft_funnel")} - {-1}
    if not all(0 <= each <= piece.length_in for each in funnels_in):
        raise cells.problem("fore_funnel", "a funnel must lie between the bow and the stern.")
    return Unit(
        piece=piece,
        row=row,
        navy=cells.word("navy", NAVIES, "other"),
        elite=cells.flag("elite"),
        wooded=cells.flag("wooded"),
        redoubt=cells.flag("redoubt", cells.text("class", piece.type).lower() == "redoubt"),
        funnels_in=tuple(sorted(funnels_in)) or (piece.length_in / 2,),
        submerged=row["name"] == "submarine",
        seen="night" not in book.options,
    )

"""Holds an HMS game's state: its ships, their qualities, and the wind."""

from dataclasses import dataclass
from typing import Literal

from rules import toolkit
from rules.toolkit import Battle, Book, Ship
from rules.toolkit.cards import Cells
from rules.toolkit.tables import Row
from tabletop import Piece

QUALITIES = {
    "sailing": "Sailing",
    "combat": "Combat",
    "hull": "Hull",
    "crew": "Crew",
    "control": "Damage control",
}
GRADES = ("good", "poor")
_OTHER_NAMES = {
    "ship of the line": "british line",
    "privateer": "american privateer",
    "merchantman": "merchant",
}

Duty = Literal["sail", "fight", "rally"]


@dataclass(frozen=True)
class Blow:
    """A melee roll that awaits the other ship's."""

    target: int
    sixes: int
    ones: int


@dataclass(kw_only=True)
class Vessel(Ship):
    grades: Row
    size: int
    hull_hits: int = 0
    crew_hits: int = 0
    full_sails: bool = False
    sail_damage: bool = False
    disordered: bool = False
    """Whether she will be in disorder next turn, as `rallying`."""
    rallying: bool = False
    stopping: bool = False
    """Whether she will be `dead_in_water` next turn."""
    dead_in_water: bool = False
    again: str = ""
    """The combat, `guns` or `melee`, to which she will be `committed` next turn."""
    committed: str = ""
    sinking: bool = False
    kept_afloat: bool = False
    breaking_off: bool = False
    struck: bool = False
    has_recovered: bool = False
    hit_by: int | None = None
    duties: frozenset[Duty] = frozenset()
    """The duties that her crew has done this turn."""
    sixes: int = 0
    """The sixes of this turn's sailing roll, modified."""
    fired: frozenset[str] = frozenset()
    """The broadsides that she has fired this turn."""
    blow: Blow | None = None
    has_fought: bool = False
    """Whether she has fought a melee this turn."""
    under_fire: bool = False


@dataclass(kw_only=True)
class SeaFight(Battle[Vessel]):
    wind: int
    """The point that it blows from, in eighths of a circle clockwise from north."""
    order: tuple[int, ...] = ()
    """This turn's order of moving."""

    def why_busy(self, ship: Vessel, duty: Duty) -> str | None:
        """Returns what keeps a crew from a roll, if anything does (H12, H17, HR12)."""
        if duty != "rally" and (ship.struck or ship.rallying):
            return (
                "She has struck, and may only rally."
                if ship.struck
                else "Her crew is in disorder, and may only rally."
            )
        if "crew_allocation" not in self.book.options:
            return None
        if other := ship.duties - {duty}:
            return f"Her crew's one duty this turn is to {min(other)}."
        return "Her crew must fight again this turn." if ship.committed and duty != "fight" else None


Clerk = toolkit.Clerk[SeaFight]


def vessel(book: Book, piece: Piece) -> Vessel:
    cells = Cells(piece)
    row = cells.row(book.tables["ships"], _OTHER_NAMES)
    grades = {key: cells.word(key, GRADES, row[key]) for key in QUALITIES}
    return Vessel(piece=piece, grades=grades, size=row["size"])


def rows_for(book: Book, table: str, count: int) -> list[Row]:
    """Returns a count's row of a table and, with `cumulative_rows`, those below it (HR4)."""
    own = book.tables[table].covering(count)
    return [
        row
        for row in book.tables[table]
        if row is own or ("cumulative_rows" in book.options and row["to"] < own["from"])
    ]


def effects_of(clerk: Clerk, table: str, rule: str, grade: str, count: int, of: str) -> list[str]:
    found = list(dict.fromkeys(word for row in rows_for(clerk.book, table, count) for word in row[grade]))
    if count:
        clerk.step("row", rule, f"{of}: {count}, on the {grade} column: {', '.join(found) or 'nothing'}")
    return found

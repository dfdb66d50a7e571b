"""Supplies what a club's sheet does not have yet: its tags, their size, and sides that it only implies."""

import itertools
import re
from dataclasses import replace

from tabletop.errors import InputError
from tabletop.fleet.pieces import NOT_SHIPS
from tabletop.fleet.rows import Row
from tabletop.fleet.sheets import FleetSheet
from tabletop.lengths import format_length, plain_number
from tabletop.units import Units
from tabletop.wording import counted, few_of, listed

PHANTOM_TAGS = (17, 37)
"""Floors and clothes are misread as these more than any others."""
_FIRST_TORPEDO, _FIRST_ANCHOR = 100, 200
_PART_OF_A_SIDE = re.compile(
    r"(?i)\d.*\b(squadron|flotilla|division)|^(battleship|cruiser|destroyer|submarine)s$"
)


def completed(sheets: list[FleetSheet], tag_size_in: float, units: Units) -> tuple[list[Row], list[str]]:
    """Returns the sheets' rows with their gaps filled, and a sentence on each kind of gap."""
    rows, notes = list[Row](), list[str]()
    for sheet in sheets:
        sides = _implied_sides(sheet, is_one_of_several=len(sheets) > 1)
        rows += [_with(row, side=sides[row.number]) if row.number in sides else row for row in sheet.rows]
        if sides:
            given = few_of(list(dict.fromkeys(sides.values())))
            notes.append(
                f"{counted(len(sides), 'piece')} had no side, and took {given} from the sheet's layout."
            )
    taken, tagged = {*PHANTOM_TAGS, *filter(None, map(_tag_of, rows))}, []
    for index, row in enumerate(rows):
        first = _FIRST_TORPEDO if row.kind == "torpedo" else 1
        tags = itertools.chain(range(first, _FIRST_ANCHOR), range(1, first))
        if not row.has("tag") and (tag := next((each for each in tags if each not in taken), None)):
            taken.add(tag)
            rows[index] = _with(row, tag=str(tag))
            tagged.append(f"{row.text('name')[:40]} {tag}")
    if tagged:
        notes.append(f"These had no tag, and were given one: {listed(tagged)}.")
    if unsized := sum(not row.has("tag_size") for row in rows):
        size = f"{plain_number(tag_size_in, units)} {units}"
        rows = [row if row.has("tag_size") else _with(row, tag_size=size) for row in rows]
        notes.append(
            f"{counted(unsized, 'piece')} had no tag size, and took {format_length(tag_size_in, units)}."
        )
    return rows, notes


def _with(row: Row, **cells: str) -> Row:
    return replace(row, supplied={**row.supplied, **cells})


def _tag_of(row: Row) -> int | None:
    try:
        return row.tag()
    except InputError:
        return None


def _implied_sides(sheet: FleetSheet, *, is_one_of_several: bool) -> dict[int, str]:
    """By row. A side may be named only on its first ship's row, on a row above its ships, or by a sheet."""
    named = {row.number: row.text("side") for row in sheet.rows if row.has("side")}
    if not named:
        named = {number: text for number, text in sheet.sections.items() if not _PART_OF_A_SIDE.search(text)}
        named = named or ({0: sheet.title} if is_one_of_several else {})
    elif len(set(named.values())) < len(named) or sheet.rows[0].number not in named:
        return {}
    sides = {}
    for row in sheet.rows:
        above = [number for number in named if number < row.number]
        if above and not row.has("side") and row.kind not in NOT_SHIPS:
            sides[row.number] = named[above[-1]]
    return sides

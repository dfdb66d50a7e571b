"""Converts between a fleet and the editor's cells of text, in which a blank means the type's own value."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from rules.card_columns import card_columns, with_card_units
from server.web.models import ApiModel
from tabletop import Fleet, InputError, Piece, Units, parse_length
from tabletop.fleet.completing import PHANTOM_TAGS
from tabletop.fleet.fields import LENGTHS, PIECE_FIELDS, REQUIRED
from tabletop.fleet.rows import BARE_NUMBER, CellError, cells_of, piece_from_cells

MAX_CELL_CHARACTERS = 2000
Key = Annotated[str, Field(min_length=1, max_length=200)]
Cells = dict[Key, Annotated[str, Field(max_length=MAX_CELL_CHARACTERS)]]
_OPTIONAL = [key for key in (*LENGTHS, "tag_twist") if key not in (*REQUIRED, "tag_height")]


class Sheet(ApiModel):
    units: Units
    """The units of the bare numbers."""
    rows: list[Cells] = Field(max_length=2000)
    """Each piece's cells, by the fleet file's columns."""
    headings: Cells = Field(default_factory=dict, max_length=200)
    """The heading of each of the club's own columns, by its key."""


class Remark(ApiModel):
    row: int
    """The row's number, from 0."""
    key: str
    text: str
    blocks: bool
    """Whether the fleet cannot be used until it is mended."""


class Remarks(ApiModel):
    remarks: list[Remark]


def sheet_of(fleet: Fleet, units: Units) -> Sheet:
    """Returns a fleet's cells. The lengths on its cards must have their units."""
    rows = [cells_of(piece, Units.INCHES, _OPTIONAL) | dict(piece.card) for piece in fleet]
    return in_units(rows, fleet.headings, Units.INCHES, units)


def in_units(rows: list[dict[str, str]], headings: Mapping[str, str], old: Units, new: Units) -> Sheet:
    """Returns a sheet in which every length that can be read is a bare number in the new units."""
    for row in rows:
        if long := [key for key, cell in row.items() if len(cell) > MAX_CELL_CHARACTERS]:
            raise InputError(
                f"{row.get('name', '')[:80]} has over {MAX_CELL_CHARACTERS} characters under {long[0][:40]}. "
                "Shorten that cell."
            )
    converted = [{key: _converted(key, cell, old, new) for key, cell in row.items()} for row in rows]
    return Sheet(units=new, rows=converted, headings=dict(headings))


def _converted(key: str, cell: str, old: Units, new: Units) -> str:
    column = card_columns().get(key)
    if column and column.is_calibre:
        return _calibre(cell, new)
    if key not in LENGTHS and not (column and column.is_length):
        return cell
    try:
        text = f"{new.from_inches(parse_length(cell, old)):z.5f}".rstrip("0").rstrip(".")
    except InputError:
        return f"{cell} {old}" if old is not new and BARE_NUMBER.fullmatch(cell) else cell
    # With three decimals it could be taken for thousands.
    return text + "0" * (text[-4:-3] == "." and len(text) > 5 and new is Units.MILLIMETRES)


def _calibre(cell: str, units: Units) -> str:
    """A bare calibre is in inches wherever it is, so a metric club is shown it with its unit."""
    with contextlib.suppress(InputError):
        if units.is_metric and not cell.endswith("m"):
            return f"{parse_length(cell, Units.INCHES) * 25.4:.0f} mm"
    return cell


def read_sheet(sheet: Sheet) -> tuple[dict[int, Piece], list[Remark]]:
    """Returns the sound pieces by row, and what is wrong with the others."""
    pieces: dict[int, Piece] = {}
    by_tag: dict[int, Piece] = {}
    remarks = []
    for row, cells in enumerate(sheet.rows):
        try:
            piece = piece_from_cells(cells, sheet.units)
        except CellError as error:
            text = (
                error.reason[0].upper() + error.reason[1:]
                if cells.get(error.key, "").strip()
                else "Fill this in."
            )
            remarks.append(Remark(row=row, key=error.key, text=text, blocks=True))
            continue
        if (first := by_tag.setdefault(piece.tag, piece)) is not piece:
            text = f"{first.name} has tag {piece.tag} too. Give each piece its own."
            remarks.append(Remark(row=row, key="tag", text=text, blocks=True))
            continue
        if piece.tag in PHANTOM_TAGS:
            text = f"Floors and clothes can be mistaken for tag {piece.tag}. Another would be safer."
            remarks.append(Remark(row=row, key="tag", text=text, blocks=False))
        pieces[row] = piece
    return pieces, remarks


def fleet_of(sheet: Sheet) -> Fleet:
    """Returns the fleet that a sheet describes. Raises `InputError` for the first fault."""
    pieces, remarks = read_sheet(sheet)
    for remark in (remark for remark in remarks if remark.blocks):
        name = sheet.rows[remark.row].get("name", "").strip()[:80] or f"Piece {remark.row + 1}"
        title = next((each.title for each in PIECE_FIELDS if each.key == remark.key), remark.key)
        raise InputError(f"{name}, {title.lower()}: {remark.text}")
    if not pieces:
        raise InputError("The fleet is empty. Add a ship.")
    sides = {piece.side.casefold(): piece.side for piece in reversed(pieces.values())}
    spelt = tuple(replace(piece, side=sides[piece.side.casefold()]) for piece in pieces.values())
    return with_card_units(Fleet(spelt, sheet.headings), sheet.units)

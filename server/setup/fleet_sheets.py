"""Converts between a fleet and the editor's cells of text, in which a blank means the type's own value."""

import contextlib
import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import Field

from calibration.kit.booklet import PHANTOM_TAGS
from rules.catalogue import rule_sets
from server.web.models import ApiModel
from tabletop import Fleet, InputError, Piece, Units, fleet_csv
from tabletop.files.saving import lock_for, save
from tabletop.files.versions import keep_version
from tabletop.fleet.fields import LENGTHS, REQUIRED, cells_of
from tabletop.fleet.fleet_file import decode_fleet, fleet_workbook
from tabletop.fleet.rows import CellError, piece_from_cells

Cells = dict[Annotated[str, Field(min_length=1, max_length=200)], Annotated[str, Field(max_length=2000)]]
_BARE = re.compile(r"[\d\s.,/¼-¾⅛-⅞]*\d[\d\s.,/¼-¾⅛-⅞]*|[¼-¾⅛-⅞]")


class Sheet(ApiModel):
    units: Units
    """The units of the bare numbers."""
    rows: list[Cells] = Field(max_length=2000)
    """Each piece's cells, by the fleet file's columns."""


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
    return Sheet(units=units, rows=[_cells(piece, units) for piece in fleet])


def _cells(piece: Piece, units: Units) -> dict[str, str]:
    def number(length_in: float) -> str:
        text = f"{units.from_inches(length_in):.5f}".rstrip("0").rstrip(".")
        # With three decimals it could be taken for thousands.
        return text + "0" * (text[-4:-3] == "." and len(text) > 5 and units is Units.MILLIMETRES)

    cells = cells_of(piece, number)
    for key in (key for key in reversed(LENGTHS) if key not in REQUIRED):
        with contextlib.suppress(InputError):
            usual = piece_from_cells(cells | {key: ""}, units)
            if abs(getattr(usual, f"{key}_in") - getattr(piece, f"{key}_in")) < 1e-4:
                cells[key] = ""
    return cells | dict(piece.card)


def with_card_units(fleet: Fleet, units: Units) -> Fleet:
    """Gives each bare length on a card its unit, or a floor in other units would change its meaning."""
    lengths = {column.key for rules in rule_sets() for column in rules.card_columns if column.is_length}

    def card(piece: Piece) -> dict[str, str]:
        return {
            key: f"{cell} {units}" if key in lengths and _BARE.fullmatch(cell) else cell
            for key, cell in piece.card.items()
        }

    return Fleet(tuple(replace(piece, card=card(piece)) for piece in fleet))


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
        raise InputError(f"{name}, {remark.key.replace('_', ' ')}: {remark.text}")
    if not pieces:
        raise InputError("The fleet is empty. Add a ship.")
    return with_card_units(Fleet(tuple(pieces.values())), sheet.units)


def write_fleet(fleet: Fleet, units: Units, path: Path) -> None:
    """Saves a fleet in the format that the name implies, and keeps a copy of the file that it replaces."""
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods"):
        raise InputError(f"Foretop cannot write {path}. Start it with an .xlsx or .csv fleet, or with none.")
    data = fleet_workbook(fleet, units) if suffix == ".xlsx" else fleet_csv(fleet, units).encode("utf-8-sig")
    decode_fleet(data, path.name, units)  # never replace a good file with one that will not open
    with lock_for(path):
        keep_version(path)
        save(path, data)

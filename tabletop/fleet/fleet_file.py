"""Reads and writes the fleet file, a CSV file or workbook with one row for each tagged piece."""

import re
from collections.abc import Sequence
from pathlib import Path

from tabletop.errors import InputError
from tabletop.files.csv_text import csv_from_rows
from tabletop.files.text import read_small_file
from tabletop.files.workbooks import MAX_WORKBOOK_BYTES, workbook_from_rows
from tabletop.fleet.completing import completed
from tabletop.fleet.fields import COLUMNS, LENGTHS, MOUNT_COLUMNS, REQUIRED
from tabletop.fleet.headings import PIECE_COLUMNS, KnownColumn, Vocabulary, slip_for, slip_message
from tabletop.fleet.pieces import Fleet, Piece
from tabletop.fleet.rows import Row, cells_of
from tabletop.fleet.sheets import FleetSheet, read_sheets, with_one_spelling_of_sides
from tabletop.units import Units

_MAX_PROBLEMS = 8
# Anything that a spreadsheet would show otherwise, such as 007 or 1.50, stays text.
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,10})(\.[0-9]{0,8}[1-9])?")


def read_fleet(
    path: Path, units: Units, cards: Sequence[KnownColumn] = (), tag_size_in: float | None = None
) -> Fleet:
    """Reads the pieces in a CSV file or workbook. Bare numbers are in `units`. Errors name each bad cell.

    `cards` are the rule sets' columns, which are then known by their other headings too. If `tag_size_in` is
    given, a piece that has no tag yet gets a free one of that size.
    """
    return decode_fleet(read_small_file(path, MAX_WORKBOOK_BYTES), str(path), units, cards, tag_size_in)


def decode_fleet(
    data: bytes, name: str, units: Units, cards: Sequence[KnownColumn] = (), tag_size_in: float | None = None
) -> Fleet:
    """Does what `read_fleet` does, for the bytes of a file called `name`."""
    sheets = read_sheets(data, name, units, Vocabulary(cards))
    used = [column for column in cards if any(column.key in sheet.columns for sheet in sheets)]
    for sheet in sheets:
        _check_columns(sheet, ("name", "type") if tag_size_in else REQUIRED, used)
    rows, notes = [row for sheet in sheets for row in sheet.rows], list[str]()
    if tag_size_in:
        rows, notes = completed(sheets, tag_size_in, units)
    if not rows:
        raise InputError(f"{name} lists no pieces. Add a row for each ship under the headings.")
    return Fleet(
        _pieces(with_one_spelling_of_sides(rows)),
        {key: heading for sheet in sheets for key, heading in sheet.card_headings.items()},
        (*(note for sheet in sheets for note in sheet.notes), *notes),
    )


def _check_columns(sheet: FleetSheet, required: Sequence[str], cards: Sequence[KnownColumn]) -> None:
    if sum(not column.is_own for column in sheet.columns.values()) < 2:
        raise InputError(f"{sheet.place} has no row of headings. Start it with: {','.join(REQUIRED)}")
    absent = [column for column in (*PIECE_COLUMNS, *cards) if column.key not in sheet.columns]
    for column in sheet.columns.values():
        # Left alone, `lenght` would go to the ship's card and the hull would quietly take its type's length.
        if column.is_own and (meant := slip_for(column.heading, absent)):
            raise InputError(f"{sheet.place_of(column)}: {slip_message(column.heading, meant)}")
    if missing := [key for key in required if key not in sheet.columns]:
        cure = "Add it, or import the sheet on the set-up page, which assigns tags and asks about the rest."
        raise InputError(
            f"{sheet.place}, row {sheet.top}: there is no column for {', '.join(missing)}. {cure}"
        )


def _pieces(rows: list[Row]) -> tuple[Piece, ...]:
    pieces: list[Piece] = []
    row_of_tag: dict[int, Row] = {}
    problems: list[str] = []
    for row in rows:
        try:
            piece = row.piece()
            if (first := row_of_tag.setdefault(piece.tag, row)) is not row:
                place = f"{first.source}, " * (first.source != row.source) + f"row {first.number}"
                raise row.problem("tag", f"{place} has tag {piece.tag} too. Give each piece its own.")
            pieces.append(piece)
        except InputError as error:
            if len(problems) == _MAX_PROBLEMS:
                problems.append("There are more problems further down.")
                break
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems))
    return tuple(pieces)


def fleet_csv(fleet: Fleet, units: Units) -> str:
    """Returns a fleet file as CSV whose headings state its units. No cell in it runs as a formula."""
    return csv_from_rows(_rows(fleet, units))


def fleet_workbook(fleet: Fleet, units: Units) -> bytes:
    """Returns a fleet file as an .xlsx workbook whose headings state its units."""
    headings, *rows = _rows(fleet, units)
    cells = [[float(cell) if _PLAIN_NUMBER.fullmatch(cell) else cell for cell in row] for row in rows]
    return workbook_from_rows([headings, *cells], "Fleet")


def fleet_bytes(fleet: Fleet, units: Units, path: Path) -> bytes:
    """Returns a fleet file in the format that its name implies."""
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods"):
        raise InputError(f"Foretop cannot write {path}. Use a name that ends in .xlsx or .csv.")
    # Without the mark at its start, Excel garbles a CSV file's accents.
    return fleet_workbook(fleet, units) if suffix == ".xlsx" else fleet_csv(fleet, units).encode("utf-8-sig")


def _rows(fleet: Fleet, units: Units) -> list[list[str]]:
    rows = [cells_of(piece, units) | dict(piece.card) for piece in fleet]
    headings = {
        key: f"{key} ({units})" if key in LENGTHS else key
        for key in COLUMNS
        if key not in MOUNT_COLUMNS or any(row[key] for row in rows)
    }
    headings |= dict(fleet.headings)
    headings |= {key: key for piece in fleet for key in piece.card if key not in headings}
    return [list(headings.values()), *([row.get(key, "") for key in headings] for row in rows)]

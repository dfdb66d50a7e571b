"""Reads and writes the fleet file, a CSV file or workbook with one row for each tagged piece."""

from pathlib import Path

from tabletop.errors import InputError
from tabletop.files.csv_text import Rows, check_extent, csv_from_rows, rows_from_csv
from tabletop.files.text import read_small_file
from tabletop.files.workbooks import is_workbook, sheets_from_workbook, workbook_from_rows
from tabletop.fleet.columns import find_columns, headings_in, is_heading
from tabletop.fleet.fields import COLUMNS, LENGTHS, cells_of
from tabletop.fleet.pieces import Fleet, Piece
from tabletop.fleet.rows import Row
from tabletop.lengths import decimal_mark_of, plain_number
from tabletop.units import Units

_MAX_PROBLEMS = 8


def read_fleet(path: Path, units: Units) -> Fleet:
    """Reads the pieces in a CSV file or workbook. Bare numbers are in `units`. Errors name each bad cell."""
    return decode_fleet(read_small_file(path), str(path), units)


def decode_fleet(data: bytes, name: str, units: Units) -> Fleet:
    """Does what `read_fleet` does, for the bytes of a file called `name`."""
    if not is_workbook(data):
        return fleet_from_rows(rows_from_csv(data, name, is_heading), name, units)
    sheets = sheets_from_workbook(data, name)
    counts = {title: max(headings_in(rows), default=0) for title, rows in sheets.items()}
    # Each side may have a sheet of its own. Notes and tables, with few of these headings, are passed over.
    titles = [title for title, count in counts.items() if count >= 4] or sorted(
        counts, key=counts.__getitem__
    )[-1:]
    found: dict[int, tuple[Piece, str]] = {}
    for title in titles:
        place, rows = f"{name}, sheet {title[:40]}", sheets[title]
        check_extent(place, len(rows), max(map(len, rows), default=0))
        for piece in fleet_from_rows(rows, place, units):
            if (first := found.setdefault(piece.tag, (piece, title))[1]) != title:
                raise InputError(
                    f"{place}: {piece.name} has tag {piece.tag}, which is also on sheet {first[:40]}. "
                    "Give each piece its own, or hide the sheet that is not wanted."
                )
    if not found:
        raise InputError(f"{name} shows no sheet of cells. Unhide the fleet's sheet, and save it again.")
    return Fleet(tuple(piece for piece, _ in found.values()))


def fleet_from_rows(rows: Rows, name: str, units: Units) -> Fleet:
    """Does what `read_fleet` does, for a sheet's cells as text, with its headings and anything above them."""
    top, columns = find_columns(rows, name)
    measured = {column.index for key, column in columns.items() if key in LENGTHS}
    mark = decimal_mark_of(row[index] for row in rows[top + 1 :] for index in measured if index < len(row))
    pieces: list[Piece] = []
    row_of_tag: dict[int, int] = {}
    problems: list[str] = []
    for number, cells in enumerate(rows[top + 1 :], top + 2):
        row = Row(name, number, cells, columns, units, mark)
        if row.is_filler:
            continue
        try:
            piece = row.piece()
            if (first := row_of_tag.setdefault(piece.tag, number)) != number:
                raise row.problem("tag", f"row {first} has tag {piece.tag} too. Give each piece its own.")
            pieces.append(piece)
        except InputError as error:
            if len(problems) == _MAX_PROBLEMS:
                problems.append("There are more problems further down.")
                break
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems))
    if not pieces:
        raise InputError(f"{name} lists no pieces. Add a row for each ship under the headings.")
    return Fleet(tuple(pieces))


def fleet_csv(fleet: Fleet, units: Units) -> str:
    """Returns a fleet file as CSV whose headings state its units. No cell in it runs as a formula."""
    return csv_from_rows(_rows(fleet, units))


def fleet_workbook(fleet: Fleet, units: Units) -> bytes:
    """Returns a fleet file as an .xlsx workbook whose headings state its units."""
    headings, *rows = _rows(fleet, units)
    numeric = {COLUMNS.index(key) for key in ("tag", *LENGTHS)}
    cells = [[float(cell) if at in numeric else cell for at, cell in enumerate(row)] for row in rows]
    return workbook_from_rows([headings, *cells], "Fleet")


def _rows(fleet: Fleet, units: Units) -> list[list[str]]:
    card_keys = list(dict.fromkeys(key for piece in fleet for key in piece.card))
    rows = [
        [
            *cells_of(piece, lambda length_in: plain_number(length_in, units)).values(),
            *(piece.card.get(key, "") for key in card_keys),
        ]
        for piece in fleet
    ]
    return [[*(f"{key} ({units})" if key in LENGTHS else key for key in COLUMNS), *card_keys], *rows]

"""Converts between the text of a CSV file and rows of cells."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence

from tabletop.errors import InputError
from tabletop.files.text import decode_text

MAX_ROWS = 2000
MAX_COLUMNS = 200
TITLE_ROWS = 50
"""How far down a sheet its headings are looked for."""

Rows = Sequence[Sequence[str]]

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def column_letters(index: int) -> str:
    """Returns a spreadsheet's name for a column, counted from 0: A, B, ... Z, AA."""
    rest, last = divmod(index, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + last)


def check_extent(name: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        raise InputError(
            f"{name} is over the limit of {MAX_ROWS} rows and {MAX_COLUMNS} columns. "
            "Keep only this game's pieces in it."
        )


def rows_from_csv(data: bytes, name: str, is_heading: Callable[[str], bool]) -> Rows:
    """Returns every row of a CSV file, blank ones too, so that row numbers match the spreadsheet's.

    The separator is whichever sets apart the most headings. Counting separators instead would be misled
    by titles and decimal commas.
    """
    text = decode_text(data, name, "CSV")
    top = [line[:10_000] for line in text.split("\n", TITLE_ROWS)[:TITLE_ROWS]]

    def headings(separator: str) -> tuple[int, int]:
        """If no heading is known, the first line is taken for the headings."""
        known = max(sum(map(is_heading, line.split(separator)[:MAX_COLUMNS])) for line in top)
        return known, top[0].count(separator)

    separator = max(",;\t|", key=headings)
    try:
        return _split(text, name, separator, strict=True)
    except csv.Error:
        # Typed by hand, perhaps with a space after a closing quotation mark.
        return _split(text, name, separator, strict=False)


def _split(text: str, name: str, separator: str, *, strict: bool) -> Rows:
    rows: list[list[str]] = []
    lines = io.StringIO(text.rstrip(f"\n {separator}") + "\n")
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
            while cells and not cells[-1].strip():
                cells.pop()
            check_extent(name, len(rows) + 1, len(cells))
            for cell in cells:
                # An inch mark further down can close a stray quotation mark, swallowing the rows between.
                swallowed = cell.count(separator) > 4 and cell[-1].isnumeric()
                if "\n" in cell and (swallowed or not strict):
                    raise _open_quotation(name, len(rows) + 1)
            rows.append([cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells])
    except csv.Error:
        if strict:
            raise
        raise _open_quotation(name, len(rows) + 1) from None
    return rows


def _open_quotation(name: str, row: int) -> InputError:
    return InputError(
        f'{name}, row {row}: a cell starts with a quotation mark (") that is not closed. Remove or close it.'
    )


def csv_from_rows(rows: Iterable[Iterable[str]]) -> str:
    """Returns CSV in which no cell runs as a formula. `rows_from_csv` takes the guarding apostrophes off."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell for cell in row]
        for row in rows
    )
    return text.getvalue()

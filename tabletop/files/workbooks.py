"""Converts between a spreadsheet's own file and rows of cells."""

import io
import json
import subprocess
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from tabletop.errors import InputError
from tabletop.files.csv_text import MAX_COLUMNS, MAX_ROWS, Rows

MAX_WORKBOOK_BYTES = 50_000_000
"""This leaves room for photographs, which are never unpacked."""
NO_VALUE = "#NO_VALUE!"
"""What a formula reads as, if it was saved without its value."""

_READER = Path(__file__).with_name("workbook_reader.py")
_LONGEST_S = 10


@dataclass(frozen=True)
class Worksheet:
    title: str
    rows: Rows
    hidden_rows: Collection[int] = ()
    """Counted from 0."""


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def sheets_from_workbook(data: bytes, name: str) -> list[Worksheet]:
    """Returns the visible sheets of an .xlsx, .xls or .ods file, with their cells as they are shown."""
    if len(data) > MAX_WORKBOOK_BYTES:
        raise InputError(
            f"{name} is over the limit of {MAX_WORKBOOK_BYTES // 10**6} MB. Copy the fleet to a new workbook."
        )
    command = [sys.executable, "-P", str(_READER), str(MAX_ROWS), str(MAX_COLUMNS), NO_VALUE]
    try:
        read = subprocess.run(command, input=data, capture_output=True, timeout=_LONGEST_S, check=True)
    except subprocess.SubprocessError:
        raise InputError(
            f"{name} holds far more than a fleet, or has a stray cell far from the rest. "
            "Copy the fleet to a new workbook."
        ) from None
    sheets: list[tuple[str, Rows, list[int]]] | str = json.loads(read.stdout)
    if isinstance(sheets, str):
        raise InputError(name + sheets)
    return [Worksheet(title, rows, frozenset(hidden)) for title, rows, hidden in sheets]


def workbook_from_rows(rows: Sequence[Sequence[str | float]], title: str) -> bytes:
    """Returns an .xlsx file with a row of headings. Text is stored as text, so none of it is a formula."""
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet(title), book.add_format({"bold": True})
        # Formatted as text, a cell keeps 1/2 from turning into a date when it is typed over.
        text = book.add_format({"num_format": "@"})
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    sheet.write_string(number, column, cell, text if number else bold)
                else:
                    sheet.write_number(number, column, cell)
        sheet.freeze_panes(1, 1)
        sheet.autofit()
    return file.getvalue()

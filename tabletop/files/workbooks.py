"""Converts between a spreadsheet's own file and rows of cells."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Sequence
from xml.etree import ElementTree

from tabletop.errors import InputError
from tabletop.files.csv_text import MAX_COLUMNS, MAX_ROWS, Rows, column_index
from tabletop.files.text import MAX_TEXT_BYTES

_MOST_UNPACKED_BYTES = 30_000_000
_MOST_CELLS = 2_000_000
_FILLED_CELL = re.compile(r'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,7})"([^>]{0,80})(?<!/)>')
_DAMAGE = (
    ElementTree.ParseError,
    LookupError,
    EOFError,
    RuntimeError,
    ValueError,
    zipfile.BadZipFile,
    zlib.error,
)


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def sheets_from_workbook(data: bytes, name: str) -> dict[str, Rows]:
    """Returns the visible sheets of an .xlsx, .xls or .ods file, by title, with rows as it counts them."""
    from python_calamine import (
        CalamineError,
        CalamineWorkbook,
        MergedCellsNotSupported,
        SheetTypeEnum,
        SheetVisibleEnum,
    )

    if len(data) > MAX_TEXT_BYTES:
        raise InputError(
            f"{name} is over the limit of {MAX_TEXT_BYTES // 10**6} MB. Copy the fleet to a new workbook."
        )
    sheets: dict[str, Rows] = {}
    try:
        failed = _failed_formulas(data, name) if data.startswith(b"PK") else {}
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
                try:
                    sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
                except MergedCellsNotSupported:  # as in an OpenDocument file
                    sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                cells = sheet.to_python(skip_empty_area=False) if sheet.height else []
                rows = [[_text(cell) for cell in row[: MAX_COLUMNS + 1]] for row in cells[: MAX_ROWS + 1]]
                _fill_in(rows, sheet.merged_cell_ranges or (), failed.get(about.name, ()))
                sheets[about.name] = rows
    except InputError:
        raise
    except (CalamineError, *_DAMAGE):
        raise InputError(
            f"{name} is damaged, locked with a password, or not a spreadsheet. Save it again as .xlsx or CSV."
        ) from None
    return sheets


def _text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    text = f"{cell:z.9f}".rstrip("0").rstrip(".")
    # Typed as text, 1.125 could have a thousands mark. As a number it cannot, so it must not look the same.
    return text + "0" * (text[-4:-3] == ".")


def _fill_in(
    rows: list[list[str]],
    merged: Sequence[tuple[tuple[int, int], tuple[int, int]]],
    failed: Sequence[tuple[int, int]],
) -> None:
    """Cells that the library gives as empty, though the spreadsheet shows something in them."""
    for row, column in failed:
        if row < len(rows) and column < len(rows[row]):
            rows[row][column] = "#ERROR!"
    for (top, left), (bottom, right) in merged:
        if left == right and top < len(rows) and left < len(rows[top]):
            for below in rows[top + 1 : bottom + 1]:
                below[left] = rows[top][left]


def _failed_formulas(data: bytes, name: str) -> dict[str, list[tuple[int, int]]]:
    """By sheet. It also refuses a file that would fill the memory, which the library would not."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > _MOST_UNPACKED_BYTES:
            raise InputError(f"{name} holds far more than a fleet. Copy the fleet to a new workbook.")
        if "xl/workbook.xml" not in archive.namelist():
            return {}
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        parts = {link.attrib["Id"]: posixpath.join("/xl", link.attrib["Target"])[1:] for link in links}
        failed = {}
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
            part = next((parts[value] for key, value in sheet.attrib.items() if key.endswith("}id")), "")
            found = _FILLED_CELL.findall(archive.read(part).decode(errors="replace"))
            cells = [(int(row) - 1, column_index(letters), rest) for letters, row, rest in found]
            if cells and (max(c[0] for c in cells) + 1) * (max(c[1] for c in cells) + 1) > _MOST_CELLS:
                raise InputError(
                    f"{name}, sheet {sheet.attrib['name'][:40]}: it reaches as far as cell "
                    f"{''.join(found[-1][:2])}. Clear the stray cells, or copy the fleet to a new workbook."
                )
            failed[sheet.attrib["name"]] = [(row, column) for row, column, rest in cells if 't="e"' in rest]
        return failed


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

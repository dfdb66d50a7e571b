"""Reads a workbook in a process of its own, since a small one can make the library crash or fill the memory.

It takes the most rows and columns as arguments and the file on standard input, and writes JSON. It imports
nothing of Foretop's, so that it starts quickly.
"""

import contextlib
import io
import json
import posixpath
import re
import sys
import zipfile
from collections.abc import Sequence
from functools import reduce
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, MergedCellsNotSupported, SheetTypeEnum, SheetVisibleEnum

_MOST_MEMORY_BYTES = 300 * 2**20
_MOST_UNPACKED_BYTES = 30_000_000
_MOST_CELLS = 2_000_000
_MOST_ANSWER_BYTES = 10_000_000
_FILLED_CELL = re.compile(r'<(?:\w+:)?c(?=[^>]{0,80}?\sr="([A-Z]{1,3})(\d{1,7})")(\s[^>]{0,160})(?<!/)>')


class _RefusalError(Exception):
    """Its message follows the file's name."""


def _sheets(data: bytes, most_rows: int, most_columns: int) -> dict[str, list[list[str]]]:
    failed = _failed_formulas(data) if data.startswith(b"PK") else {}
    book, sheets = CalamineWorkbook.from_filelike(io.BytesIO(data)), {}
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
            try:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
                merged = sheet.merged_cell_ranges or []
            except MergedCellsNotSupported:  # as in an OpenDocument file
                sheet, merged = book.get_sheet_by_name(about.name, load_merged_cells=False), []
            cells = sheet.to_python(skip_empty_area=False) if sheet.height else []
            rows = [[_text(cell) for cell in row[: most_columns + 1]] for row in cells[: most_rows + 1]]
            _fill_in(rows, merged, failed.get(about.name, ()))
            sheets[about.name] = rows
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


def _failed_formulas(data: bytes) -> dict[str, list[tuple[int, int]]]:
    """By sheet. It also names a stray cell that would fill the memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > _MOST_UNPACKED_BYTES:
            raise MemoryError
        if "xl/workbook.xml" not in archive.namelist():
            return {}
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        parts = {link.attrib["Id"]: posixpath.join("/xl", link.attrib["Target"])[1:] for link in links}
        failed = {}
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
            part = next((parts[value] for key, value in sheet.attrib.items() if key.endswith("}id")), "")
            found = _FILLED_CELL.findall(archive.read(part).decode(errors="replace"))
            cells = [(int(row) - 1, _column(letters), rest) for letters, row, rest in found]
            if cells and (max(c[0] for c in cells) + 1) * (max(c[1] for c in cells) + 1) > _MOST_CELLS:
                raise _RefusalError(
                    f", sheet {sheet.attrib['name'][:40]}: it reaches as far as cell "
                    f"{''.join(found[-1][:2])}. Clear the stray cells, or copy the fleet to a new workbook."
                )
            failed[sheet.attrib["name"]] = [(row, column) for row, column, rest in cells if 't="e"' in rest]
        return failed


def _column(letters: str) -> int:
    return reduce(lambda number, letter: number * 26 + ord(letter) - ord("A") + 1, letters, 0) - 1


def main() -> int:
    """Returns 1 if the workbook is too large, as the library does by crashing."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # A Mac does not take this limit, and has only the one on time.
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY_BYTES,) * 2)
    try:
        answer = json.dumps(_sheets(sys.stdin.buffer.read(), *map(int, sys.argv[1:])))
    except MemoryError:
        return 1
    except _RefusalError as refusal:
        answer = json.dumps(str(refusal))
    except Exception:
        answer = json.dumps(
            " is damaged, locked with a password, or not a spreadsheet. Save it again as .xlsx or CSV."
        )
    except BaseException:  # The library panics.
        answer = json.dumps(
            " has a cell that cannot be read, such as an impossible date. Clear it, or save as CSV."
        )
    if len(answer) > _MOST_ANSWER_BYTES:
        return 1
    sys.stdout.write(answer)
    return 0


if __name__ == "__main__":
    sys.exit(main())

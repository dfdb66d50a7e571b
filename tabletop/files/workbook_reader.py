"""Reads a workbook in a process of its own, since a small one can make the library crash or fill the memory.

Its arguments are the most rows, the most columns and the text for a missing value. It takes the file on
standard input, and writes JSON. It imports nothing of Foretop's, so that it starts quickly.

The library gives only the cells' values. The rest of their meaning is read here from each format: hidden
rows, merged cells, units in number formats, and formulas that failed or have no value.
"""

import contextlib
import io
import json
import posixpath
import re
import sys
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from functools import reduce
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, MergedCellsNotSupported, SheetTypeEnum, SheetVisibleEnum

_MOST_MEMORY_BYTES = 300 * 2**20
_MOST_UNPACKED_BYTES = 30_000_000
_MOST_CELLS = 2_000_000
_MOST_ANSWER_BYTES = 10_000_000
_MEDIA = re.compile(r"(xl/(media|embeddings)|Pictures|Thumbnails)/")
_UNIT = re.compile(
    r"""(?i)(?<![a-z])(["″'′%]|[cm]?m|in(ch(es)?|s)?|ft|feet|yd?s|yd|yards|kn|kts?|knots)\.?$"""
)
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"

Cell = tuple[int, int]


class _RefusalError(Exception):
    """Its message follows the file's name."""


@dataclass
class _Appearance:
    """What one sheet shows besides its values. Rows and columns count from 0."""

    hidden_rows: set[int] = field(default_factory=set)
    merged: list[tuple[Cell, Cell]] = field(default_factory=list)
    units: dict[Cell, str] = field(default_factory=dict)
    """What a number's format writes after it."""
    failed: dict[Cell, str | None] = field(default_factory=dict)
    """Each failed formula's error, or None if it has no value at all."""


def _sheets(
    data: bytes, most_rows: int, most_columns: int, no_value: str
) -> list[tuple[str, list[list[str]], list[int]]]:
    appearances = _zipped(data, most_rows, most_columns) if data.startswith(b"PK") else _xls(data)
    book, sheets = CalamineWorkbook.from_filelike(io.BytesIO(data)), []
    for about in book.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible or about.typ != SheetTypeEnum.WorkSheet:
            continue
        shown = appearances.get(about.name, _Appearance())
        try:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
            shown.merged += sheet.merged_cell_ranges or []
        except MergedCellsNotSupported:  # as in an OpenDocument file
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
        cells = sheet.to_python(skip_empty_area=False) if sheet.height else []
        rows = [
            [
                _text(cell, shown.units.get((down, across), ""))
                for across, cell in enumerate(row[: most_columns + 1])
            ]
            for down, row in enumerate(cells[: most_rows + 1])
        ]
        for (down, across), error in shown.failed.items():
            if down < len(rows) and across <= most_columns:
                rows[down] += [""] * (across + 1 - len(rows[down]))
                rows[down][across] = error or no_value
        for (top, left), (bottom, right) in shown.merged:
            if left == right and top < len(rows) and left < len(rows[top]):
                for below in rows[top + 1 : bottom + 1]:
                    below[left : left + 1] = [rows[top][left]]
        sheets.append((about.name, rows, sorted(row for row in shown.hidden_rows if row < len(rows))))
    return sheets


def _text(cell: object, unit: str) -> str:
    if type(cell) not in (float, int):
        return str(cell)
    assert isinstance(cell, float | int)
    text = f"{cell * (100 if unit == '%' else 1):z.9f}".rstrip("0").rstrip(".")
    # Typed as text, 1.125 could have a thousands mark. As a number it cannot, so it must not look the same.
    return text + "0" * (text[-4:-3] == ".") + " " * unit[:1].isalpha() + unit


def _unit_in(shown: str) -> str:
    found = _UNIT.search(shown.strip())
    return found[1] if found else ""


def _unit_of_format(code: str) -> str:
    """Returns the unit at the end of one of Excel's number formats, such as `0.0 "cm"` or `0\\"`."""
    parts = re.findall(r'"([^"]*)"|\\(.)|\[\$([^]-]*)[^]]*]|[_*].|([%″′])|(.)', code.partition(";")[0])
    return _unit_in("".join("".join(part[:4]) or "0" * bool(part[4].strip()) for part in parts))


def _zipped(data: bytes, most_rows: int, most_columns: int) -> dict[str, _Appearance]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {
            each.filename: each.file_size for each in archive.infolist() if not _MEDIA.match(each.filename)
        }
        if sum(parts.values()) > _MOST_UNPACKED_BYTES:
            raise MemoryError
        if "content.xml" in parts:
            return _ods(ElementTree.fromstring(archive.read("content.xml")), most_rows, most_columns)
        return _xlsx(archive) if "xl/workbook.xml" in parts else {}


def _xlsx(archive: zipfile.ZipFile) -> dict[str, _Appearance]:
    def xml(name: str) -> ElementTree.Element:
        return ElementTree.fromstring(archive.read(name) if name in archive.namelist() else "<none/>")

    links, styles = xml("xl/_rels/workbook.xml.rels"), xml("xl/styles.xml")
    parts = {link.attrib["Id"]: posixpath.join("/xl", link.attrib["Target"])[1:] for link in links}
    codes = {"9": "0%", "10": "0%"} | {
        each.get("numFmtId", ""): each.get("formatCode", "")
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    units = [
        _unit_of_format(codes.get(each.get("numFmtId", ""), ""))
        for each in styles.iterfind("{*}cellXfs/{*}xf")
    ]
    found: dict[str, _Appearance] = defaultdict(_Appearance)
    for sheet in xml("xl/workbook.xml").iterfind(".//{*}sheet"):
        part = next((parts[value] for key, value in sheet.attrib.items() if key.endswith("}id")), "")
        shown, down, widest = found[sheet.attrib["name"]], -1, 0
        for row in xml(part).iterfind("{*}sheetData/{*}row"):
            down, across = int(row.get("r", down + 2)) - 1, -1
            if row.get("hidden") in ("1", "true"):
                shown.hidden_rows.add(down)
            for cell in row:
                across = _column(cell.get("r", "")) if cell.get("r") else across + 1
                widest = max(widest, across) if len(cell) else widest
                deepest = int(re.sub(r"\D", "", cell.get("r", "")) or down + 1)
                if len(cell) and deepest * (widest + 1) > _MOST_CELLS:
                    raise _RefusalError(
                        f", sheet {sheet.attrib['name'][:40]}: it reaches as far as cell {cell.get('r')}. "
                        "Clear the stray cells, or copy the fleet to a new workbook."
                    )
                value, style = cell.findtext("{*}v"), int(cell.get("s", 0))
                if cell.get("t") == "e":
                    shown.failed[down, across] = value
                elif (
                    cell.find("{*}f") is not None and not value and cell.get("t") not in ("str", "inlineStr")
                ):
                    shown.failed[down, across] = None
                elif style < len(units) and units[style]:
                    shown.units[down, across] = units[style]
    return found


def _column(name: str) -> int:
    return (
        reduce(lambda number, letter: number * 26 + ord(letter) - ord("A") + 1, name.rstrip("0123456789"), 0)
        - 1
    )


def _ods(content: ElementTree.Element, most_rows: int, most_columns: int) -> dict[str, _Appearance]:
    found: dict[str, _Appearance] = defaultdict(_Appearance)
    for table in content.iter(f"{_TABLE}table"):
        shown, top = found[table.get(f"{_TABLE}name", "")], 0
        for row in table.iter(f"{_TABLE}table-row"):
            downs, left = (
                range(top, min(top + int(row.get(f"{_TABLE}number-rows-repeated", 1)), most_rows)),
                0,
            )
            top = downs.stop
            if row.get(f"{_TABLE}visibility") in ("collapse", "filter"):
                shown.hidden_rows.update(downs)
            for cell in row:
                repeats = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                acrosses = range(left, min(left + repeats, most_columns))
                left = acrosses.stop
                if len(cell) or cell.get(f"{_TABLE}formula"):
                    _ods_cell(cell, [(down, across) for down in downs for across in acrosses], shown)
    return found


def _ods_cell(cell: ElementTree.Element, places: list[Cell], shown: _Appearance) -> None:
    text = "".join("".join(each.itertext()) for each in cell.iterfind("{*}p"))
    tall, wide = (int(cell.get(f"{_TABLE}number-{each}-spanned", 1)) for each in ("rows", "columns"))
    for down, across in places:
        if tall > 1:
            shown.merged.append(((down, across), (down + tall - 1, across + wide - 1)))
        if cell.get(f"{_TABLE}formula") and text.startswith(("#", "Err:")):
            shown.failed[down, across] = text
        elif cell.get(f"{_TABLE}formula") and not (len(cell) or cell.get(f"{_OFFICE}value-type")):
            shown.failed[down, across] = None
        elif unit := _unit_in(text):
            shown.units[down, across] = unit


def _xls(data: bytes) -> dict[str, _Appearance]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    found: dict[str, _Appearance] = defaultdict(_Appearance)
    for sheet in book.sheets():
        shown = found[sheet.name]
        shown.hidden_rows = {down for down, row in sheet.rowinfo_map.items() if row.hidden}
        for down, row in enumerate(sheet.get_rows()):
            for across, cell in enumerate(row):
                if cell.ctype == xlrd.XL_CELL_ERROR:
                    shown.failed[down, across] = xlrd.error_text_from_code[cell.value]
                elif cell.ctype == xlrd.XL_CELL_NUMBER:
                    code = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
                    shown.units[down, across] = _unit_of_format(code or "")
    return found


def main() -> int:
    """Returns 1 if the workbook is too large, as the library does by crashing."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # A Mac does not take this limit, and has only the one on time.
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY_BYTES,) * 2)
    try:
        answer = json.dumps(_sheets(sys.stdin.buffer.read(), int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]))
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

"""Reads tables as rows of plain cells, and checks them against their layouts."""

import math
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from rules.controls import TableColumn, TableLayout
from tabletop import InputError

Row = Mapping[str, Any]
MOST_ROWS = 100


@dataclass(frozen=True)
class Table:
    """The checked rows of one table. A cell of `effects` is a tuple of words."""

    rows: tuple[Row, ...]

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __getitem__(self, name: str) -> Row:
        return {row["name"]: row for row in self.rows}[name]

    def names(self) -> list[str]:
        return [row["name"] for row in self.rows]

    def covering(self, roll: float) -> Row:
        """Returns the row that covers a roll or, beyond either end, the row at that end."""
        return next((row for row in self.rows if roll <= row["to"]), self.rows[-1])


@cache
def read_defaults(path: Path) -> tuple[tuple[TableLayout, ...], dict[str, list[dict[str, Any]]]]:
    """Reads a TOML file in which each table has a layout's fields, and `rows` of cells in column order."""
    layouts, tables = [], {}
    for name, table in tomllib.loads(path.read_text(encoding="utf-8")).items():
        rows = table.pop("rows")
        layouts.append(TableLayout(name=name, **table))
        tables[name] = [
            dict(zip((column.key for column in layouts[-1].columns), row, strict=True)) for row in rows
        ]
    return tuple(layouts), tables


def read_tables(path: Path, given: Mapping[str, JsonValue]) -> dict[str, Table]:
    """Returns the defaults, replaced by any that are given. Raises `InputError`, naming the bad row."""
    layouts, defaults = read_defaults(path)
    if unknown := sorted(given.keys() - defaults.keys()):
        raise InputError(f"There is no table called {unknown[0][:40]!r}. Choose from: {', '.join(defaults)}.")
    return {
        each.name: _table(each, given.get(each.name, defaults[each.name]), defaults[each.name])
        for each in layouts
    }


def _table(layout: TableLayout, given: object, default: list[dict[str, Any]]) -> Table:
    place = f"The table {layout.title}"
    if not isinstance(given, list) or not 0 < len(given) <= MOST_ROWS:
        raise InputError(f"{place} must be a list of 1 to {MOST_ROWS} rows.")
    rows = [_row(layout, cells, f"{place}, row {number}") for number, cells in enumerate(given, 1)]
    if layout.covers:
        _check_cover(rows, *layout.covers, place)
    if "name" in default[0]:
        names = [row["name"] for row in rows]
        for number, name in enumerate(names, 1):
            if name in names[: number - 1]:
                raise InputError(f"{place}, row {number}: there is already a row called {name}. Rename one.")
            if not layout.open_ended and all(name != row["name"] for row in default):
                raise InputError(f"{place}, row {number}: the rules have no use for {name}. Remove it.")
        if missing := [row["name"] for row in default if row["name"] not in names]:
            raise InputError(f"{place} has no row for {missing[0]}. Add one.")
    return Table(tuple(rows))


def _row(layout: TableLayout, cells: object, place: str) -> Row:
    keys = [column.key for column in layout.columns]
    if not isinstance(cells, dict) or set(cells) != set(keys):
        raise InputError(f"{place}: give exactly these cells: {', '.join(keys)}.")
    row = {
        column.key: _cell(column, cells[column.key], f"{place}, {column.label}") for column in layout.columns
    }
    values = [row[key] for key in layout.rising]
    if values != sorted(values):
        raise InputError(f"{place}: its figures must not fall from left to right.")
    return row


def _cell(column: TableColumn, cell: Any, place: str) -> Any:
    if column.kind == "name":
        if not isinstance(cell, str) or not 0 < len(cell.strip()) <= 80:
            raise InputError(f"{place}: give a name.")
        return " ".join(cell.lower().split()) if column.key == "name" else cell.strip()
    if column.kind == "effects" and isinstance(cell, str):
        words = tuple(filter(None, (" ".join(word.lower().split()) for word in cell.split(","))))
        if set(words) <= set(column.words):
            return words
    if isinstance(cell, str) and cell.strip().lower() in column.words:
        return cell.strip().lower()
    if column.kind in ("choice", "effects"):
        raise InputError(f"{place}: {str(cell)[:40]!r} will not do. Choose from: {', '.join(column.words)}.")
    whole = column.kind == "count"
    is_number = isinstance(cell, int | float) and not isinstance(cell, bool)
    if is_number and column.least <= cell <= column.most and (not whole or cell == math.floor(cell)):
        return int(cell) if whole else float(cell)
    otherwise = "".join(f", or {word}" for word in column.words)
    raise InputError(
        f"{place}: give a {'whole ' * whole}number from {column.least:g} to {column.most:g}{otherwise}."
    )


def _check_cover(rows: list[Row], first: int, last: int, place: str) -> None:
    wanted = first
    for number, row in enumerate(rows, 1):
        if row["from"] > wanted:
            raise InputError(f"{place}, row {number}: nothing covers {wanted}. Start this row there.")
        if row["from"] < wanted:
            raise InputError(f"{place}, row {number}: it overlaps at {row['from']}. Start it at {wanted}.")
        if row["to"] < row["from"]:
            raise InputError(f"{place}, row {number}: it ends before it starts.")
        wanted = row["to"] + 1
    if wanted <= last:
        raise InputError(
            f"{place}, row {len(rows)}: nothing covers {wanted} to {last}. End this row at {last}."
        )

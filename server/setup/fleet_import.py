"""Reads a club's spreadsheet into a draft for the fleet editor, and says how each column was understood."""

import contextlib
from collections.abc import Mapping
from typing import Any

from rules import RuleSet
from rules.card_columns import known_columns
from server.setup.fleet_sheets import Sheet, in_units
from server.web.models import ApiModel
from tabletop import InputError, Units
from tabletop.fleet.columns import Column, ColumnChoice
from tabletop.fleet.completing import completed
from tabletop.fleet.fields import COLUMNS, LENGTHS
from tabletop.fleet.headings import KnownColumn, Vocabulary, slip_for
from tabletop.fleet.rows import Row
from tabletop.fleet.sheets import FleetSheet, read_sheets, with_one_spelling_of_sides
from tabletop.lengths import plain_number

_SAMPLES, _MOST_NOTES = 3, 12


class ImportedColumn(ApiModel):
    heading: str
    key: str
    """What it was taken for, or blank if it is the club's own."""
    units: Units | None
    """Those of its bare numbers, if it holds lengths."""
    samples: list[str]
    slip_for: str | None
    """The key that its heading seems to be a slip for, until the referee has said what it is."""


class Imported(ApiModel):
    sheet: Sheet
    columns: list[ImportedColumn]
    titles: dict[str, str]
    """The title of each key that a column may be given."""
    notes: list[str]


def import_fleet(
    data: bytes,
    name: str,
    *,
    bare_units: Units,
    choices: Mapping[str, ColumnChoice],
    rules: RuleSet[Any],
    tag_size_in: float,
    units: Units,
) -> Imported:
    """Returns the draft in `units`. A cell that cannot be read stays as it was typed, to be mended there."""
    known = Vocabulary(known_columns())
    sheets = read_sheets(data, name, bare_units, known, choices)
    if implied := _implied_choices(sheets, rules, known):
        sheets = read_sheets(data, name, bare_units, known, implied | dict(choices))
    rows, notes = completed(sheets, tag_size_in, units)
    if not rows:
        raise InputError(f"{name} lists no pieces. Add a row for each ship under the headings.")
    notes = [*(note for sheet in sheets for note in sheet.notes), *notes]
    for row in rows:
        try:
            row.check_alignment()
        except InputError as error:
            notes.append(str(error))
    offered = [*COLUMNS, *(column.key for column in rules.card_columns)]
    headings, columns = dict[str, str](), dict[str, ImportedColumn]()
    for sheet in sheets:
        headings |= sheet.card_headings
        absent = [known.columns[key] for key in offered if key not in sheet.columns]
        for column in sheet.columns.values():
            meant = slip_for(column.heading, absent) if column.is_own else None
            if meant and column.heading in choices:
                # An empty column of that name shows, whenever the fleet is read, that this one is no slip.
                headings |= {} if meant.key in COLUMNS else {meant.key: meant.key}
                meant = None
            columns.setdefault(column.heading, _described(column, sheet, known, bare_units, meant))
    cells = [_cells(row) for row in with_one_spelling_of_sides(rows)]
    keys = dict.fromkeys([*offered, *(each.key for each in columns.values() if each.key)])
    return Imported(
        sheet=in_units(cells, headings, bare_units, units),
        columns=list(columns.values()),
        titles={key: known.columns[key].title for key in keys},
        notes=notes[:_MOST_NOTES]
        + [f"There are {len(notes) - _MOST_NOTES} more notes."] * (len(notes) > _MOST_NOTES),
    )


def _implied_choices(
    sheets: list[FleetSheet], rules: RuleSet[Any], known: Vocabulary
) -> dict[str, ColumnChoice]:
    """A heading that two rule sets share, such as Speed, goes to the one that is being played."""
    wanted = {*COLUMNS, *(column.key for column in rules.card_columns)}
    return {
        column.heading: ColumnChoice(meaning.key, meaning.units)
        for sheet in sheets
        for column in sheet.columns.values()
        if column.key not in wanted and not column.is_own
        for meaning in known.meanings(column.heading)
        if meaning.key in wanted and meaning.key not in sheet.columns
    }


def _described(
    column: Column, sheet: FleetSheet, known: Vocabulary, bare_units: Units, meant: KnownColumn | None
) -> ImportedColumn:
    is_length = not column.is_own and known.columns[column.key].is_length
    samples = dict.fromkeys(filter(None, (row.text(column.key)[:40] for row in sheet.rows)))
    return ImportedColumn(
        heading=column.heading,
        key="" if column.is_own else column.key,
        units=(column.units or bare_units) if is_length else None,
        samples=list(samples)[:_SAMPLES],
        slip_for=meant.key if meant else None,
    )


def _cells(row: Row) -> dict[str, str]:
    cells = {"name": "", "side": ""} | {key: row.card_cell(key) for key in row.columns} | dict(row.supplied)
    cells |= {key: row.text(key) for key in ("name", "tag_mount") if key in cells}
    cells |= {"type": row.kind, "tag_mount": cells.get("tag_mount", "").lower()}
    with contextlib.suppress(InputError):
        cells["tag"] = str(row.tag())
    for key in LENGTHS.keys() & cells.keys():
        with contextlib.suppress(InputError):
            cells[key] = f"{plain_number(row.length(key), Units.INCHES)} in" if row.has(key) else ""
    return cells

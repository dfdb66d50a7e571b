"""Finds a fleet sheet's headings, and works out what each one means."""

import difflib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tabletop.errors import InputError
from tabletop.files.csv_text import TITLE_ROWS, Rows, column_letters
from tabletop.fleet.fields import COLUMNS, LENGTHS, PIECE_FIELDS, REQUIRED
from tabletop.lengths import UNIT_NAMES
from tabletop.units import Units

_BY_LETTERS = {column.replace("_", ""): column for column in COLUMNS}
_OTHER_NAMES = {other.replace("_", ""): each.key for each in PIECE_FIELDS for other in each.other_headings}


@dataclass(frozen=True)
class Column:
    index: int
    key: str
    """One of `COLUMNS`, or a ship card's heading in lower case with underscores."""
    units: Units | None = None
    """As in the heading `length (mm)`."""


def _words(heading: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", heading).casefold())


def _meaning(heading: str, names: dict[str, str]) -> tuple[str, Units | None] | None:
    words = _words(heading)
    if key := names.get("".join(words)):
        return key, Units.INCHES if key in LENGTHS and re.search(r'[(\[]["″”]', heading) else None
    if words and words[-1] in UNIT_NAMES:
        stem = words[:-2] if words[-2:-1] == ["in"] else words[:-1]
        if (key := names.get("".join(stem), "")) in LENGTHS:
            return key, UNIT_NAMES[words[-1]]
    return None


def is_heading(cell: str) -> bool:
    return _meaning(cell, _BY_LETTERS | _OTHER_NAMES) is not None


def headings_in(rows: Rows) -> list[int]:
    """Counts the known headings in each of the top rows."""
    return [sum(map(is_heading, row)) for row in rows[:TITLE_ROWS]]


def find_columns(rows: Rows, name: str) -> tuple[int, dict[str, Column]]:
    """Returns the index of the last row of headings, and its columns by key."""
    counts = headings_in(rows)
    if max(counts, default=0) < 2:
        raise InputError(f"{name} has no row of headings. Start it with: {','.join(REQUIRED)}")
    top = next((index for index, count in enumerate(counts) if count >= 4), counts.index(max(counts)))
    exact = {meaning[0] for cell in rows[top] if (meaning := _meaning(cell, _BY_LETTERS))}
    names = _BY_LETTERS | {other: key for other, key in _OTHER_NAMES.items() if key not in exact}

    columns: dict[str, Column] = {}
    for index, cell in enumerate(rows[top]):
        card_key = "_".join(unicodedata.normalize("NFC", cell).lower().split())
        key, units = _meaning(cell, names) or (card_key, None)
        if key in columns:
            raise InputError(
                f"{name}, row {top + 1}: columns {column_letters(columns[key].index)} and "
                f"{column_letters(index)} are both {key!r}. Rename or remove one."
            )
        if key:
            columns[key] = Column(index, key, units)

    absent = [key for key in COLUMNS if key not in columns]
    for key, column in columns.items():
        # Left alone, `lenght` would go to the ship's card and the hull would quietly take its type's length.
        if key not in COLUMNS and (meant := _misspelling_of(key, absent)):
            raise InputError(
                f"{name}, cell {column_letters(column.index)}{top + 1}: did you mean {meant!r} by "
                f"{key[:40]!r}? Correct the heading, or add a column {meant!r} beside it."
            )
    if missing := [key for key in REQUIRED if key in absent]:
        raise InputError(
            f"{name}, row {top + 1}: there is no column for {', '.join(missing)}. "
            f"Every fleet needs {', '.join(REQUIRED)}."
        )
    if units_row := _units_row(rows[top + 1] if top + 1 < len(rows) else (), columns):
        return top + 1, columns | {key: replace(columns[key], units=units_row[key]) for key in units_row}
    return top, columns


def _units_row(cells: Sequence[str], columns: dict[str, Column]) -> dict[str, Units]:
    """Each column's units, if this row under the headings gives those and no piece."""
    words = {
        key: cells[at.index].strip(" ()[].").lower() for key, at in columns.items() if at.index < len(cells)
    }
    lengths = {key: word for key, word in words.items() if key in LENGTHS and word}
    if words.get("tag", "").isdigit() or not all(word in UNIT_NAMES for word in lengths.values()):
        return {}
    return {key: UNIT_NAMES[word] for key, word in lengths.items()}


def _misspelling_of(heading: str, keys: list[str]) -> str | None:
    stem = "_".join(word for word in _words(heading.partition("(")[0]) if word not in UNIT_NAMES)[:40]
    swapped = [key for key in keys if sorted(key) == sorted(stem) and key[0] == stem[0]]
    return next(iter(swapped + difflib.get_close_matches(stem, keys, cutoff=0.82)), None)

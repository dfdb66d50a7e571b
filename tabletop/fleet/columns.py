"""Finds a fleet sheet's row of headings, and gives each column its key and its units."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tabletop.errors import InputError
from tabletop.files.csv_text import TITLE_ROWS, Rows, column_letters
from tabletop.fleet.fields import COLUMNS
from tabletop.fleet.headings import Vocabulary, own_key, units_named, words_of
from tabletop.units import Units


@dataclass(frozen=True)
class Column:
    index: int
    key: str
    """A key of the vocabulary, or else the heading in lower case with underscores."""
    heading: str = ""
    units: Units | None = None
    """As in the heading `length (mm)`, or in a row under it."""
    is_own: bool = False
    """Whether it is the club's own, which Foretop only carries along."""
    written: str = ""
    """The heading to write over it, by which it will be read as the same column again."""


@dataclass(frozen=True)
class ColumnChoice:
    """What the referee says that a column is."""

    key: str
    """A key of the vocabulary, or blank for one of the club's own."""
    units: Units | None = None


def headings_in(rows: Rows, known: Vocabulary) -> list[int]:
    """Counts the known headings in each of the top rows."""
    return [sum(map(known.is_heading, row)) for row in rows[:TITLE_ROWS]]


def heading_row(rows: Rows, known: Vocabulary) -> int:
    """Returns the index of the headings. If they are in another language, it is the first full row."""
    counts = headings_in(rows, known)
    if max(counts, default=0) >= 2:
        return next((index for index, count in enumerate(counts) if count >= 4), counts.index(max(counts)))
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows[:TITLE_ROWS]]
    return next((index for index, count in enumerate(filled) if count >= max(filled) * 0.7), 0)


def find_columns(
    headings: Sequence[str], place: str, known: Vocabulary, choices: Mapping[str, ColumnChoice] | None
) -> dict[str, Column]:
    """Returns a row's columns by key. `choices` are by heading. With None, a repeat is refused."""
    named = {index: " ".join(cell.split()) for index, cell in enumerate(headings) if cell.strip()}
    claims: list[tuple[int, int, int, str, Units | None]] = []
    for index, heading in named.items():
        if (choice := (choices or {}).get(heading)) is None:
            for meaning in known.meanings(heading):
                claims.append((meaning.key not in COLUMNS, meaning.rank, index, meaning.key, meaning.units))
        elif choice.key in known.columns:
            claims.append((-1, 0, index, choice.key, choice.units))
    columns: dict[str, Column] = {}
    for _, rank, index, key, units in sorted(claims, key=lambda claim: claim[:3]):
        taken = any(column.index == index for column in columns.values())
        # A navy that gives a ship's side is still her navy.
        if key not in columns and (not taken or key == "navy"):
            is_plain = not (units or taken or named[index] in (choices or {}))
            columns[key] = Column(index, key, named[index], units, written=named[index] if is_plain else key)
        elif not (taken or rank) and choices is None and (key in COLUMNS or known.columns[key].is_length):
            raise InputError(
                f"{place}: columns {column_letters(columns[key].index)} and {column_letters(index)} are both "
                f"{key!r}. Rename or remove one."
            )
    for index in sorted(named.keys() - {column.index for column in columns.values()}):
        # If it is headed like one of Foretop's, it must not be taken for that when it is read again.
        is_disowned = choices is not None and any(
            named[index] in choices or not each.rank for each in known.meanings(named[index])
        )
        written = named[index] + " (own)" * is_disowned
        keys = (own_key(f"{written} {number}" if number > 1 else written) for number in itertools.count(1))
        key = next(each for each in keys if each not in columns)
        columns[key] = Column(index, key, named[index], is_own=True, written=written)
    return dict(sorted(columns.items(), key=lambda item: item[1].index))


def with_units_row(headings: Sequence[str], cells: Sequence[str]) -> list[str] | None:
    """Returns headings such as `speed (cm)`, if the row under them gives units and no piece."""
    words = [cell.strip(" ()[]-–") for cell in cells]
    if any(letter.isdigit() for word in words for letter in word) or not any(map(units_named, words)):
        return None
    return [
        f"{heading} ({word})" if word and heading.strip() and _is_unit(heading, word) else heading
        for heading, word in itertools.zip_longest(headings, words, fillvalue="")
    ]


def _is_unit(heading: str, word: str) -> bool:
    """A word such as `points` changes nothing. `Knots` does, since such figures are not lengths."""
    says_so = any(units_named(each) == units_named(word) for each in words_of(heading)[1:])
    return bool(units_named(word) and not says_so) or word.lower().startswith(("kn", "kt", "y", "mil", "km"))

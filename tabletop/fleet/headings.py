"""Works out what a heading in a fleet sheet means, and spots one that is a slip for another."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from tabletop.fleet.fields import COLUMNS, PIECE_FIELDS
from tabletop.lengths import UNIT_NAMES
from tabletop.units import Units

_INCH_MARK = re.compile(r"""[(\[]\s*(["″”]|'')\s*[)\]]|["″”]$""")
_EACH_TURN = re.compile(r"(?i)(/| per | a )(turn|move)\b")


@dataclass(frozen=True)
class KnownColumn:
    """A column that Foretop or a rule set reads."""

    key: str
    title: str
    other_headings: tuple[str, ...] = ()
    is_length: bool = False


@dataclass(frozen=True)
class Meaning:
    key: str
    units: Units | None
    rank: int
    """Of the columns that could have this key, the lowest in rank gets it. The key itself has rank 0."""


PIECE_COLUMNS = tuple(
    KnownColumn(each.key, each.title, (*each.labels.values(), *each.other_headings), bool(each.limits))
    for each in PIECE_FIELDS
)


def words_of(heading: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", heading[:200]).casefold())


def _letters(heading: str) -> str:
    return "".join(words_of(heading))


def own_key(heading: str) -> str:
    """Returns the key under which a column that Foretop does not know goes on the cards."""
    return "_".join(unicodedata.normalize("NFC", heading).lower().split())[:190]


def units_named(text: str) -> Units | None:
    """Returns the units in a cell such as `(cm)`, if it holds nothing else."""
    word = text.strip(" ()[].").lower()
    return Units.INCHES if word in ("″", "”", "''") else UNIT_NAMES.get(word)


class Vocabulary:
    """The headings that are understood: a piece's own, and those of some rule sets' cards."""

    def __init__(self, cards: Sequence[KnownColumn] = ()) -> None:
        self.columns: dict[str, KnownColumn] = {}
        self._names: dict[str, list[tuple[str, int]]] = {}
        for column in (*PIECE_COLUMNS, *cards):
            self.columns.setdefault(column.key, column)
            for rank, name in enumerate((column.key, column.title, *column.other_headings)):
                self._names.setdefault(_letters(name), []).append((column.key, rank))

    def meanings(self, heading: str) -> list[Meaning]:
        """Returns what a heading could mean, with the units that it ends in. A piece's columns come first."""
        words = words_of(_EACH_TURN.sub("", heading[:200]))
        readings = [(words, Units.INCHES if _INCH_MARK.search(heading.strip()) else None)]
        if words and words[-1] in UNIT_NAMES:
            readings.append((words[:-2] if words[-2:-1] == ["in"] else words[:-1], UNIT_NAMES[words[-1]]))
        for stem, units in readings:
            if found := self._names.get("".join(stem)):
                return [Meaning(key, units, rank) for key, rank in found]
        return []

    def is_heading(self, cell: str) -> bool:
        return bool(self.meanings(cell))


def slip_for(heading: str, absent: Iterable[KnownColumn]) -> KnownColumn | None:
    """Returns the absent column that a heading seems to have been meant for."""
    words = [word for word in words_of(heading.partition("(")[0]) if word not in UNIT_NAMES]
    stem, whole = "".join(words)[:40], "_".join(["", *words_of(heading), ""])
    for column in absent:
        if column.key == "player":  # It holds no figure, so nothing fights the worse for its loss.
            continue
        key = _letters(column.key)
        if sorted(key) == sorted(stem) and (key[0] == stem[0] or len(key) == 2):
            return column
        if column.key in COLUMNS:
            # Many of these begin with "tag", which alone makes two of them much alike.
            names, cutoff = [key], 0.82
        elif f"_{column.key}_" in whole:
            return column
        else:
            names, cutoff = [key, *map(_letters, column.other_headings)], 0.8
        if difflib.get_close_matches(stem, names, cutoff=cutoff):
            return column
    return None


def card_slip(headings: Mapping[str, str], wanted: Sequence[KnownColumn], known: Vocabulary) -> str | None:
    """Returns a message if one of a fleet's own columns seems meant for a column that the rules lack."""
    absent = [column for column in wanted if column.key not in headings]
    for key, heading in headings.items():
        if key not in known.columns and (meant := slip_for(heading, absent)):
            return slip_message(heading, meant)
    return None


def slip_message(heading: str, meant: KnownColumn) -> str:
    return (
        f"did you mean {meant.key!r} by the heading {heading[:40]!r}? Correct it, or add a column "
        f"{meant.key!r} beside it."
    )

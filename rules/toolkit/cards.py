"""Reads a ship's own columns from the fleet file."""

import re
from collections.abc import Mapping, Sequence

from rules.toolkit.tables import Row, Table
from tabletop import InputError, Piece, Units, parse_length
from tabletop.fleet.piece_types import family_of
from tabletop.lengths import parse_calibre

YES_NO = ("yes", "no")
_YES, _NO = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0", "-", "none")


class Cells:
    """A reader of one ship's cells. Each method raises `InputError`, naming the ship and the column."""

    def __init__(self, piece: Piece) -> None:
        self._piece = piece

    def problem(self, key: str, message: str) -> InputError:
        return InputError(f"The card of {self._piece.name} ({key}): {message}")

    def text(self, key: str, default: str = "") -> str:
        return " ".join(self._piece.card.get(key, "").split()) or default

    def flag(self, key: str, default: bool = False) -> bool:
        text = self.text(key).lower()
        if text and text not in _YES + _NO:
            raise self.problem(key, f"{text[:40]!r} will not do. Write yes or no.")
        return text in _YES if text else default

    def word(self, key: str, words: Sequence[str], default: str) -> str:
        text = self.text(key, default).lower()
        if text != default and text not in words:
            raise self.problem(key, f"{text[:40]!r} will not do. Choose from: {', '.join(words)}.")
        return text

    def number(self, key: str, default: float, most: float = 999) -> float:
        text = self.text(key).replace(",", ".")
        if text and not (re.fullmatch(r"[0-9]{1,5}(\.[0-9]{1,6})?", text) and float(text) <= most):
            raise self.problem(key, f"{text[:40]!r} will not do. Give a plain number from 0 to {most:g}.")
        return float(text) if text else default

    def calibre(self, key: str, default_in: float, most_in: float) -> float:
        """Returns the inches of a bore or a thickness, which may be given in any unit."""
        if (given_in := parse_calibre(self.text(key))) is not None and 0 <= given_in <= most_in:
            return given_in
        try:
            return self.number(key, default_in, most_in)
        except InputError:
            raise self.problem(
                key, f"{self.text(key)[:40]!r} will not do. Write it with its unit, like 152 mm."
            ) from None

    def count(self, key: str, default: int, most: int = 999) -> int:
        number = self.number(key, default, most)
        if number != int(number):
            raise self.problem(key, "give a whole number.")
        return int(number)

    def length(self, key: str, default_in: float, units: Units) -> float:
        try:
            return parse_length(self.text(key), units) if self.text(key) else default_in
        except InputError as error:
            raise self.problem(key, str(error)) from None

    def row(self, table: Table, other_names: Mapping[str, str]) -> Row:
        """Returns the table's row that is named in the ship's `class` column, or else by its type."""
        name = self.text("class", self._piece.type).lower()
        names = (name, other_names.get(name), family_of(name), other_names.get(family_of(name)))
        name = next((each for each in names if each and each in table.names()), name)
        if name not in table.names():
            raise self.problem(
                "class", f"these rules have no {name[:40]}. Choose from: {', '.join(table.names())}."
            )
        return table[name]

"""Reads one row of a fleet sheet as a piece."""

import contextlib
import difflib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tabletop.errors import InputError
from tabletop.files.csv_text import column_letters
from tabletop.fleet.columns import Column, is_heading
from tabletop.fleet.fields import COLUMNS, LENGTHS, PIECE_FIELDS, PieceField
from tabletop.fleet.piece_types import PIECE_TYPES, PieceType
from tabletop.fleet.pieces import Piece
from tabletop.lengths import parse_length
from tabletop.units import Units

MAX_TAG = 2319
"""The last tag of OpenCV's largest dictionary."""
MAX_NAME_CHARACTERS = 80

_NOTHING = {"", "-", "–", "\N{EM DASH}", "n/a"}
_DATE = re.compile(r"\d{4}-\d\d-\d\d( [\d:]+)?|\d\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")


class CellError(InputError):
    def __init__(self, place: str, key: str, reason: str) -> None:
        super().__init__(f"{place} ({key}): {reason}")
        self.key, self.reason = key, reason


def piece_from_cells(cells: Mapping[str, str], units: Units) -> Piece:
    """Reads a piece from a form's cells, which are keyed by column. Raises `CellError`."""
    columns = {key: Column(index, key) for index, key in enumerate(cells)}
    return Row("The form", 1, list(cells.values()), columns, units, None).piece()


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).replace("\N{ZERO WIDTH SPACE}", "").split())


@dataclass(frozen=True)
class Row:
    source: str
    number: int
    cells: Sequence[str]
    columns: dict[str, Column]
    units: Units
    decimal_mark: str | None

    @property
    def is_filler(self) -> bool:
        """Whether the row is blank, ruled off, a comment, or the headings again."""
        text = _tidy("".join(self.cells))
        if text.startswith("#"):
            return not self.text("tag").lstrip("#")[:1].isdigit()
        return not text.strip("-–= ") or (is_heading(self.text("tag")) and is_heading(self.text("type")))

    def cell(self, key: str) -> str:
        column = self.columns.get(key)
        return self.cells[column.index].strip() if column and column.index < len(self.cells) else ""

    def text(self, key: str) -> str:
        return _tidy(self.cell(key))

    def problem(self, key: str, message: str) -> CellError:
        column = self.columns.get(key)
        place = f"cell {column_letters(column.index)}{self.number}" if column else f"row {self.number}"
        return CellError(f"{self.source}, {place}", key, message)

    def label(self, key: str, *, required: bool = True) -> str:
        text = self.text(key)
        if required and not text:
            raise self.problem(key, "it is empty. Fill it in, or start the row with # if it is only a note.")
        if len(text) > MAX_NAME_CHARACTERS:
            raise self.problem(key, f"it is over {MAX_NAME_CHARACTERS} characters long. Shorten it.")
        return text

    def tag(self) -> int:
        text = self.label("tag")
        whole = re.fullmatch(r"[#'+]?(\d{1,9})(?:[.,]0{1,2})?", text)
        if not whole or int(whole[1]) > MAX_TAG:
            raise self.problem(
                "tag", f"{text!r} is not a tag. Give the number printed beside it, from 0 to {MAX_TAG}."
            )
        return int(whole[1])

    def length(self, key: str, default_in: float | None = None) -> float:
        text = self.text(key)
        if text.lower() in _NOTHING and default_in is not None:
            return default_in
        if _DATE.fullmatch(text):
            raise self.problem(
                key, f"the spreadsheet has made a date of it, {text}. Type a fraction as 0 1/2, or as 0.5."
            )
        units = (key in self.columns and self.columns[key].units) or self.units
        limits = LENGTHS[key]
        try:
            return limits.check(parse_length(text, units, decimal_mark=self.decimal_mark), units)
        except InputError as error:
            # 1,125 is not in doubt where a thousand times as much would be absurd.
            with contextlib.suppress(InputError):
                small_in = limits.check(parse_length(text.replace(",", "."), units), units)
                if small_in * 1000 > limits.most_in:
                    return small_in
            raise self.problem(key, str(error)) from None

    def piece_type(self, kind: str) -> PieceType:
        if kind in PIECE_TYPES:
            return PIECE_TYPES[kind]
        # Even with sizes of its own, a misspelt torpedo must not sail as a ship.
        if close := difflib.get_close_matches(kind, ["torpedo", "periscope", "marker"], cutoff=0.82):
            raise self.problem("type", f"{kind!r} is not a type. Did you mean {close[0]!r}?")
        length_in, beam_in = self.length("length", 0), self.length("beam", 0)
        if length_in and beam_in:
            return PieceType(length_in, beam_in, turning_radius_in=length_in)
        close = difflib.get_close_matches(kind, PIECE_TYPES, n=1, cutoff=0.5)
        raise self.problem(
            "type",
            f"{kind!r} has no standard size. {f'Did you mean {close[0]!r}? ' if close else ''}"
            f"Give this piece a length and a beam, or use one of {', '.join(PIECE_TYPES)}.",
        )

    def value(self, field: PieceField, so_far: Piece, sizes: PieceType) -> Any:
        if not field.limits:
            return self.label(field.key, required=field.required)
        return self.length(field.key, None if field.required else field.usual_in(so_far, sizes))

    def piece(self) -> Piece:
        headed = {column.index for column in self.columns.values()}
        for index, cell in enumerate(self.cells):
            # Unheaded columns further left are row numbers or margins. Past the end, cells have slipped.
            if index > max(headed, default=0) and cell.strip():
                raise InputError(
                    f"{self.source}, cell {column_letters(index)}{self.number}: {cell[:40]!r} has no "
                    "heading. Give its column one, or put quotation marks round any cell that holds a comma."
                )
        name, kind, tag = self.label("name"), self.label("type").lower(), self.tag()
        sizes = self.piece_type(kind)
        card = {key: self.cell(key) for key in self.columns if key not in COLUMNS and self.cell(key)}
        piece = Piece(name, kind, tag, tag_size_in=0, tag_height_in=0, card=card)
        for field in PIECE_FIELDS:
            if field.key not in ("name", "type", "tag"):
                piece = replace(piece, **{field.attribute: self.value(field, piece, sizes)})
        if piece.is_ship or piece.is_torpedo:
            self.check_hull(piece)
        return piece

    def check_hull(self, piece: Piece) -> None:
        for key, size_in in (("length", piece.length_in), ("beam", piece.beam_in)):
            if size_in < 0.01:
                raise self.problem(key, "it is too small. Measure the model, or leave the cell empty.")
        if piece.beam_in > piece.length_in:
            raise self.problem("beam", "the beam is more than the length. Check both, and their order.")
        if piece.is_ship and piece.tag_from_bow_in > piece.length_in + 1e-6:
            raise self.problem(
                "tag_from_bow", "the mast would stand behind the stern. Check this and the ship's length."
            )

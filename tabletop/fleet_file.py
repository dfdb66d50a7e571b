"""The fleet file: one row for each tagged piece."""

import contextlib
import difflib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tabletop.errors import InputError
from tabletop.files import read_small_file
from tabletop.fleet_columns import COLUMNS, LENGTHS, Column, find_columns, is_heading
from tabletop.lengths import LengthLimits, decimal_mark_of, parse_length, plain_number
from tabletop.piece_types import PIECE_TYPES, PieceType
from tabletop.pieces import Fleet, Piece
from tabletop.sheets import Rows, column_letters, csv_from_rows, rows_from_csv
from tabletop.units import Units

MAX_TAG = 2319
"""The last tag of OpenCV's largest dictionary."""
MAX_NAME_CHARACTERS = 80
_MAX_PROBLEMS = 8

_LIMITS = {
    "tag_size": LengthLimits(0.2, 18),
    "tag_height": LengthLimits(0, 60),
    "length": LengthLimits(0, 120),
    "beam": LengthLimits(0, 36),
    "tag_from_bow": LengthLimits(0, 120),
    "turning_radius": LengthLimits(0, 600),
}
_NOTHING = {"", "-", "–", "\N{EM DASH}", "n/a"}


def read_fleet(path: Path, units: Units) -> Fleet:
    """The pieces in a CSV file, whose bare numbers are in `units`. `InputError` names each bad cell."""
    return decode_fleet(read_small_file(path), str(path), units)


def decode_fleet(data: bytes, name: str, units: Units) -> Fleet:
    """As `read_fleet`, for the bytes of a file called `name`."""
    return fleet_from_rows(rows_from_csv(data, name, is_heading), name, units)


def fleet_from_rows(rows: Rows, name: str, units: Units) -> Fleet:
    """As `read_fleet`, for a sheet's cells as text, with its headings and anything above them."""
    top, columns = find_columns(rows, name)
    measured = {column.index for key, column in columns.items() if key in LENGTHS}
    mark = decimal_mark_of(row[index] for row in rows[top + 1 :] for index in measured if index < len(row))
    pieces: list[Piece] = []
    row_of_tag: dict[int, int] = {}
    problems: list[str] = []
    for number, cells in enumerate(rows[top + 1 :], top + 2):
        row = _Row(name, number, cells, columns, units, mark)
        if row.is_filler:
            continue
        try:
            piece = row.piece()
            if (first := row_of_tag.setdefault(piece.tag, number)) != number:
                raise row.problem("tag", f"row {first} has tag {piece.tag} too. Give each piece its own.")
            pieces.append(piece)
        except InputError as error:
            if len(problems) == _MAX_PROBLEMS:
                problems.append("There are more problems further down.")
                break
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems))
    if not pieces:
        raise InputError(f"{name} lists no pieces. Add a row for each ship under the headings.")
    return Fleet(tuple(pieces))


def fleet_csv(fleet: Fleet, units: Units) -> str:
    """A fleet file that `read_fleet` reads back, given the same units. No cell in it runs as a formula."""
    card_keys = list(dict.fromkeys(key for piece in fleet for key in piece.card))
    rows = [
        [
            *(piece.name, piece.side, piece.type, str(piece.tag)),
            *(plain_number(getattr(piece, f"{key}_in"), units) for key in LENGTHS),
            *(piece.card.get(key, "") for key in card_keys),
        ]
        for piece in fleet
    ]
    return csv_from_rows([[*COLUMNS, *card_keys], *rows])


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).replace("\N{ZERO WIDTH SPACE}", "").split())


@dataclass(frozen=True)
class _Row:
    source: str
    number: int
    cells: Sequence[str]
    columns: dict[str, Column]
    units: Units
    decimal_mark: str | None

    @property
    def is_filler(self) -> bool:
        """Blank, a comment, or the headings again."""
        text = _tidy("".join(self.cells))
        if text.startswith("#"):
            return not self.text("tag").lstrip("#")[:1].isdigit()
        return not text or (is_heading(self.text("tag")) and is_heading(self.text("type")))

    def cell(self, key: str) -> str:
        column = self.columns.get(key)
        return self.cells[column.index].strip() if column and column.index < len(self.cells) else ""

    def text(self, key: str) -> str:
        return _tidy(self.cell(key))

    def problem(self, key: str, message: str) -> InputError:
        column = self.columns.get(key)
        place = f"cell {column_letters(column.index)}{self.number}" if column else f"row {self.number}"
        return InputError(f"{self.source}, {place} ({key}): {message}")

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
        units = (key in self.columns and self.columns[key].units) or self.units
        limits = _LIMITS[key]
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

    def piece(self) -> Piece:
        headed = {column.index for column in self.columns.values()}
        for index, cell in enumerate(self.cells):
            # Unheaded columns further left are row numbers or margins. Past the end, cells have slipped.
            if index > max(headed) and cell.strip():
                raise InputError(
                    f"{self.source}, cell {column_letters(index)}{self.number}: {cell[:40]!r} has no "
                    "heading. Give its column one, or put quotation marks round any cell that holds a comma."
                )
        name, kind, tag = self.label("name"), self.label("type").lower(), self.tag()
        usual = self.piece_type(kind)
        piece = Piece(
            name=name,
            side=self.label("side", required=False),
            type=kind,
            tag=tag,
            tag_size_in=self.length("tag_size"),
            tag_height_in=self.length("tag_height"),
            length_in=self.length("length", usual.length_in),
            beam_in=self.length("beam", usual.beam_in),
            turning_radius_in=self.length("turning_radius", usual.turning_radius_in),
            card={key: self.cell(key) for key in self.columns if key not in COLUMNS and self.cell(key)},
        )
        # A mast stands amidships. A torpedo's tag lies just behind the tip, which its margin leaves showing.
        usual_in = piece.tag_size_in if piece.is_torpedo else piece.length_in / 2
        piece = replace(piece, tag_from_bow_in=self.length("tag_from_bow", usual_in))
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

"""Lists a piece's fields, from which the fleet file's columns and the fleet editor's boxes are made.

To add one, give `Piece` an attribute with a default, and add its row to `PIECE_FIELDS`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from tabletop.fleet.piece_types import PieceType
from tabletop.fleet.pieces import Piece
from tabletop.lengths import LengthLimits


@dataclass(frozen=True)
class PieceField:
    """One column of the fleet file, and the attribute of `Piece` that it fills."""

    key: str
    """The column's heading."""
    limits: LengthLimits | None = None
    """Giving these makes it a length, whose attribute ends in `_in`. Otherwise it is text."""
    required: bool = False
    usual_in: Callable[[Piece, PieceType], float] = lambda _piece, _sizes: 0.0
    """What a blank length stands for, given the piece's earlier fields and its type's sizes."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """The label of its box in the editor, for each of "ship", "torpedo" and "other" that has one."""
    other_headings: tuple[str, ...] = ()

    @property
    def attribute(self) -> str:
        return f"{self.key}_in" if self.limits else self.key


def _usual_tag_from_bow_in(piece: Piece, _sizes: PieceType) -> float:
    # A mast stands amidships. A torpedo's tag lies just behind the tip, which its margin leaves showing.
    return piece.tag_size_in if piece.is_torpedo else piece.length_in / 2


PIECE_FIELDS = (
    PieceField("name", required=True, other_headings=("ship_name",)),
    PieceField("side"),
    PieceField("type", required=True, other_headings=("ship_type",)),
    PieceField("tag", required=True, other_headings=("tag_id", "tag_number")),
    PieceField(
        "tag_size",
        LengthLimits(0.2, 18),
        required=True,
        labels={"ship": "Tag size", "torpedo": "Tag size", "other": "Tag size"},
    ),
    PieceField(
        "tag_height",
        LengthLimits(0, 60),
        required=True,
        labels={"ship": "Mast height", "torpedo": "Tag height", "other": "Tag height"},
        other_headings=("mast_height",),
    ),
    PieceField(
        "length",
        LengthLimits(0, 120),
        usual_in=lambda _piece, sizes: sizes.length_in,
        labels={"ship": "Length", "torpedo": "Length"},
    ),
    PieceField(
        "beam",
        LengthLimits(0, 36),
        usual_in=lambda _piece, sizes: sizes.beam_in,
        labels={"ship": "Beam", "torpedo": "Beam"},
        other_headings=("width",),
    ),
    PieceField(
        "tag_from_bow",
        LengthLimits(0, 120),
        usual_in=_usual_tag_from_bow_in,
        labels={"ship": "Mast from bow", "torpedo": "Tag from tip"},
        other_headings=("mast_from_bow",),
    ),
    PieceField(
        "turning_radius",
        LengthLimits(0, 600),
        usual_in=lambda _piece, sizes: sizes.turning_radius_in,
        labels={"ship": "Turning radius"},
        other_headings=("turn_radius",),
    ),
)
COLUMNS = tuple(each.key for each in PIECE_FIELDS)
REQUIRED = tuple(each.key for each in PIECE_FIELDS if each.required)
LENGTHS = {each.key: each.limits for each in PIECE_FIELDS if each.limits}
"""The limits of each column that holds a length."""


def cells_of(piece: Piece, write_length: Callable[[float], str]) -> dict[str, str]:
    """Returns a piece's fields as text, by column."""
    values = {each.key: getattr(piece, each.attribute) for each in PIECE_FIELDS}
    return {key: write_length(value) if key in LENGTHS else str(value) for key, value in values.items()}

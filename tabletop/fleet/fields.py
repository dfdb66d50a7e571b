"""Lists a piece's fields, from which the fleet file's columns and the fleet editor's boxes are made.

To add one, give `Piece` an attribute with a default, and add its row to `PIECE_FIELDS`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from tabletop.fleet.piece_types import PieceType
from tabletop.fleet.pieces import Piece
from tabletop.fleet.tag_mounts import usual_ahead_in
from tabletop.lengths import LengthLimits


@dataclass(frozen=True)
class PieceField:
    """One column of the fleet file, and the attribute of `Piece` that it fills."""

    key: str
    """The column's heading."""
    title: str
    limits: LengthLimits | None = None
    """Giving these makes it a length, whose attribute ends in `_in`."""
    is_angle: bool = False
    """Whether it is typed in degrees. Its attribute then ends in `_rad`."""
    required: bool = False
    usual_in: Callable[[Piece, PieceType], float] = lambda _piece, _sizes: 0.0
    """What a blank length stands for, given the piece's earlier fields and its type's sizes."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """The label of its box in the editor, for each of "ship", "torpedo" and "other" that has one."""
    other_headings: tuple[str, ...] = ()
    """What else a club may head it, the likeliest first. Its title and labels are understood too."""

    @property
    def attribute(self) -> str:
        return self.key + ("_in" if self.limits else "_rad" if self.is_angle else "")


def _usual_tag_from_bow_in(piece: Piece, _sizes: PieceType) -> float:
    # A mast stands amidships. A torpedo's tag lies just behind the tip, which its margin leaves showing.
    return piece.tag_size_in if piece.is_torpedo else piece.length_in / 2


PIECE_FIELDS = (
    PieceField(
        "name", "Name", required=True, other_headings=("ship name", "ship", "vessel", "ships", "unit")
    ),
    PieceField(
        "side", "Side", other_headings=("team", "force", "fleet", "nation", "nationality", "country", "navy")
    ),
    PieceField("type", "Type", required=True, other_headings=("ship type", "kind", "category", "class")),
    PieceField("tag", "Tag", required=True, other_headings=("tag id", "tag number", "tag no", "aruco")),
    PieceField(
        "tag_size",
        "Tag size",
        LengthLimits(0.2, 18),
        required=True,
        labels={"ship": "Tag size", "torpedo": "Tag size", "other": "Tag size"},
    ),
    PieceField(
        "tag_height",
        "Tag height",
        LengthLimits(0, 60),
        labels={"ship": "Tag height", "torpedo": "Tag height", "other": "Tag height"},
        other_headings=("mast height", "mast", "height", "height of mast"),
    ),
    PieceField(
        "length",
        "Model's length",
        LengthLimits(0, 120),
        usual_in=lambda _piece, sizes: sizes.length_in,
        labels={"ship": "Length", "torpedo": "Length"},
        other_headings=("model length", "hull length", "loa", "length overall"),
    ),
    PieceField(
        "beam",
        "Model's beam",
        LengthLimits(0, 36),
        usual_in=lambda _piece, sizes: sizes.beam_in,
        labels={"ship": "Beam", "torpedo": "Beam"},
        other_headings=("width", "model beam", "model width"),
    ),
    PieceField(
        "tag_from_bow",
        "Mast from bow",
        LengthLimits(0, 120),
        usual_in=_usual_tag_from_bow_in,
        labels={"ship": "Mast from bow", "torpedo": "Tag from tip"},
    ),
    PieceField(
        "turning_radius",
        "Turning radius",
        LengthLimits(0, 600),
        usual_in=lambda _piece, sizes: sizes.turning_radius_in,
        labels={"ship": "Turning radius"},
        other_headings=("turn radius",),
    ),
    PieceField("tag_mount", "Tag mount"),
    PieceField(
        "tag_ahead",
        "Tag ahead of mast",
        LengthLimits(-120, 120),
        usual_in=lambda piece, _sizes: usual_ahead_in(piece),
        labels={"ship": "Tag ahead of mast"},
    ),
    PieceField(
        "tag_starboard", "Tag to starboard", LengthLimits(-36, 36), labels={"ship": "Tag to starboard"}
    ),
    PieceField("tag_twist", "Tag twist", is_angle=True, labels={"ship": "Tag twist, degrees"}),
    PieceField("tag_sigma", "Doubt in the tag's place", LengthLimits(0, 60)),
)
COLUMNS = tuple(each.key for each in PIECE_FIELDS)
MOUNT_COLUMNS = COLUMNS[COLUMNS.index("tag_mount") :]
"""A file has these only if some ship needs them."""
REQUIRED = tuple(each.key for each in PIECE_FIELDS if each.required)
LENGTHS = {each.key: each.limits for each in PIECE_FIELDS if each.limits}
"""The limits of each column that holds a length."""

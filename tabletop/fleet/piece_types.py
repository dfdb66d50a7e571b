"""Lists the sizes that a piece takes from its type when the fleet file leaves them out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PieceType:
    length_in: float
    beam_in: float
    turning_radius_in: float


# Surface ships' lengths and radii are Sampson's, whose destroyers run from 9.5 to 11.25. The rest are ours.
PIECE_TYPES = {
    "destroyer": PieceType(10.5, 1.5, 10),
    "cruiser": PieceType(14, 2, 13.75),
    "battleship": PieceType(20, 3, 17.75),
    "merchantman": PieceType(8, 1.5, 13.75),
    "submarine": PieceType(8, 1, 10),
    "torpedo": PieceType(7, 0.25, 0),
    "periscope": PieceType(0, 0, 10),
    "marker": PieceType(0, 0, 0),
}

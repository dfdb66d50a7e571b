"""Lengths, poses, pieces and the geometry between them. No clock, camera or randomness."""

from tabletop.errors import InputError
from tabletop.fleet_file import fleet_csv, read_fleet
from tabletop.interceptions import Verdict
from tabletop.lengths import format_length, format_sigma, parse_length
from tabletop.piece_types import PIECE_TYPES
from tabletop.pieces import Fleet, Piece
from tabletop.placements import Placement, Range, range_between
from tabletop.poses import Pose
from tabletop.units import Units

__all__ = [
    "PIECE_TYPES",
    "Fleet",
    "InputError",
    "Piece",
    "Placement",
    "Pose",
    "Range",
    "Units",
    "Verdict",
    "fleet_csv",
    "format_length",
    "format_sigma",
    "parse_length",
    "range_between",
    "read_fleet",
]

"""Defines lengths, poses, pieces and the geometry between them, with no clock, camera or randomness."""

from tabletop.errors import InputError
from tabletop.fleet.fleet_file import fleet_csv, read_fleet
from tabletop.fleet.piece_types import PIECE_TYPES
from tabletop.fleet.pieces import Fleet, Piece
from tabletop.geometry.interceptions import Verdict
from tabletop.geometry.placements import Placement, Range, range_between
from tabletop.geometry.poses import Pose
from tabletop.lengths import format_length, format_sigma, parse_length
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

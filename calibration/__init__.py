"""Solves the camera model from anchors' corners and the referee's tapes, and plans and prints for a hall."""

from calibration.calibration import Calibration
from calibration.calibration_file import read_calibration, write_calibration
from calibration.floor import Anchor, Floor, Tape
from calibration.floor_file import floor_toml, read_floor
from calibration.solver.survey import Survey

__all__ = [
    "Anchor",
    "Calibration",
    "Floor",
    "Survey",
    "Tape",
    "floor_toml",
    "read_calibration",
    "read_floor",
    "write_calibration",
]

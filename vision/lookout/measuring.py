"""From each frame to a report. Nothing else in the lookout knows how pieces are found."""

from calibration import Calibration
from tabletop import Fleet
from vision import Rangefinder
from vision.cameras import Frame
from vision.lookout.messages import PieceState, Report


class Measurer:
    def __init__(self, calibration: Calibration, fleet: Fleet, earlier: Report | None) -> None:
        """`earlier` is the last report before a restart, whose hidden pieces must not be forgotten."""
        self._rangefinder = Rangefinder(calibration, fleet)
        self._pieces = dict(earlier.pieces) if earlier else {}

    def update(self, frame: Frame) -> Report:
        """Raises `InputError` when the frame does not fit the calibration."""
        measurement = self._rangefinder.measure(frame.pixels)
        for tag, placement in measurement.placements.items():
            self._pieces[tag] = PieceState(placement, frame.time_s)
        return Report(frame.time_s, dict(self._pieces), measurement.duplicates)

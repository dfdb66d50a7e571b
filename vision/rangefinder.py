"""Measures one picture, with no memory of any other."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from calibration import Calibration
from calibration.dictionaries import tag_count
from calibration.placing import place
from tabletop import Fleet, InputError, Placement, Range, format_length, range_between
from tabletop.arrays import Array
from vision.reading.reader import TagReader, WantedTag
from vision.reading.sightings import Sighting


@dataclass(frozen=True, eq=False)
class Measurement:
    fleet: Fleet
    placements: dict[int, Placement]
    """By tag, in the fleet's order. Only pieces in the picture."""
    duplicates: tuple[int, ...]
    """Tags that are on the floor twice, and so are not placed."""
    sightings: tuple[Sighting, ...]

    def ranges(self) -> list[Range]:
        """One for each pair that has no torpedo."""
        masts = [placement for tag, placement in self.placements.items() if not self.fleet[tag].is_torpedo]
        return [range_between(first, second) for first, second in combinations(masts, 2)]


def fleet_reader(calibration: Calibration, fleet: Fleet) -> TagReader:
    """A reader for this fleet's tags. Raises `InputError` if the fleet cannot be used on this floor."""
    anchors = {anchor.tag for anchor in calibration.hall_anchors}
    lens_in = float(calibration.camera.position_in[2])
    for piece in fleet:
        if piece.tag in anchors:
            raise InputError(
                f"{piece.name} has tag {piece.tag}, which is an anchor's. Give it another in the fleet file."
            )
        if piece.tag >= tag_count(calibration.dictionary):
            raise InputError(
                f"{piece.name} has tag {piece.tag}, but {calibration.dictionary} ends at "
                f"{tag_count(calibration.dictionary) - 1}. Correct it in the fleet file."
            )
        if piece.tag_height_in > 0.7 * lens_in:
            mast, lens = (
                format_length(height, calibration.units) for height in (piece.tag_height_in, lens_in)
            )
            raise InputError(
                f"{piece.name}'s tag_height is {mast}, under a camera only {lens} up. Check the fleet file, "
                f"whose bare numbers are in the floor's units ({calibration.units})."
            )
    wanted = [WantedTag(piece.tag, piece.tag_size_in, piece.tag_height_in) for piece in fleet]
    return TagReader(calibration.camera, calibration.dictionary, wanted)


class Rangefinder:
    def __init__(self, calibration: Calibration, fleet: Fleet) -> None:
        self.calibration, self.fleet = calibration, fleet
        self._reader = fleet_reader(calibration, fleet)

    def measure(self, pixels: Array, name: str = "The picture") -> Measurement:
        """Raises `InputError` if the grey picture is not of the calibration's size."""
        self.calibration.check_size(pixels, name)
        sightings = self._reader.search(pixels)
        counts = Counter(sighting.tag for sighting in sightings)
        by_tag = {sighting.tag: sighting for sighting in sightings}
        pieces = [piece for piece in self.fleet if counts[piece.tag] == 1]
        placements = place(
            self.calibration,
            pieces,
            np.array([by_tag[piece.tag].corners_px for piece in pieces]),
            np.array([by_tag[piece.tag].sigma_px for piece in pieces]),
        )
        return Measurement(
            fleet=self.fleet,
            placements={placement.tag: placement for placement in placements},
            duplicates=tuple(piece.tag for piece in self.fleet if counts[piece.tag] > 1),
            sightings=tuple(sightings),
        )

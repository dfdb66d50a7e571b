"""Reads a calibration's anchors in a later picture, and notices a picture that is mirrored."""

from collections import Counter
from collections.abc import Collection, Sequence

import cv2

from calibration import Calibration
from tabletop.arrays import Array
from vision.reading.reader import TagReader, WantedTag
from vision.reading.sightings import Sighting


def anchor_reader(calibration: Calibration) -> TagReader:
    wanted = [WantedTag(anchor.tag, anchor.size_in, 0.0) for anchor in calibration.anchors]
    return TagReader(calibration.camera, calibration.dictionary, wanted)


def once_each(sightings: Sequence[Sighting], tags: Collection[int]) -> dict[int, Array]:
    """Returns the corners of each of those tags that was seen exactly once."""
    counts = Counter(sighting.tag for sighting in sightings)
    return {each.tag: each.corners_px for each in sightings if counts[each.tag] == 1 and each.tag in tags}


def is_mirrored(pixels: Array, readers: Sequence[TagReader]) -> bool:
    """Says whether the picture shows more wanted tags when it is flipped. A few tags read both ways."""

    def count(picture: Array) -> int:
        return sum(len(reader.search(picture)) for reader in readers)

    flipped = count(cv2.flip(pixels, 1))
    return flipped > 0 and flipped > count(pixels)

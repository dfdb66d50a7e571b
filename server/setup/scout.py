"""Finds every tag in view, listed or not. The lookout follows only the fleet's."""

import threading
from dataclasses import dataclass

from calibration.floor import DEFAULT_DICTIONARY
from tabletop import InputError
from tabletop.arrays import Array
from vision.lookout import Lookout, View
from vision.pictures import decode_picture
from vision.reading.detector import detect_tags
from vision.reading.sightings import Sighting


@dataclass(frozen=True, eq=False)
class Look:
    pixels: Array
    sightings: list[Sighting]


class Scout:
    def __init__(self, lookout: Lookout) -> None:
        self._lookout = lookout
        self._busy = threading.Lock()

    def look(self, dictionary: str = DEFAULT_DICTIONARY) -> Look:
        """Takes a second or more, one caller at a time. Raises `InputError` if there is no picture."""
        with self._busy:
            jpeg = self._lookout.picture(View.FULL)
            if jpeg is None:
                raise InputError(self._lookout.outlook.fault or "The camera has sent no picture yet.")
            pixels = decode_picture(jpeg, "The camera's picture")
            return Look(pixels, detect_tags(pixels, dictionary))

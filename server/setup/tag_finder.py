"""Finds every tag in view, listed or not. The lookout follows only the fleet's."""

import threading
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from calibration.calibration import OWN_CAMERA
from calibration.floor import DEFAULT_DICTIONARY
from tabletop import InputError
from tabletop.arrays import Array
from vision.cameras.sources import PHOTOGRAPHS
from vision.lookout import FloorWatcher, PictureKind
from vision.lookout.messages import Rig
from vision.network.hub import OWN_NAME, Hub, hub_of
from vision.pictures import decode_picture
from vision.reading.clarity import Clarity, clarity
from vision.reading.detector import detect_tags
from vision.reading.sightings import Sighting


@dataclass(frozen=True, eq=False)
class Look:
    size_px: tuple[int, int]
    dictionary: str
    sightings: list[Sighting]
    clarity: Clarity | None
    rig: Rig

    @classmethod
    def at(cls, pixels: Array, dictionary: str, rig: Rig) -> Self:
        sightings = detect_tags(pixels, dictionary)
        size_px = pixels.shape[1], pixels.shape[0]
        return cls(size_px, dictionary, sightings, clarity(pixels, sightings, dictionary), rig)

    @cached_property
    def twice(self) -> list[int]:
        return [tag for tag, count in Counter(each.tag for each in self.sightings).items() if count > 1]

    @cached_property
    def corners_px(self) -> dict[int, Array]:
        """Returns the corners of each tag that is in the picture once."""
        return {each.tag: each.corners_px for each in self.sightings if each.tag not in self.twice}


class TagFinder:
    def __init__(self, lookout: FloorWatcher) -> None:
        self._lookout = lookout
        self._busy = threading.Lock()

    @property
    def _hub(self) -> Hub | None:
        return hub_of(self._lookout)

    @property
    def has_only_photographs(self) -> bool:
        return self._lookout.outlook.watch.source == PHOTOGRAPHS

    def names(self) -> dict[str, str]:
        """Returns the names of the server's own camera and each paired one, by id."""
        hub = self._hub
        return (
            {each: hub.name_of(each) for each in (OWN_CAMERA, *hub.connection.paired.nodes)}
            if hub
            else {OWN_CAMERA: OWN_NAME}
        )

    def picture(self, camera: str = OWN_CAMERA) -> bytes:
        """Returns a new JPEG with every pixel. Raises `InputError` if there is none."""
        hub = self._hub if camera != OWN_CAMERA else None
        jpeg = hub.picture_from(camera, PictureKind.FULL) if hub else self._lookout.picture(PictureKind.FULL)
        if jpeg is None and self.has_only_photographs:
            raise InputError("No picture has been taken yet. Take one on the referee's page.")
        if jpeg is None:
            outlook, starting = (
                self._lookout.outlook,
                "The camera is starting. It takes a few seconds to focus.",
            )
            faults = (
                f"{each.name}: {each.fault or starting}" for each in outlook.cameras if each.id == camera
            )
            raise InputError(next(faults, outlook.fault or starting))
        return jpeg

    def look(self, dictionary: str | None = None, camera: str = OWN_CAMERA) -> Look:
        """Reads a new picture, which takes a second or more. Raises `InputError` if there is none."""
        with self._busy:
            pixels, outlook = (
                decode_picture(self.picture(camera), "The camera's picture"),
                self._lookout.outlook,
            )
            usual = outlook.watch.calibration.dictionary if outlook.watch.calibration else DEFAULT_DICTIONARY
            rig = self._hub.rig_of(camera) if self._hub and camera != OWN_CAMERA else outlook.rig
            return Look.at(pixels, dictionary or usual, rig or Rig())

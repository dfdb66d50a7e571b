"""Gathers anchors from one look after another, and holds a calibration until the referee accepts it."""

import secrets
import threading
from dataclasses import dataclass

import numpy as np

from calibration import Calibration
from server.setup.hall_forms import HallForm
from server.setup.scout import Look, Scout
from tabletop import InputError
from tabletop.arrays import Array
from vision.lookout.messages import Rig
from vision.lookout.pictures import reduced_jpeg

_STILL_PX = 0.6


@dataclass(frozen=True, eq=False)
class Scene:
    look: Look
    """The latest."""
    corners_px: dict[int, Array]
    """Its tags, and those hidden since an earlier look from the very same place."""
    is_photo: bool


@dataclass(frozen=True, eq=False)
class Proposal:
    key: str
    calibration: Calibration
    form: HallForm


class Surveyor:
    def __init__(self, scout: Scout) -> None:
        self._scout = scout
        self._lock = threading.Lock()
        self._latest: Look | None = None
        self._first_px: dict[int, Array] = {}
        self._photo: tuple[Array, bytes] | None = None
        self._proposal: Proposal | None = None

    @property
    def photo_jpeg(self) -> bytes | None:
        return self._photo[1] if self._photo else None

    def use_photo(self, pixels: Array | None) -> None:
        """In place of the camera, until given None."""
        with self._lock:
            self._photo = None if pixels is None else (pixels, reduced_jpeg(pixels))
            self._latest, self._first_px = None, {}

    def scene(self, dictionary: str) -> Scene:
        """Raises `InputError` if there is no picture."""
        with self._lock:
            if self._photo:
                if self._latest is None or self._latest.dictionary != dictionary:
                    self._latest = Look.at(self._photo[0], dictionary, Rig())
                return Scene(self._latest, self._latest.corners_px, is_photo=True)
            look = self._scout.look(dictionary)
            # Against its first sighting, so that a camera that creeps is noticed too.
            still = {
                tag: self._first_px[tag]
                for tag, corners in look.corners_px.items()
                if tag in self._first_px and np.abs((corners - self._first_px[tag]).mean(0)).max() < _STILL_PX
            }
            last, shared = self._latest, len(look.corners_px.keys() & self._first_px.keys())
            same = last and (last.size_px, last.rig, last.dictionary) == (look.size_px, look.rig, dictionary)
            earlier = self._first_px if same and 2 * len(still) > shared else {}
            hidden = {tag: at for tag, at in earlier.items() if tag not in (*look.corners_px, *look.twice)}
            self._latest, self._first_px = look, hidden | look.corners_px | (still if earlier else {})
            return Scene(look, hidden | look.corners_px, is_photo=False)

    def propose(self, calibration: Calibration, form: HallForm) -> Proposal:
        self._proposal = Proposal(secrets.token_hex(8), calibration, form)
        return self._proposal

    def proposal(self, key: str) -> Proposal:
        if self._proposal is None or self._proposal.key != key:
            raise InputError("Foretop has restarted, or surveyed again since. Go back a step, and try again.")
        return self._proposal

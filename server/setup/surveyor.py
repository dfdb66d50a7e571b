"""Gathers anchors from one look after another, and holds a calibration until the referee accepts it."""

import secrets
import threading
from dataclasses import dataclass

import numpy as np

from calibration import Calibration
from calibration.calibration import OWN_CAMERA
from calibration.camera_models import model_of_sensor
from calibration.solver.aligning import aligned
from server.setup.hall_forms import HallForm
from server.setup.tag_finder import Look, TagFinder
from tabletop import InputError
from tabletop.arrays import Array
from vision.lookout.messages import Rig
from vision.lookout.page_pictures import reduced_jpeg

_STILL_PX = 0.6


@dataclass(frozen=True, eq=False)
class Scene:
    look: Look
    """The latest look."""
    corners_px: dict[int, Array]
    """Its tags, and those hidden since an earlier look from the very same place."""
    is_photo: bool
    sensed_model: str | None
    """The camera's model, if the camera or its photograph tells."""


@dataclass(eq=False)
class Proposal:
    key: str
    calibration: Calibration
    form: HallForm
    is_lens_checked: bool
    """Whether anything but the referee's choice of camera says how high the lens is."""


class Surveyor:
    def __init__(self, tag_finder: TagFinder) -> None:
        self._tag_finder = tag_finder
        self._lock = threading.Lock()
        self._scenes: dict[str, Scene] = {}
        self._first_px: dict[str, dict[int, Array]] = {}
        self._photo: tuple[Array, bytes, str] | None = None
        self._proposal: Proposal | None = None

    @property
    def photo_jpeg(self) -> bytes | None:
        return self._photo[1] if self._photo else None

    def use_photo(self, pixels: Array | None, camera_name: str = "") -> None:
        """Surveys from a photograph in place of the camera, until it is given None."""
        with self._lock:
            self._photo = None if pixels is None else (pixels, reduced_jpeg(pixels), camera_name)
            self._scenes, self._first_px = {}, {}

    def names(self) -> dict[str, str]:
        """Returns the cameras' names, by id. A photograph stands for a hall with one."""
        return dict(list(self._tag_finder.names().items())[: 1 if self._photo else None])

    def scene(self, dictionary: str, camera: str = OWN_CAMERA, *, afresh: bool = True) -> Scene:
        """Returns the tags that a camera has shown. Raises `InputError` if there is no picture."""
        with self._lock:
            last = self._scenes.get(camera)
            if last and last.look.dictionary == dictionary and (self._photo or not afresh):
                return last
            if self._photo:
                look = Look.at(self._photo[0], dictionary, Rig())
                self._scenes[camera] = Scene(look, look.corners_px, True, model_of_sensor(self._photo[2]))
            else:
                self._scenes[camera] = self._gathered(
                    camera, self._tag_finder.look(dictionary, camera), last.look if last else None
                )
            return self._scenes[camera]

    def _gathered(self, camera: str, look: Look, last: Look | None) -> Scene:
        first_px = self._first_px.get(camera, {})
        # Earlier sightings are carried along with a camera that sways or creeps.
        first_px = aligned(first_px, look.corners_px, look.size_px)
        still = {
            tag: first_px[tag]
            for tag, corners in look.corners_px.items()
            if tag in first_px and np.abs((corners - first_px[tag]).mean(0)).max() < _STILL_PX
        }
        same = last and (last.size_px, last.rig, last.dictionary) == (look.size_px, look.rig, look.dictionary)
        earlier = first_px if same and 2 * len(still) > len(look.corners_px.keys() & first_px.keys()) else {}
        hidden = {tag: at for tag, at in earlier.items() if tag not in (*look.corners_px, *look.twice)}
        self._first_px[camera] = hidden | look.corners_px | (still if earlier else {})
        return Scene(look, hidden | look.corners_px, False, model_of_sensor(look.rig.mode or ""))

    def propose(self, calibration: Calibration, form: HallForm, *, is_lens_checked: bool) -> Proposal:
        self._proposal = Proposal(secrets.token_hex(8), calibration, form, is_lens_checked)
        return self._proposal

    def proposal(self, key: str) -> Proposal:
        if self._proposal is None or self._proposal.key != key:
            raise InputError("Foretop has restarted, or surveyed again since. Go back a step, and try again.")
        return self._proposal

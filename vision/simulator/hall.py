"""A hall whose every pose is known, and which can be photographed."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from calibration.floor import DEFAULT_DICTIONARY, Anchor, Floor, Tape
from tabletop import Fleet, InputError, Pose
from tabletop.arrays import Array
from vision.simulator.cards import Card
from vision.simulator.darkroom import Darkroom, Grain
from vision.simulator.models import Model
from vision.simulator.optics import Optics
from vision.simulator.people import Occluder
from vision.simulator.setting_out import choose_tapes, drop_anchors, matching_model, spread_out
from vision.simulator.sprites import Thing
from vision.simulator.surfaces import SURFACES
from vision.simulator.view import View

# A piece that goes further than this between pictures was put there, not slid, and leaves no smear.
_LONGEST_SLIDE_IN = 6.0


class Hall:
    """A floor with anchors, pieces and people under a camera. The same seed and calls give the same pixels.

    Poses are in the hall's own frame, the one that `Optics` uses; `in_floor_frame` gives what a calibration
    would call them. Pieces start off the floor. Change a hall only between photographs.
    """

    def __init__(
        self,
        optics: Optics,
        fleet: Fleet,
        *,
        surface: str = "wood",
        seed: int = 0,
        anchor_size_in: float = 6.0,
        print_scale: float = 1.0,
        lean_deg: float = 1.5,
        shutter: float = 0.0,
        dictionary: str = DEFAULT_DICTIONARY,
    ) -> None:
        if surface not in SURFACES:
            raise InputError(f"There is no simulated floor called {surface!r}. Use {', '.join(SURFACES)}.")
        self.fleet, self.anchor_size_in, self.dictionary = fleet, anchor_size_in, dictionary
        self._surface, self._seed = surface, seed
        self._rng = np.random.default_rng(seed)
        self.anchors = drop_anchors(optics, anchor_size_in, self._rng)
        self.poses: dict[int, Pose] = {}
        """Of the pieces on the floor or lifted over it, by tag."""
        self.twins: list[tuple[int, Pose]] = []
        """Second copies of pieces' or anchors' tags."""
        self.people: list[Occluder] = []
        self.light = 1.0
        """A gain on the light before gamma: at 0.25 the picture is about half as bright."""
        self.print_scale = print_scale
        """The anchors' true size over the size that the referee believes."""
        self.shutter = shutter
        """The share of the time between pictures for which the shutter is open, and moving pieces smear."""
        leans = self._rng.normal(0, math.radians(lean_deg), (len(fleet), 2)).tolist()
        self._leans_rad = {piece.tag: (x, y) for piece, (x, y) in zip(fleet, leans, strict=True)}
        self._lifts_in: dict[int, float] = {}
        self._curls_in: dict[int, float] = {}
        self._photographed: dict[int, Pose] = {}
        self._origins: dict[Tape, Pose] = {}
        self._view = View(optics)
        self._darkroom: Darkroom | None = None
        self._grain = Grain(self._view, seed)

    @property
    def optics(self) -> Optics:
        return self._view.optics

    def knock(self, tilt_deg: float | tuple[float, float, float]) -> None:
        """Turns the camera further about x, y and z, or by one angle shared between the three."""
        turn = np.array(tilt_deg) if np.ndim(tilt_deg) else np.multiply(tilt_deg, (2 / 3, -2 / 3, 1 / 3))
        x, y, z = (turn + self.optics.tilt_deg).tolist()
        self._view, self._darkroom = View(replace(self.optics, tilt_deg=(x, y, z))), None

    def move_anchor(self, tag: int, pose: Pose) -> None:
        """Kicks an anchor, or lays a new one."""
        self.anchors[tag] = pose

    def remove_anchor(self, tag: int) -> None:
        del self.anchors[tag]

    def curl_anchor(self, tag: int, rise_in: float = 0.4) -> None:
        """Curls one half of a sheet up, until the edge of its tag is this far off the floor."""
        self._curls_in[tag] = rise_in

    def place(self, tag: int, pose: Pose, lift_in: float = 0.0) -> None:
        """Puts a piece down, or holds it above the floor. Raises `KeyError` if it is not in the fleet."""
        self.poses[self.fleet[tag].tag] = pose
        self._lifts_in[tag] = lift_in

    def remove(self, tag: int) -> None:
        self.poses.pop(tag, None)
        self._lifts_in.pop(tag, None)

    def scatter(
        self, tags: Iterable[int] | None = None, *, gap_in: float = 1.0, margin: float = 0.03
    ) -> None:
        """Puts pieces, by default all, at random where their tags are in plain view.

        `margin` is the share of the picture to leave at each edge. Raises `InputError` if they do not fit.
        """
        pieces = list(self.fleet) if tags is None else [self.fleet[tag] for tag in tags]
        standing = [
            (self.fleet[tag], pose) for tag, pose in self.poses.items() if self.fleet[tag] not in pieces
        ]
        poses = spread_out(
            self.optics,
            pieces,
            standing,
            self.anchors.values(),
            self.anchor_size_in,
            gap_in,
            margin,
            self._rng,
        )
        for piece in pieces:
            self.place(piece.tag, poses[piece.tag])

    def floor(
        self,
        gridded: bool = False,
        tapes: int = 3,
        *,
        taped_height: bool = False,
        tape_error_in: float = 1 / 16,
    ) -> Floor:
        """What a referee would type, each taped figure being off by a normal error of the given sigma.

        It names the camera if a known model matches, and otherwise gives its height.
        """
        rng = np.random.default_rng([self._seed, 1])

        def taped(length_in: float) -> float:
            return length_in + rng.normal(0, tape_error_in)

        runs = tuple(
            Tape(start, end, taped(self.anchors[start].distance_to(self.anchors[end])))
            for start, end in choose_tapes(self.optics, self.anchors, tapes)
        )
        if runs:
            self._origins[runs[0]] = self._origin_of(runs[0])
        model = matching_model(self.optics)
        return Floor(
            anchors=tuple(
                Anchor(tag, self.anchor_size_in, (taped(pose.x_in), taped(pose.y_in)) if gridded else None)
                for tag, pose in self.anchors.items()
            ),
            tapes=runs,
            dictionary=self.dictionary,
            camera_model=model,
            camera_height_in=taped(self.optics.position_in[2]) if taped_height or not model else None,
            source="the simulated floor",
        )

    def _origin_of(self, tape: Tape) -> Pose:
        start, end = self.anchors[tape.from_tag], self.anchors[tape.to_tag]
        return replace(start, heading_rad=start.bearing_to(end) - math.pi / 2)

    def _origin(self, floor: Floor) -> Pose:
        """The floor's origin, facing its north. An anchor kicked after the taping does not move it."""
        if not floor.tapes or any(anchor.grid_in is not None for anchor in floor.anchors):
            return Pose(0.0, 0.0, 0.0)
        return self._origins.get(floor.tapes[0]) or self._origin_of(floor.tapes[0])

    def in_floor_frame(self, pose: Pose, floor: Floor) -> Pose:
        """A pose in the hall, as a perfect calibration from this floor would give it."""
        origin = self._origin(floor)
        x, y = origin.local_from_floor(pose.point_in).tolist()
        return Pose(x, y, (pose.heading_rad - origin.heading_rad) % math.tau)

    def from_floor_frame(self, pose: Pose, floor: Floor) -> Pose:
        origin = self._origin(floor)
        x, y = origin.floor_from_local(pose.point_in).tolist()
        return Pose(x, y, (pose.heading_rad + origin.heading_rad) % math.tau)

    def _sheet(self, tag: int, pose: Pose) -> Card:
        size_in = self.anchor_size_in * self.print_scale
        return Card(self.dictionary, tag, size_in, pose, curl_in=self._curls_in.get(tag, 0.0))

    def _model(self, tag: int, pose: Pose) -> Model:
        piece, travel_in = self.fleet[tag], (0.0, 0.0)
        before = self._photographed.get(tag, pose)
        if self.shutter and before is not pose and before.distance_to(pose) < _LONGEST_SLIDE_IN:
            east, north = (piece.tag_pose(pose).point_in - piece.tag_pose(before).point_in) * self.shutter
            travel_in = (east, north)
        return Model(
            piece, pose, self.dictionary, self._lifts_in.get(tag, 0.0), self._leans_rad[tag], travel_in
        )

    def corners_px(self, tag: int) -> Array:
        """(4, 2) true corners of a piece's or an anchor's tag, clockwise from its top left."""
        card = (
            self._model(tag, self.poses[tag]).card
            if tag in self.poses
            else self._sheet(tag, self.anchors[tag])
        )
        return card.corners_px(self._view)

    def photograph(self) -> Array:
        """A new (height, width) uint8 grey picture, with fresh noise."""
        things: list[Thing] = [self._sheet(tag, pose) for tag, pose in self.anchors.items()]
        things += [self._model(tag, pose) for tag, pose in self.poses.items()]
        things += [
            Model(self.fleet[tag], pose, self.dictionary) if tag in self.fleet else self._sheet(tag, pose)
            for tag, pose in self.twins
        ]
        things += self.people
        self._photographed = dict(self.poses)
        if self._darkroom is None:
            self._darkroom = Darkroom(self._view, self._surface, self._seed)
        return self._grain.expose(self._darkroom.develop(things), self.light, self.optics.noise)

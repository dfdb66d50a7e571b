"""Simulates a hall whose every pose is known, and which can be photographed."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from calibration.floor import DEFAULT_DICTIONARY, Anchor, Floor, Tape
from tabletop import Fleet, InputError, Pose
from tabletop.arrays import Array
from vision.simulator.cards import PLAIN, Finish, TagCard
from vision.simulator.flicker import flickered
from vision.simulator.ground import LEVEL, Swells, sheet_lean_rad
from vision.simulator.layouts import choose_tapes, drop_anchors, matching_model, spread_out
from vision.simulator.models import PieceModel
from vision.simulator.motion import Motion, swing_rad, swing_rates_hz
from vision.simulator.optics import Optics
from vision.simulator.people import Occluder
from vision.simulator.renderer import Grain, Renderer
from vision.simulator.shadows import Shadow
from vision.simulator.sprites import Thing
from vision.simulator.surfaces import SURFACES
from vision.simulator.troubles import NO_TROUBLES, Troubles
from vision.simulator.viewport import Viewport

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
        tag_scale: float = 1.0,
        troubles: Troubles = NO_TROUBLES,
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
        self.shadows: list[Shadow] = []
        self.troubles = troubles
        self.time_s = 0.0
        """When the next photograph is taken. Sway and flicker follow it."""
        self.light = 1.0
        """A gain on the light before gamma: at 0.25 the picture is about half as bright."""
        self.print_scale = print_scale
        """The anchors' true size over the size that the referee believes."""
        self.tag_scale = tag_scale
        """The true size of the pieces' tags over the size that the fleet gives."""
        self.shutter = shutter
        """The share of the time between pictures for which the shutter is open, and moving pieces smear."""
        leans = self._rng.normal(0, math.radians(lean_deg), (len(fleet), 2)).tolist()
        self._leans_rad = {piece.tag: (x, y) for piece, (x, y) in zip(fleet, leans, strict=True)}
        self._lifts_in: dict[int, float] = {}
        self._curls_in: dict[int, float] = {}
        self._finishes: dict[int, Finish] = {}
        self._swells = Swells(seed)
        self._swing_rates_hz = swing_rates_hz(optics, seed)
        self._photographed: dict[int, Pose] = {}
        self._photographed_s = 0.0
        self._origins: dict[Tape, Pose] = {}
        self._view = Viewport(optics)
        self._renderer: Renderer | None = None
        self._grain = Grain(self._view, seed)

    @property
    def optics(self) -> Optics:
        """The camera at rest, about which it sways."""
        return self._view.optics

    def knock(self, tilt_deg: float | tuple[float, float, float]) -> None:
        """Turns the camera further about x, y and z, or by one angle shared between the three."""
        turn = np.array(tilt_deg) if np.ndim(tilt_deg) else np.multiply(tilt_deg, (2 / 3, -2 / 3, 1 / 3))
        x, y, z = (turn + self.optics.tilt_deg).tolist()
        self._view, self._renderer = Viewport(replace(self.optics, tilt_deg=(x, y, z))), None

    def move_camera(self, optics: Optics) -> None:
        """Takes the later photographs with another camera, or from another place."""
        self._view, self._renderer = Viewport(optics), None
        self._grain = Grain(self._view, self._seed)

    def creep(self, zoom: float = 0.002, sag_deg: float = 0.1) -> None:
        """Lengthens the focal length by a share, as a warming lens does, and lets the mount sag about x."""
        self._view = Viewport(replace(self.optics, focal_px=self.optics.focal_px * (1 + zoom)))
        self.knock((sag_deg, 0.0, 0.0))

    def move_anchor(self, tag: int, pose: Pose) -> None:
        """Kicks an anchor, or lays a new one."""
        self.anchors[tag] = pose

    def remove_anchor(self, tag: int) -> None:
        del self.anchors[tag]

    def curl_anchor(self, tag: int, rise_in: float = 0.4) -> None:
        """Curls one half of a sheet up, until the edge of its tag is this far off the floor."""
        self._curls_in[tag] = rise_in

    def trim_card(self, tag: int, margin_cells: float) -> None:
        """Cuts the white margin round a tag to this width. It is one cell at first."""
        self._finishes[tag] = self._finishes.get(tag, PLAIN)._replace(margin_cells=margin_cells)

    def bend_card(self, tag: int, lean_deg: float | tuple[float, float]) -> None:
        """Sets the lean of a piece's card about its right axis, or about its right and top axes."""
        right, top = np.radians(lean_deg if np.ndim(lean_deg) else (lean_deg, 0)).tolist()
        self._leans_rad[self.fleet[tag].tag] = (right, top)

    def cover_corner(self, tag: int, cells: float = 1.8, reflectance: float = 0.5) -> None:
        """Hides a triangle with legs of so many cells at a tag's top left corner, and the margin beyond."""
        finish = self._finishes.get(tag, PLAIN)
        self._finishes[tag] = finish._replace(covered_cells=cells, covering_reflectance=reflectance)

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
        """Returns the floor file that a referee would type, each taped figure off by a normal error.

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
        """Returns a pose in the hall, as a perfect calibration from this floor would give it."""
        origin = self._origin(floor)
        x, y = origin.local_from_floor(pose.point_in).tolist()
        return Pose(x, y, (pose.heading_rad - origin.heading_rad) % math.tau)

    def from_floor_frame(self, pose: Pose, floor: Floor) -> Pose:
        origin = self._origin(floor)
        x, y = origin.floor_from_local(pose.point_in).tolist()
        return Pose(x, y, (pose.heading_rad + origin.heading_rad) % math.tau)

    def _finish(self, tag: int, scale: float, stretch: float) -> Finish:
        finish, glare = self._finishes.get(tag, PLAIN), self.troubles.glare
        if scale == 1 and not stretch and not glare:
            return finish
        return finish._replace(scale=scale, stretch=stretch, glare=glare)

    def _sheet(self, tag: int, pose: Pose) -> TagCard:
        troubles = self.troubles
        return TagCard(
            self.dictionary,
            tag,
            self.anchor_size_in,
            pose,
            lean_rad=sheet_lean_rad(self._seed, tag, troubles.sheet_slope),
            curl_in=self._curls_in.get(tag, 0.0),
            ground=self._swells.under(pose, troubles.uneven_in),
            finish=self._finish(tag, self.print_scale, troubles.paper_stretch),
        )

    def _standing(
        self,
        tag: int,
        pose: Pose,
        lift_in: float = 0.0,
        lean_rad: tuple[float, float] = (0.0, 0.0),
        travel_in: tuple[float, float] = (0.0, 0.0),
    ) -> PieceModel:
        piece, uneven_in = self.fleet[tag], self.troubles.uneven_in
        ground = self._swells.under(piece.tag_pose(pose), uneven_in) if uneven_in else LEVEL
        finish = self._finish(tag, self.tag_scale, 0.0)
        return PieceModel(piece, pose, self.dictionary, lift_in, lean_rad, travel_in, ground, finish)

    def _model(self, tag: int, pose: Pose) -> PieceModel:
        piece, travel_in = self.fleet[tag], (0.0, 0.0)
        before = self._photographed.get(tag, pose)
        if self.shutter and before is not pose and before.distance_to(pose) < _LONGEST_SLIDE_IN:
            east, north = (piece.tag_pose(pose).point_in - piece.tag_pose(before).point_in) * self.shutter
            travel_in = (east, north)
        return self._standing(tag, pose, self._lifts_in.get(tag, 0.0), self._leans_rad[tag], travel_in)

    def _motion(self) -> Motion | None:
        """How the latest photograph differs from one by the camera at rest, if it does."""
        sway_deg, slide_px = self.troubles.sway_deg, self.troubles.rolling_shutter_px
        if not slide_px and not (sway_deg and self._photographed_s):
            return None
        return Motion(self.optics, swing_rad(self._swing_rates_hz, sway_deg, self._photographed_s), slide_px)

    def corners_px(self, tag: int) -> Array:
        """Returns the (4, 2) true corners of a piece's or an anchor's tag, clockwise from its top left.

        The camera is swung as it was for the latest photograph.
        """
        card = (
            self._model(tag, self.poses[tag]).card
            if tag in self.poses
            else self._sheet(tag, self.anchors[tag])
        )
        corners_px, motion = card.corners_px(self._view), self._motion()
        return motion.moved_px(corners_px) if motion else corners_px

    def photograph(self) -> Array:
        """Returns a new (height, width) uint8 grey picture, with fresh noise."""
        things: list[Thing] = [self._sheet(tag, pose) for tag, pose in self.anchors.items()]
        things += [self._model(tag, pose) for tag, pose in self.poses.items()]
        things += [
            self._standing(tag, pose) if tag in self.fleet else self._sheet(tag, pose)
            for tag, pose in self.twins
        ]
        things += self.people
        things += self.shadows
        self._photographed, self._photographed_s = dict(self.poses), self.time_s
        if self._renderer is None or self._renderer.sun != self.troubles.sun:
            self._renderer = Renderer(self._view, self._surface, self._seed, self.troubles.sun)
        picture = self._renderer.render(things)
        if motion := self._motion():
            picture = motion.warp(picture)
        if self.troubles.flicker:
            picture = flickered(picture, self.troubles.flicker, self.time_s)
        return self._grain.expose(picture, self.light, self.optics.noise)

"""Draws players, their hands and whatever else gets between the camera and the floor."""

import math
from dataclasses import dataclass

import numpy as np

from tabletop import Pose
from vision.simulator.sprites import Solid, Sprite, circle, draw_solids
from vision.simulator.viewport import Viewport

_SKIN, _HAIR, _TROUSERS = 0.42, 0.04, 0.06
_RING = circle(20)
# A ball as three rings, so that it is round from any side.
_BALL = np.concatenate(
    [
        np.column_stack([_RING * width, np.full(len(_RING), up)])
        for width, up in ((0.7, -0.7), (1, 0), (0.7, 0.7))
    ]
)

# To the right, ahead, height and radius, in inches.
Joint = tuple[float, float, float, float]


def _limb(pose: Pose, reflectance: float, *joints: Joint) -> list[Solid]:
    """The shape stretched over some balls, lighter towards its middle so that it looks rounded."""
    solids = []
    for girth, shade in ((1.0, 0.7), (0.82, 0.87), (0.55, 1.0)):
        points = np.concatenate([_BALL * joint[3] * girth + joint[:3] for joint in joints])
        solids.append(Solid(pose.floor_from_local(points[:, :2]), points[:, 2], reflectance * shade))
    return solids


def _hand(pose: Pose, height_in: float) -> list[Solid]:
    """A palm centred on the pose, with fingers pointing along its heading."""
    solids = _limb(pose, _SKIN, (-1.2, -1, height_in, 0.6), (-2.7, 1.2, height_in - 0.3, 0.42))
    for aside, reach in ((-1.2, 4.2), (-0.4, 4.6), (0.4, 4.3), (1.2, 3.5)):
        solids += _limb(pose, _SKIN, (aside, 1, height_in, 0.46), (aside * 1.2, reach, height_in - 0.3, 0.38))
    palm = [
        (aside, ahead, height_in, 1.0) for aside, ahead in ((-0.8, 1), (0.8, 1), (0.5, -1.6), (-0.5, -1.6))
    ]
    return solids + _limb(pose, _SKIN, *palm)


@dataclass(frozen=True)
class Cover:
    """A flat disc, such as a dropped hat, that hides exactly what is under it."""

    point_in: tuple[float, float]
    radius_in: float = 6.0
    height_in: float = 1.0
    reflectance: float = 0.2

    def sprites(self, view: Viewport) -> list[Sprite]:
        rim = circle(48) * self.radius_in + self.point_in
        return draw_solids(
            view, [Solid(rim, np.full(len(rim), self.height_in), self.reflectance)], self.height_in
        )


@dataclass(frozen=True)
class Hand:
    """A hand and forearm, reaching along a heading, with the palm over a point. It hides what is lower."""

    point_in: tuple[float, float]
    heading_rad: float = 0.0
    height_in: float = 6.0
    sleeve: float = 0.12
    """Reflectance."""

    def sprites(self, view: Viewport) -> list[Sprite]:
        pose, height = Pose(*self.point_in, self.heading_rad), self.height_in
        arm = _limb(pose, self.sleeve, (0, -3.6, height + 0.8, 1.35), (0, -14, height + 7, 1.9))
        return draw_solids(view, _hand(pose, height) + arm, height, arm[:1])


@dataclass(frozen=True)
class Person:
    """Somebody standing at a point, or crouching there to hold a hand over another."""

    point_in: tuple[float, float]
    heading_rad: float = 0.0
    """The way they face, unless they are reaching."""
    reach_in: tuple[float, float] | None = None
    hand_height_in: float = 6.0
    height_in: float = 68.0
    shirt: float = 0.16
    """Reflectance."""

    def sprites(self, view: Viewport) -> list[Sprite]:
        pose = Pose(*self.point_in, self.heading_rad)
        hip, shoulder, stoop, reach = 0.52 * self.height_in, 0.8 * self.height_in, 0.0, 0.0
        if self.reach_in is not None:
            east, north = np.subtract(self.reach_in, self.point_in).tolist()
            pose, reach = Pose(*self.point_in, math.atan2(east, north)), math.hypot(east, north)
            hip, shoulder, stoop = 0.25 * self.height_in, 0.38 * self.height_in, min(0.45 * reach, 18)

        legs: list[Solid] = []
        arms: list[Solid] = []
        sprites: list[Sprite] = []
        for side in (-1, 1):
            legs += _limb(pose, _HAIR, (4 * side, -1, 1.5, 1.8), (4.6 * side, 6, 1.2, 1.7))
            legs += _limb(pose, _TROUSERS, (4 * side, 0, 4, 2.2), (3.5 * side, 0, hip, 3.4))
            top = (7.5 * side, stoop, shoulder, 2.3)
            if side == 1 and self.reach_in is not None:
                height = self.hand_height_in
                arm = _limb(pose, self.shirt, top, (0, reach - 3.6, height + 0.8, 1.35))
                sprites += draw_solids(view, _hand(pose.ahead(reach), height) + arm, height)
            else:
                arms += _limb(pose, self.shirt, top, (9.5 * side, stoop + 2, 0.55 * shoulder, 1.5))
        hips = [(3 * side, 0.0, hip, 4.2) for side in (-1, 1)]
        trunk = _limb(pose, self.shirt, *hips, *[(5 * side, stoop, shoulder, 4.0) for side in (-1, 1)])
        crown = shoulder + (4 if reach else 0.2 * self.height_in - 4)
        head = _limb(pose, _HAIR, (0, 1.3 * stoop, crown, 3.3), (0, 1.3 * stoop + 1.4, crown, 3.1))
        return sprites + draw_solids(view, legs + arms + trunk + head, shoulder)


Occluder = Cover | Hand | Person

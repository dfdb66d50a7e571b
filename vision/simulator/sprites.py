"""Makes cut-out pictures of things, ready to lay over the floor."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import cv2
import numpy as np

from tabletop.arrays import Array
from vision.simulator.viewport import Viewport, Window

_SUBPIXEL_BITS = 4
_SHADOW_PER_HEIGHT = np.array([0.3, -0.38])
_SHADOW_DEPTH = 95


@dataclass(frozen=True, eq=False)
class Sprite:
    window: Window
    reflectance: Array
    """float32, already multiplied by the cover."""
    cover: Array
    """float32 share of each pixel that the thing hides."""
    height_in: float
    """Higher sprites are laid over lower ones."""
    is_glare: bool = False
    """Whether it is a reflection of the lamps, which the sun makes no brighter."""

    def smeared(self, view: Viewport, travel_px: Array) -> "Sprite":
        """Returns the sprite blurred by travel during the exposure, centred on where it is now."""
        reach = math.ceil(np.abs(travel_px).max() / 2) + 1
        steps = np.linspace(-0.5, 0.5, 4 * reach + 1)[:, None] * travel_px
        across, down = (
            np.maximum(1 - np.abs(np.arange(-reach, reach + 1) - steps[:, [i]]), 0) for i in (0, 1)
        )
        kernel = (down.T @ across / len(steps)).astype(np.float32)
        padded = self.window.grown(reach)
        window = padded.overlap(view.frame)
        reflectance, cover = (
            cv2.filter2D(np.pad(layer, reach), -1, kernel, borderType=cv2.BORDER_CONSTANT)[
                window.within(padded)
            ]
            for layer in (self.reflectance, self.cover)
        )
        return replace(self, window=window, reflectance=reflectance, cover=cover)


class Thing(Protocol):
    """Anything in the hall. It is hashable and never changes, so its sprites can be kept."""

    def sprites(self, view: Viewport) -> list[Sprite]: ...


@dataclass(frozen=True, eq=False)
class Solid:
    """The convex shape that (n, 2) floor points at (n,) heights enclose."""

    points_in: Array
    heights_in: Array
    reflectance: float

    @classmethod
    def prism(cls, outline_in: Array, bottom_in: float, top_in: float, reflectance: float) -> "Solid":
        heights = np.repeat([bottom_in, top_in], len(outline_in))
        return cls(np.concatenate([outline_in, outline_in]), heights, reflectance)

    def shadow(self) -> "Solid":
        cast = self.points_in + self.heights_in[:, None] * _SHADOW_PER_HEIGHT
        return Solid(cast, np.zeros(len(cast)), 0)


def circle(corners: int) -> Array:
    """Returns (corners, 2) points round the unit circle."""
    turn = np.arange(corners) * (math.tau / corners)
    return np.column_stack([np.sin(turn), np.cos(turn)])


def share_inside(depth: Array) -> Array:
    """Returns the (h, w) share of each pixel inside a shape, from how deep its centre lies, in any unit."""
    share: Array = (depth / np.maximum(np.hypot(*np.gradient(depth)), 1e-6) + 0.5).clip(0, 1)
    return share


def fill(picture: Array, pixels_px: Array, shade: float) -> None:
    """Paints the convex hull of (n, 2) pixels, with smooth edges, on a uint8 picture."""
    fixed = np.rint(pixels_px.clip(-20_000, 20_000) * (1 << _SUBPIXEL_BITS)).astype(np.int32)
    cv2.fillConvexPoly(picture, cv2.convexHull(fixed), (shade,), cv2.LINE_AA, _SUBPIXEL_BITS)


def draw_solids(
    view: Viewport, solids: Sequence[Solid], height_in: float, shadows: Sequence[Solid] = ()
) -> list[Sprite]:
    """Returns one sprite of solids painted in order over others' shadows, or none if all is out of view."""
    shapes = [*(solid.shadow() for solid in shadows), *solids]
    pixels = view.optics.project(
        np.concatenate([shape.points_in for shape in shapes]),
        np.concatenate([shape.heights_in for shape in shapes]),
    )
    softness = 1 + view.optics.size_px[0] // 1500
    window = view.around(pixels, softness + 2)
    if window.is_empty:
        return []
    ends = np.cumsum([len(shape.points_in) for shape in shapes])
    outlines = np.split(pixels - window[:2], ends[:-1])
    reflectance, cover = np.zeros((2, *window.shape), np.uint8)
    if shadows:
        for outline in outlines[: len(shadows)]:
            fill(cover, outline, _SHADOW_DEPTH)
        cv2.blur(cover, (2 * softness + 1,) * 2, dst=cover)
    for solid, outline in zip(solids, outlines[len(shadows) :], strict=True):
        fill(reflectance, outline, 255 * solid.reflectance)
        fill(cover, outline, 255)
    unit = np.float32(1 / 255)
    return [Sprite(window, reflectance * unit, cover * unit, height_in)]

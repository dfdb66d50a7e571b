"""Draws printed tags, ray by ray so that their geometry is exact."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from calibration.dictionaries import tag_cells
from tabletop import Pose
from tabletop.arrays import Array
from vision.simulator.glare import veil
from vision.simulator.ground import LEVEL, FloorPatch
from vision.simulator.sprites import Sprite, share_inside
from vision.simulator.viewport import Viewport

_INK, _PAPER = 0.045, 0.85
_CORNERS = np.array([[-1, 1], [1, 1], [1, -1], [-1, -1]])


def _shares(position: Array, cells: int, margin_cells: float) -> Array:
    """(cells, pixels) share of each pixel's width in each cell, from (h, w) positions counted in cells."""
    down, across = np.gradient(position)
    width = np.maximum(np.hypot(down, across), 1e-4).ravel()
    edges = np.arange(cells + 1, dtype=np.float32)[:, None]
    edges[0], edges[-1] = 1 - margin_cells, cells - 1 + margin_cells
    before = ((edges - position.ravel()) / width + 0.5).clip(0, 1)
    shares: Array = before[1:] - before[:-1]
    return shares


class Finish(NamedTuple):
    """How a card was printed and cut, and what lies on it."""

    scale: float = 1.0
    """Its true size over its nominal one."""
    stretch: float = 0.0
    """The share by which it is too long from top to bottom."""
    margin_cells: float = 1.0
    glare: float = 0.0
    covered_cells: float = 0.0
    """The legs of the triangle that is hidden at the black square's top left corner."""
    covering_reflectance: float = 0.5


PLAIN = Finish()


@dataclass(frozen=True)
class TagCard:
    """A tag with its white margin. Its printed top edge faces along the pose's heading."""

    dictionary: str
    tag: int
    size_in: float
    pose: Pose
    height_in: float = 0.0
    lean_rad: tuple[float, float] = (0.0, 0.0)
    """About its own right and top axes, through its centre."""
    curl_in: float = 0.0
    """How far the tag's right edge has risen. The left half stays flat."""
    ground: FloorPatch = LEVEL
    """Its height and its lean are counted from this."""
    finish: Finish = PLAIN

    @property
    def _sides_in(self) -> tuple[float, float]:
        """The true width and length of the black square."""
        width_in = self.size_in * self.finish.scale
        return width_in, width_in * (1 + self.finish.stretch)

    @property
    def _level_in(self) -> float:
        return self.ground.height_in + self.height_in

    def _floor_from_card(self) -> Array:
        spin = cv2.Rodrigues(np.array([0, 0, -self.pose.heading_rad], float))[0]
        if any(self.ground.slope):
            east, north = self.ground.slope
            spin = cv2.Rodrigues(np.array([north, -east, 0.0]))[0] @ spin
        return np.asarray(spin @ cv2.Rodrigues(np.array([*self.lean_rad, 0.0]))[0])

    def _rise_in(self, right_in: Array) -> Array:
        rise: Array = self.curl_in * (right_in * (2 / self._sides_in[0])).clip(0, 1.5) ** 2
        return rise

    def _project(self, view: Viewport, offsets_in: Array) -> Array:
        points = np.column_stack([offsets_in, self._rise_in(offsets_in[:, 0])]) @ self._floor_from_card().T
        return view.optics.project(points[:, :2] + self.pose.point_in, points[:, 2] + self._level_in)

    def corners_px(self, view: Viewport) -> Array:
        """Returns the (4, 2) true corners of the black square, clockwise from its top left."""
        return self._project(view, _CORNERS * self._sides_in / 2)

    def sprites(self, view: Viewport) -> list[Sprite]:
        white = np.pad(tag_cells(self.dictionary, self.tag), 1, constant_values=True)
        cells, finish = len(white), self.finish
        wide_in, long_in = (side_in / (cells - 2) for side_in in self._sides_in)
        span_cells = cells - 2 + 2 * finish.margin_cells
        rim = np.concatenate([_CORNERS, _CORNERS * (0, 1), _CORNERS * (0.5, 1)])
        window = view.around(self._project(view, rim * span_cells * (wide_in, long_in) / 2), 2)
        if min(window.shape) < 2:
            return []

        rotation = self._floor_from_card()
        eye = (
            np.array(view.optics.position_in) - (self.pose.x_in, self.pose.y_in, self._level_in)
        ) @ rotation
        eye_right, eye_top, eye_up = eye.tolist()
        floor_rays = view.spread(view.rays, window)
        rays = floor_rays @ rotation.astype(np.float32)
        run = rays[..., :2] / np.maximum(-rays[..., 2:], 1e-3)
        drop: float | Array = eye_up
        for _ in range(12 if self.curl_in else 0):
            drop = (drop + eye_up - self._rise_in(eye_right + run[..., 0] * drop)) / 2
        column = cells / 2 + (eye_right + run[..., 0] * drop) / wide_in
        row = cells / 2 - (eye_top + run[..., 1] * drop) / long_in
        columns, rows = (_shares(position, cells, finish.margin_cells) for position in (column, row))

        printed = np.where(white, _PAPER, _INK).astype(np.float32)
        reflectance = (np.einsum("rc,cp->rp", printed, columns) * rows).sum(0).reshape(window.shape)
        cover = (columns.sum(0) * rows.sum(0)).reshape(window.shape)
        if finish.covered_cells:
            hidden = share_inside(finish.covered_cells - (column - 1) - (row - 1))
            reflectance += hidden * (finish.covering_reflectance * cover - reflectance)
        sprites = [Sprite(window, reflectance, cover, self.height_in)]
        if finish.glare:
            offsets = (np.stack([column, row], axis=-1) - cells / 2) / (cells / 2 - 1)
            place = self.pose.point_in / view.optics.position_in[2]
            added = finish.glare * cover * veil(floor_rays, offsets, rotation[:, 2], place, self.tag)
            sprites.append(Sprite(window, added, np.zeros_like(cover), self.height_in, is_glare=True))
        return sprites

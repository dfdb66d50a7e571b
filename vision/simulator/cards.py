"""Printed tags, traced ray by ray so that their geometry is exact."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.dictionaries import tag_cells
from tabletop import Pose
from tabletop.arrays import Array
from vision.simulator.sprites import Sprite
from vision.simulator.view import View

_INK, _PAPER = 0.045, 0.85
_CORNERS = np.array([[-1, 1], [1, 1], [1, -1], [-1, -1]])


def _shares(position: Array, cells: int) -> Array:
    """(cells, pixels) share of each pixel's width in each cell, from (h, w) positions counted in cells."""
    down, across = np.gradient(position)
    width = np.maximum(np.hypot(down, across), 1e-4).ravel()
    edges = np.arange(cells + 1, dtype=np.float32)[:, None]
    before = ((edges - position.ravel()) / width + 0.5).clip(0, 1)
    shares: Array = before[1:] - before[:-1]
    return shares


@dataclass(frozen=True)
class Card:
    """A tag with its white margin of one cell. Its printed top edge faces along the pose's heading."""

    dictionary: str
    tag: int
    size_in: float
    pose: Pose
    height_in: float = 0.0
    lean_rad: tuple[float, float] = (0.0, 0.0)
    """About its own right and top axes, through its centre."""
    curl_in: float = 0.0
    """How far the tag's right edge has risen. The left half stays flat."""

    def _floor_from_card(self) -> Array:
        spin = cv2.Rodrigues(np.array([0, 0, -self.pose.heading_rad], float))[0]
        return np.asarray(spin @ cv2.Rodrigues(np.array([*self.lean_rad, 0.0]))[0])

    def _rise_in(self, right_in: Array) -> Array:
        rise: Array = self.curl_in * (right_in * (2 / self.size_in)).clip(0, 1.5) ** 2
        return rise

    def _project(self, view: View, offsets_in: Array) -> Array:
        points = np.column_stack([offsets_in, self._rise_in(offsets_in[:, 0])]) @ self._floor_from_card().T
        return view.optics.project(points[:, :2] + self.pose.point_in, points[:, 2] + self.height_in)

    def corners_px(self, view: View) -> Array:
        """(4, 2) true corners of the black square, clockwise from its top left."""
        return self._project(view, _CORNERS * self.size_in / 2)

    def sprites(self, view: View) -> list[Sprite]:
        white = np.pad(tag_cells(self.dictionary, self.tag), 1, constant_values=True)
        cells = len(white)
        cell_in = self.size_in / (cells - 2)
        rim = np.concatenate([_CORNERS, _CORNERS * (0, 1), _CORNERS * (0.5, 1)]) * cells * cell_in / 2
        window = view.around(self._project(view, rim), 2)
        if min(window.shape) < 2:
            return []

        rotation = self._floor_from_card()
        eye = (
            np.array(view.optics.position_in) - (self.pose.x_in, self.pose.y_in, self.height_in)
        ) @ rotation
        eye_right, eye_top, eye_up = eye.tolist()
        rays = view.spread(view.rays, window) @ rotation.astype(np.float32)
        run = rays[..., :2] / np.maximum(-rays[..., 2:], 1e-3)
        drop: float | Array = eye_up
        for _ in range(12 if self.curl_in else 0):
            drop = (drop + eye_up - self._rise_in(eye_right + run[..., 0] * drop)) / 2
        columns = _shares(cells / 2 + (eye_right + run[..., 0] * drop) / cell_in, cells)
        rows = _shares(cells / 2 - (eye_top + run[..., 1] * drop) / cell_in, cells)

        printed = np.where(white, _PAPER, _INK).astype(np.float32)
        reflectance = (np.einsum("rc,cp->rp", printed, columns) * rows).sum(0).reshape(window.shape)
        cover = (columns.sum(0) * rows.sum(0)).reshape(window.shape)
        return [Sprite(window, reflectance, cover, self.height_in)]

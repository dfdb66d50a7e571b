"""Tells whether a hand is still on a piece that has stopped moving."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from calibration.camera import CameraGeometry
from calibration.placing import TAG_CORNERS
from tabletop import Piece, Pose
from tabletop.arrays import Array
from vision.tracking.image.steady_frame import SteadyFrame, gain_between

_ARM_IN = 16.0
_SHADOW_IN = 1.2
"""A model's own shadow and blur stay within this of it."""
_FILL_IN = 3.5
_LEAST_ARM_IN2 = 14.0
_CHANGE_GREY, _CHANGE = 9.0, 0.1


class HandWatch:
    """Looks for something new, the size of a forearm, that joins on to the piece."""

    def __init__(
        self,
        camera: CameraGeometry,
        earlier: Sequence[Array],
        stride: int,
        held: Sequence[tuple[Piece, Pose]],
        others: Sequence[tuple[Piece, Pose]],
    ) -> None:
        """`earlier` are coarse copies of frames. `held` has the piece's present pose, and then its last."""
        piece, self.pose = held[0]
        reach_in = piece.length_in / 2 + _ARM_IN
        middle = self.pose.ahead(piece.centre_ahead_in if piece.is_ship else -piece.length_in / 2)
        square = camera.project(middle.point_in + TAG_CORNERS * reach_in) / stride
        rows, columns = earlier[0].shape
        left, top = square.min(0).clip(0, (columns - 1, rows - 1)).astype(int).tolist()
        right, bottom = (square.max(0).clip(0, (columns - 1, rows - 1)).astype(int) + 1).tolist()
        # The median leaves out passers-by, and the hand as it took hold.
        self._before = np.median([each[top:bottom, left:right] for each in earlier], 0).astype(np.float32)
        self._points_px = np.stack(np.meshgrid(np.arange(left, right), np.arange(top, bottom)), -1) * stride
        cells_to_the_inch = math.dist(square[0], square[1]) / (2 * reach_in)
        self._least_cells = _LEAST_ARM_IN2 * cells_to_the_inch**2

        def mask(models: Sequence[tuple[Piece, Pose]]) -> Array:
            drawn = np.zeros((bottom - top, right - left), np.uint8)
            for model, pose in models:
                card = model.tag_pose(pose).floor_from_local(TAG_CORNERS * model.tag_size_in * 0.7)
                for points, height_in in (
                    (pose.floor_from_local(model.outline_in), 0),
                    (card, model.tag_height_in),
                ):
                    cells = camera.project(points, np.full(len(points), height_in)) / stride - (left, top)
                    cv2.fillConvexPoly(drawn, np.rint(cells).astype(np.int32), (1,))
            side = 2 * math.ceil(_SHADOW_IN * cells_to_the_inch) + 1
            return cv2.dilate(drawn, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)))

        self._own, self._others = mask(held[:1]), mask(others)
        # The hand is often where the piece was. The floor there may be any shade that lies round about.
        was, near = (
            mask(held[1:]) > 0,
            np.ones((2 * math.ceil(_FILL_IN * cells_to_the_inch) + 1,) * 2, np.uint8),
        )
        self._darkest = np.where(was, cv2.erode(np.where(was, 255, self._before), near), self._before)
        self._brightest = np.where(was, cv2.dilate(np.where(was, 0, self._before), near), self._before)

    def is_held(self, frame: SteadyFrame) -> bool:
        now = frame.sample(self._points_px.reshape(-1, 2)).reshape(self._own.shape)
        gain, slack = gain_between(now, self._before), _CHANGE_GREY + _CHANGE * now
        changed = (np.abs(now - self._before * gain) > slack).astype(np.uint8)
        # Dowels, grain and the edges of shadows are thin.
        solid = cv2.morphologyEx(changed, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
        solid[(self._own | self._others) > 0] = 0
        _, blobs = cv2.connectedComponents(np.maximum(solid, self._own))
        joined = np.isin(blobs, np.unique(blobs[self._own > 0])) & (solid > 0)
        not_floor = (now < self._darkest * gain - slack) | (now > self._brightest * gain + slack)
        return bool((joined & not_floor).sum() >= self._least_cells)

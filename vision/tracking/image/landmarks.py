"""Follows a camera's small movements from frame to frame, by patches that lie still on the floor."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from calibration.calibration import STEEPEST_VIEW_RAD
from calibration.camera import CameraGeometry
from calibration.solver.resection import CHANGES, Leeway, are_spread, pixel_slopes
from tabletop.arrays import Array
from vision.tracking.image.patch_check import Patch, PatchChecker, take_patches
from vision.tracking.image.steady_frame import GRID_STEPS, grid_px

_SWINGING = Leeway(math.radians(0.4), 0.003, 0.001, 0.001, 1e-4, 5e-4)
_PATCH_REACH_PX, _TEMPLATE_REACH_PX = 6.0, 14
_SEARCH_REACH = 0.008  # of the focal length: about half a degree between two frames
_SHIFT_SIGMA_PX, _AGREE_PX, _UNMOVED_PX = 0.1, 0.7, 0.06
_NEAR, _ALIKE = 0.5, 0.88
_SEARCHED = 7
_FEATURE_CELLS, _FEATURE_WIDTH_PX, _LEAST_CORNER = (5, 3), 640, 4e-4
_LEAST_FEATURES = 4
_SHEET_REACH = 1.2  # of an anchor's diagonal


@dataclass(frozen=True, eq=False)
class _Landmark:
    anchor: int | None
    """None for a mere feature of the floor or of something on it."""
    patch: Patch
    template: Array
    """A larger picture of it, by which to find it after a jump."""
    slopes: Array
    """(2, CHANGES)"""


class Landmarks:
    """Watches two opposite corners of each anchor, since a change of exposure moves them opposite ways."""

    _shown: Array
    _mark_slopes: Array
    _misses_px: Array
    anchors_seen: set[int]
    features_seen: int

    def __init__(self, camera: CameraGeometry) -> None:
        self._camera, self._sigmas = camera, _SWINGING.sigmas(camera)
        self._grid_slopes = self._slopes(grid_px(camera.size_px)).astype(np.float32)
        self._marks: list[_Landmark] = []
        self._checker = PatchChecker()
        self.change = np.zeros(CHANGES)
        """From the given camera to the latest frame's."""
        self.usual = self.change
        """The mean change of the last few seconds."""
        self.shifts_px = np.zeros(self._grid_slopes.shape[:3], np.float32)
        self.scatter_px = 0.0
        """How far the landmarks in view typically lie from where that change puts them."""
        self.is_still = False
        """Whether the latest frame needed no new change."""
        self._replace([])

    def typical_shift_px(self, change: Array) -> float:
        """Returns the root mean square distance by which a change moves the picture."""
        return math.sqrt(2 * float(((self._grid_slopes[::6, ::6] @ change) ** 2).mean()))

    def usual_shifts_px(self, steady_px: Array) -> Array:
        """Returns the (n, 2) shifts of (n, 2) steady pixels, with any swinging averaged out."""
        column, row = np.rint(steady_px / self._camera.size_px * GRID_STEPS).astype(int).clip(0, GRID_STEPS).T
        shifts: Array = self._grid_slopes[row, column] @ self.usual
        return shifts

    def add_anchors(
        self, pixels: Array, seen_px: Mapping[int, Array], steady_px: Mapping[int, Array]
    ) -> None:
        """Takes or renews anchors' landmarks, given their (4, 2) corners in this frame and when steady."""
        tags = [tag for tag in seen_px for _ in range(2)]
        seen, steady = (
            np.array([at[tag][::2] for tag in seen_px]).reshape(-1, 2) for at in (seen_px, steady_px)
        )
        kept = [(mark, shown) for mark, shown in self._pairs() if mark.anchor not in seen_px]
        self._replace(kept + self._taken(pixels, tags, steady, seen - steady))

    def add_features(self, pixels: Array) -> None:
        """Renews the features, which stand in for anchors: the best corner in each part of the picture."""
        shrink = max(max(pixels.shape) // _FEATURE_WIDTH_PX, 1)
        small = cv2.resize(pixels, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
        strength, rim, found = cv2.cornerMinEigenVal(small, 3), 4 * _TEMPLATE_REACH_PX // shrink, []
        # A feature must outlast the anchors, so none is taken on their sheets.
        for one, other in (self._checker.centres_px[self._is_anchor] / shrink).reshape(-1, 2, 2):
            middle = ((one + other) / 2).astype(int).tolist()
            cv2.circle(strength, middle, round(_SHEET_REACH * math.dist(one, other)), (0,), -1)
        columns, rows = (
            np.linspace(rim, side - rim, n + 1).astype(int)
            for side, n in zip(small.shape[::-1], _FEATURE_CELLS, strict=True)
        )
        for top, bottom in pairwise(rows):
            for left, right in pairwise(columns):
                if bottom > top and right > left:
                    _, best, _, (x, y) = cv2.minMaxLoc(strength[top:bottom, left:right])
                    found += [(left + x + 0.5, top + y + 0.5)] * (best > _LEAST_CORNER)
        seen = np.reshape(found, (-1, 2)) * shrink - 0.5
        shifts = self._slopes(seen) @ self.change
        kept = [(mark, shown) for mark, shown in self._pairs() if mark.anchor is not None]
        self._replace(kept + self._taken(pixels, [None] * len(seen), seen - shifts, shifts))

    def follow(self, pixels: Array, elapsed_s: float) -> bool:
        """Brings `change` up to date. Returns False, and changes nothing, if too few landmarks are found."""
        if not self._marks:
            return False
        answers = self._checker.compare(pixels, self._mark_slopes @ self.change)
        still = (answers[:, 0] > _ALIKE) & (np.abs(answers[:, 1:3]).max(1) < _AGREE_PX)
        drift_px = np.abs(answers[still, 1:3] - self._misses_px[still]).sum() / max(2 * still.sum(), 1)
        self.is_still = (
            drift_px < _UNMOVED_PX and 4 * still.sum() > 3 * self._shown.sum() and self._suffice(still)
        )
        if self.is_still:
            self._show(still)
        elif not (self._settle(pixels, self.change, answers) or self._settle(pixels, self._search(pixels))):
            return False
        self.usual = self.usual + (self.change - self.usual) * min(elapsed_s / 3, 1)
        return True

    def _suffice(self, shown: Array) -> bool:
        return bool((shown & self._is_anchor).sum() >= 2 or shown.sum() >= _LEAST_FEATURES)

    def _settle(self, pixels: Array, change: Array | None, answers: Array | None = None) -> bool:
        """Refines a change that is good to a few pixels, and keeps it if the landmarks agree on it."""
        if change is None:
            return False
        for _ in range(5):
            shifts = self._mark_slopes @ change
            answers = self._checker.compare(pixels, shifts) if answers is None else answers
            found, likeness = shifts + answers[:, 1:3].clip(-3, 3), answers[:, 0]
            if not self._suffice(near := likeness > _NEAR):
                return False
            change, answers = self._fitted(found, np.where(likeness > _ALIKE, 1, 0.3) * near), None
            if np.abs(self._mark_slopes @ change - shifts).max() < 0.4:
                break
        else:
            return False
        misses = found - self._mark_slopes @ change
        shown = (likeness > _ALIKE) & (np.abs(misses).max(1) < _AGREE_PX)
        # A few corners can always be matched by chance, so a camera that has moved needs more.
        moved = self.typical_shift_px(change - self.change) > 2 * _AGREE_PX
        if not self._suffice(shown) or (
            moved and shown.sum() < max(_LEAST_FEATURES, 0.4 * self._shown.sum())
        ):
            return False
        self.change, self._misses_px = change, misses
        self._show(shown)
        self.scatter_px = math.sqrt(float((misses[shown] ** 2).mean()))
        self.shifts_px = self._grid_slopes @ change.astype(np.float32)
        return True

    def _fitted(self, found_px: Array, trust: Array) -> Array:
        """Returns the change that best explains the landmarks' (n, 2) shifts, ignoring any that moved."""
        if are_spread(self._checker.centres_px[self._is_anchor & (trust == 1)], self._camera.size_px):
            # A feature may be the corner of a patch of sun, which creeps.
            trust = trust * self._is_anchor
        slopes, wanted = self._mark_slopes * self._sigmas, found_px - self._mark_slopes @ self.usual
        weights = trust / _SHIFT_SIGMA_PX**2
        for _ in range(3):
            weighted = (slopes * weights[:, None, None]).reshape(-1, CHANGES).T
            step = np.linalg.solve(
                weighted @ slopes.reshape(-1, CHANGES) + np.eye(CHANGES), weighted @ wanted.ravel()
            )
            squares = ((wanted - slopes @ step) ** 2).sum(1)
            usual2 = max(float(np.sort(squares[trust > 0])[(trust > 0).sum() // 2]), _SHIFT_SIGMA_PX**2)
            if squares[trust > 0].max() < 9 * usual2:
                break
            weights = trust / _SHIFT_SIGMA_PX**2 / (1 + squares / (3 * usual2)) ** 2
        change: Array = self.usual + step * self._sigmas
        return change

    def _search(self, pixels: Array) -> Array | None:
        """Looks for a few landmarks over a wider area, and returns a rough change."""
        shifts, trust = self._mark_slopes @ self.change, np.zeros(len(self._marks))
        side = 2 * (_TEMPLATE_REACH_PX + max(round(_SEARCH_REACH * self._camera.focal_px), 6)) + 1
        rows = np.flatnonzero(self._shown)
        for row in rows[np.linspace(0, len(rows) - 1, min(len(rows), _SEARCHED)).astype(int)]:
            mark = self._marks[row]
            around = cv2.getRectSubPix(
                pixels, (side, side), _within(pixels, mark.patch.centre_px + shifts[row])
            )
            scores = cv2.matchTemplate(around, mark.template, cv2.TM_CCOEFF_NORMED)
            _, best, _, at = cv2.minMaxLoc(scores)
            shifts[row] += np.array(at) - len(scores) // 2
            trust[row] = 0.03 * (best > 0.8)
        return self._fitted(shifts, trust) if np.count_nonzero(trust) >= 3 else None

    def _slopes(self, steady_px: Array) -> Array:
        rays, eye = self._camera.rays(steady_px), self._camera.position_in
        # Towards the horizon, rays are stopped short of the floor.
        fall = np.maximum(-rays[..., 2], np.linalg.norm(rays, axis=-1) * math.cos(STEEPEST_VIEW_RAD))
        points = eye + rays * (eye[2] / fall)[..., None]
        return pixel_slopes(self._camera, points[..., :2], points[..., 2])

    def _taken(
        self, pixels: Array, anchors: list[int] | list[None], steady_px: Array, shifts_px: Array
    ) -> list[tuple[_Landmark, bool]]:
        if not anchors:
            return []
        patches = take_patches(
            pixels, steady_px, np.tile(np.eye(2) * _PATCH_REACH_PX, (len(anchors), 1, 1)), shifts_px
        )
        side = 2 * _TEMPLATE_REACH_PX + 1
        templates = [
            cv2.getRectSubPix(pixels, (side, side), _within(pixels, at)) for at in steady_px + shifts_px
        ]
        return [(mark, True) for mark in map(_Landmark, anchors, patches, templates, self._slopes(steady_px))]

    def _pairs(self) -> list[tuple[_Landmark, bool]]:
        return list(zip(self._marks, self._shown.tolist(), strict=True))

    def _show(self, shown: Array) -> None:
        self._shown = shown
        anchors = [mark.anchor for mark, in_view in self._pairs() if in_view]
        self.anchors_seen = {anchor for anchor in anchors if anchor is not None}
        self.features_seen = anchors.count(None)

    def _replace(self, marks: list[tuple[_Landmark, bool]]) -> None:
        self._marks = [mark for mark, _ in marks]
        self._show(np.array([shown for _, shown in marks], bool))
        self._checker.watch([mark.patch for mark in self._marks])
        self._mark_slopes = np.array([mark.slopes for mark in self._marks]).reshape(-1, 2, CHANGES)
        self._is_anchor = np.array([mark.anchor is not None for mark in self._marks], bool)
        self._misses_px = np.zeros((len(marks), 2))


def _within(pixels: Array, point_px: Array) -> tuple[float, float]:
    u, v = point_px.clip(0, np.array(pixels.shape[::-1]) - 1).tolist()
    return u, v

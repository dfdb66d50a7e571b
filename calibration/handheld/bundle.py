"""Solves several pictures' cameras and the anchors' sheets together, which is called bundle adjustment.

Each picture has a lens of its own, since a phone refocuses, zooms and changes lenses without a word.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from calibration.camera import FOCAL, PARAMETERS, CameraGeometry
from calibration.placing import TAG_CORNERS
from tabletop.arrays import Array

SHEET = 4
"""A sheet's unknowns are its x, y, heading and height."""
_USUAL_FOCAL = 0.75  # of the picture's longer side
_FOCAL_SIGMA, _STATED_FOCAL_SIGMA = 0.5, 0.06
_CENTRE_SIGMA = 0.012  # of the picture's longer side
# A phone straightens its own pictures, and its rows slide a little as the hand moves.
_RADIAL_SIGMA, _SHAPE_SIGMA = 0.04, 0.002
_CORNER_PX, _CORNER_SHARE = 0.25, 0.0015
"""A corner's error is some pixels and, for paper that is not flat, some share of its side."""
_STEPS = np.array([*[1e-6] * 3, *[1e-4] * 3, *[1e-2] * 3, *[1e-6] * 5])
_SUSPECT, _CLEARLY_BETTER = 16.0, 0.7  # squared sigmas, and a share of the cost
_MOST_ROUNDS = 150


@dataclass(frozen=True, eq=False)
class AnchorView:
    """The anchors in one picture."""

    size_px: tuple[int, int]
    corners_px: Mapping[int, Array]
    """(4, 2) corners, by tag."""
    sigmas_px: Mapping[int, float]
    focal_px: float | None = None
    """The focal length that the picture's file states."""

    @property
    def likely_focal_px(self) -> float:
        return self.focal_px or _USUAL_FOCAL * max(self.size_px)

    def without(self, tag: int) -> "AnchorView":
        return replace(self, corners_px={key: each for key, each in self.corners_px.items() if key != tag})


def sheet_corners_in(sheets: Array, sizes_in: Array) -> Array:
    """Returns the (n, 4, 2) corners on the floor of (n, SHEET) sheets."""
    right, ahead = (sizes_in[:, None, None] / 2 * TAG_CORNERS).transpose(2, 0, 1)
    sin, cos = np.sin(sheets[:, 2:3]), np.cos(sheets[:, 2:3])
    return np.stack(
        [sheets[:, :1] + right * cos + ahead * sin, sheets[:, 1:2] - right * sin + ahead * cos], -1
    )


def rough_camera(view: AnchorView, known_in: Mapping[int, Array]) -> Array:
    """Returns a camera's parameters to start from, given the (4, 2) floor corners of some of its anchors."""
    tags = [tag for tag in view.corners_px if tag in known_in]
    points = np.pad(np.concatenate([known_in[tag] for tag in tags]), ((0, 0), (0, 1)))
    seen_px, centre = np.concatenate([view.corners_px[tag] for tag in tags]), (np.array(view.size_px) - 1) / 2
    trials = []
    for share in (1, 0.55, 1.8, 3.2):
        focal_px = share * view.likely_focal_px
        lens = np.array([[focal_px, 0, centre[0]], [0, focal_px, centre[1]], [0, 0, 1]])
        _, turn, shift = cv2.solvePnP(points, seen_px, lens, np.zeros(5), flags=cv2.SOLVEPNP_SQPNP)
        miss_px = np.abs(cv2.projectPoints(points, turn, shift, lens, np.zeros(5))[0][:, 0] - seen_px).mean()
        place = -cv2.Rodrigues(turn)[0].T @ shift.ravel()
        # From straight above every lens fits alike, and then the likeliest is wanted.
        cost = miss_px + 3 * abs(math.log(share))
        trials.append((cost, np.concatenate([-turn.ravel(), place, [focal_px], centre, np.zeros(5)])))
    return min(trials, key=lambda trial: trial[0])[1]


@dataclass(frozen=True, eq=False)
class Bundle:
    """The problem. Its unknowns are each view's camera, and then each sheet."""

    views: Sequence[AnchorView]
    tags: Sequence[int]
    sizes_in: Array
    believed: Array
    """(n, SHEET) what is known of the sheets beforehand."""
    sigmas: Array

    @property
    def first_sheet(self) -> int:
        return PARAMETERS * len(self.views)

    @cached_property
    def _prior(self) -> tuple[Array, Array]:
        """The likeliest value of every unknown, and one over its sigma."""
        values, sigmas = [], []
        for view in self.views:
            focal_px = view.likely_focal_px
            values += [np.zeros(FOCAL), [focal_px], (np.array(view.size_px) - 1) / 2, np.zeros(5)]
            focal = _STATED_FOCAL_SIGMA if view.focal_px else _FOCAL_SIGMA
            centre = _CENTRE_SIGMA * max(view.size_px)
            sigmas += [[1e6] * FOCAL, [focal, centre, centre], [_RADIAL_SIGMA] * 3, [_SHAPE_SIGMA] * 2]
        return np.concatenate([*values, self.believed.ravel()]), 1 / np.concatenate(
            [*sigmas, self.sigmas.ravel()]
        )

    @cached_property
    def _seen(self) -> list[tuple[Array, Array, Array]]:
        """For each view: the rows of its sheets, their corners, and one over each sheet's sigma."""
        seen = []
        for view in self.views:
            corners = np.array(list(view.corners_px.values()))
            sides_px = np.linalg.norm(corners - np.roll(corners, 1, 1), axis=2).mean(1)
            read_px = np.array([view.sigmas_px[tag] for tag in view.corners_px])
            sigmas_px = np.sqrt(_CORNER_PX**2 + read_px**2 + (_CORNER_SHARE * sides_px) ** 2)
            seen.append((np.array([self.tags.index(tag) for tag in view.corners_px]), corners, 1 / sigmas_px))
        return seen

    def camera(self, unknowns: Array, view: int) -> CameraGeometry:
        return CameraGeometry(self.views[view].size_px, unknowns[PARAMETERS * view : PARAMETERS * (view + 1)])

    def sheets(self, unknowns: Array) -> Array:
        return unknowns[self.first_sheet :].reshape(-1, SHEET)

    def _misses(self, view: int, camera: CameraGeometry, sheets: Array) -> Array:
        """(sheets in view, 8), in sigmas."""
        rows, corners, weights = self._seen[view]
        projected = camera.project(sheet_corners_in(sheets[rows], self.sizes_in[rows]), sheets[rows, 3:])
        misses: Array = (projected - corners).reshape(-1, 8) * weights[:, None]
        return misses

    def residuals(self, unknowns: Array) -> Array:
        values, weights = self._prior
        beliefs, focals = unknowns - values, slice(FOCAL, self.first_sheet, PARAMETERS)
        beliefs[focals] = np.log(np.abs(unknowns[focals]) / values[focals])
        views, sheets = range(len(self.views)), self.sheets(unknowns)
        misses = (self._misses(view, self.camera(unknowns, view), sheets).ravel() for view in views)
        return np.concatenate([beliefs * weights, *misses])

    def jacobian(self, unknowns: Array) -> Array:
        beliefs, focals = self._prior[1].copy(), slice(FOCAL, self.first_sheet, PARAMETERS)
        beliefs[focals] /= unknowns[focals]
        blocks, sheets = [np.diag(beliefs)], self.sheets(unknowns)
        for view, (rows, _, _) in enumerate(self._seen):
            camera = self.camera(unknowns, view)
            now, block = self._misses(view, camera, sheets), np.zeros((len(rows), 8, len(unknowns)))
            for column, nudge in enumerate(np.diag(_STEPS)):
                nudged = CameraGeometry(camera.size_px, camera.parameters + nudge)
                block[..., PARAMETERS * view + column] = (self._misses(view, nudged, sheets) - now) / nudge[
                    column
                ]
            # A sheet moves only its own corners, so all of them can be nudged at once.
            for column, nudge in enumerate(np.eye(SHEET) * 1e-5):
                slopes = (self._misses(view, camera, sheets + nudge) - now) / nudge[column]
                block[np.arange(len(rows)), :, self.first_sheet + SHEET * rows + column] = slopes
            blocks.append(block.reshape(-1, len(unknowns)))
        return np.vstack(blocks)

    def solve(self, start: Array) -> "BundleSolution":
        from scipy.optimize import least_squares  # slow to import, and only a photograph needs it

        found = least_squares(
            self.residuals, start, self.jacobian, method="lm", x_scale="jac", ftol=1e-5, max_nfev=_MOST_ROUNDS
        )
        return BundleSolution(self, found.x, float(found.fun @ found.fun))

    def solve_without_strays(self, start: Array, least: int) -> "BundleSolution":
        """Solves it, leaving out sheets that have been kicked or curled, while each view keeps `least`."""
        best = self.solve(start)
        known_in = dict(zip(self.tags, sheet_corners_in(self.sheets(start), self.sizes_in), strict=True))
        while suspects := best.suspects():
            views, trials = best.bundle.views, []
            for number, tag in suspects:
                if len(views[number].corners_px) > max(least, len(self.views[number].corners_px) // 2 + 1):
                    fewer = [view.without(tag) if n == number else view for n, view in enumerate(views)]
                    # The stray may have dragged the lens far from the truth, so the camera starts afresh.
                    again = start.copy()
                    again[PARAMETERS * number : PARAMETERS * (number + 1)] = rough_camera(
                        fewer[number], known_in
                    )
                    trials.append(replace(self, views=fewer).solve(again))
            better = min(trials, key=lambda trial: trial.cost, default=None)
            if better is None or better.cost > min(_CLEARLY_BETTER * best.cost, best.cost - _SUSPECT):
                break
            best = better
        return best


@dataclass(frozen=True, eq=False)
class BundleSolution:
    bundle: Bundle
    unknowns: Array
    cost: float

    @property
    def misfit(self) -> float:
        """The ratio of the corners' errors to what they should be. It is about 1 for a good fit."""
        views = self.bundle.views
        free = 7 * len(views) + int((self.bundle.sigmas > 1).sum())
        return math.sqrt(self.cost / max(8 * sum(len(view.corners_px) for view in views) - free, 1))

    def suspects(self, most: int = 4) -> list[tuple[int, int]]:
        """Returns the view and tag of the sheets that fit badly, the worst first."""
        bundle, residuals = self.bundle, self.bundle.residuals(self.unknowns)
        pairs = [(number, tag) for number, view in enumerate(bundle.views) for tag in view.corners_px]
        pulled = (residuals[bundle.first_sheet : len(self.unknowns)].reshape(-1, SHEET) ** 2).sum(1)
        costs = (residuals[len(self.unknowns) :].reshape(-1, 8) ** 2).sum(1)
        costs += pulled[[bundle.tags.index(tag) for _, tag in pairs]]
        return [pairs[row] for row in np.argsort(-costs)[:most] if costs[row] > _SUSPECT]

    @cached_property
    def covariance(self) -> Array:
        """The unknowns' covariance, if the errors are what they should be."""
        jacobian = self.bundle.jacobian(self.unknowns)
        scales = 1 / np.linalg.norm(jacobian, axis=0)
        root = np.linalg.inv(np.linalg.qr(jacobian * scales, mode="r")) * scales[:, None]
        covariance: Array = root @ root.T
        return covariance

"""The least-squares problem behind a survey: the camera, the printer's scale and every sheet, together."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from calibration.camera import CENTRE, FOCAL, PARAMETERS, POSITION, RADIAL, CameraGeometry
from calibration.evidence import Claim, Evidence, NamedLens, TapedHeight
from calibration.floor import Anchor, Tape
from calibration.placing import TAG_CORNERS
from tabletop.arrays import Array

PRINT_SCALE = PARAMETERS
"""The unknowns are the camera's parameters, the print scale, then each sheet's x, y and heading."""
FIRST_SHEET = PARAMETERS + 1

_TAPE_SIGMA_IN, _TAPE_STRETCH = 1 / 16, 1e-4
_HEIGHT_SIGMA_IN, _HEIGHT_SLACK = 0.5, 0.004
_SHEET_SLOPE_SIGMA = 0.004
_EXACT = 1e-3
# Vague beliefs about any lens, which matter only where the anchors are too few to say.
_CENTRE_SIGMA = 0.012  # of the picture's longer side
_RADIAL_SIGMA = 0.15


def sheet_poses(unknowns: Array) -> Array:
    """A (sheets, 3) view of x, y and heading."""
    return unknowns[FIRST_SHEET:].reshape(-1, 3)


@dataclass(frozen=True, eq=False)
class Adjustment:
    """Every residual is in sigmas: the sheets' corners, then the claims, then the frame and vague beliefs."""

    evidence: Evidence
    claims: tuple[Claim, ...]
    corner_sigmas_px: Array
    """(sheets,)"""
    origin: tuple[int, tuple[float, float]] | None
    """Unless a grid fixes the frame: the row of a sheet, and the place where it is held."""
    east: tuple[int, int] | None
    """Likewise, two rows of which the second lies due east of the first."""
    print_sigma: float = 0.2
    rises_px: Array | None = None
    """(sheets, 8, 2) shifts of the corners for one sigma of each sheet's two slopes."""

    def without(self, claim: Claim) -> "Adjustment":
        return replace(self, claims=tuple(other for other in self.claims if other is not claim))

    def camera(self, unknowns: Array) -> CameraGeometry:
        return CameraGeometry(self.evidence.size_px, unknowns[:PARAMETERS])

    @cached_property
    def _squares_in(self) -> Array:
        squares: Array = (
            np.array([sheet.size_in / 2 for sheet in self.evidence.sheets])[:, None, None] * TAG_CORNERS
        )
        return squares

    def corner_errors_px(self, unknowns: Array) -> Array:
        """(sheets, 4, 2)"""
        x, y, heading = sheet_poses(unknowns).T[..., None]
        right, ahead = self._squares_in.transpose(2, 0, 1) * unknowns[PRINT_SCALE]
        sin, cos = np.sin(heading), np.cos(heading)
        points = np.stack([x + right * cos + ahead * sin, y - right * sin + ahead * cos], -1)
        errors: Array = self.camera(unknowns).project(points) - self.evidence.corners_px
        return errors

    def solved_value(self, claim: Claim, unknowns: Array) -> Array:
        """What the solution makes of the thing claimed."""
        match claim:
            case Anchor():
                return sheet_poses(unknowns)[self.evidence.row(claim.tag), :2]
            case Tape():
                ends = sheet_poses(unknowns)[
                    [self.evidence.row(claim.from_tag), self.evidence.row(claim.to_tag)]
                ]
                return np.array([math.dist(ends[0, :2], ends[1, :2])])
            case TapedHeight():
                return unknowns[POSITION][2:]
            case NamedLens():
                return unknowns[FOCAL : FOCAL + 1]

    @cached_property
    def _claimed(self) -> tuple[Array, Array]:
        """Every claimed number, and its sigma."""
        rows: list[tuple[float, float]] = []
        for claim in self.claims:
            match claim:
                case Anchor(grid_in=place):
                    rows += [(value, math.hypot(_TAPE_SIGMA_IN, 0.04)) for value in place or ()]
                case Tape(length_in=length):
                    rows.append((length, math.hypot(_TAPE_SIGMA_IN, _TAPE_STRETCH * length)))
                case TapedHeight(height_in=height):
                    rows.append((height, math.hypot(_HEIGHT_SIGMA_IN, _HEIGHT_SLACK * height)))
                case NamedLens(focal_px=focal, tolerance=tolerance):
                    rows.append((focal, focal * tolerance))
        values, sigmas = np.array(rows).reshape(-1, 2).T
        return values, sigmas

    def claim_rows(self) -> list[slice]:
        """Each claim's residuals."""
        ends = np.cumsum(
            [self.evidence.corners_px.size, *(1 + isinstance(claim, Anchor) for claim in self.claims)]
        )
        return [slice(int(ends[n]), int(ends[n + 1])) for n in range(len(self.claims))]

    @cached_property
    def _whitening(self) -> Array:
        """(sheets, 8, 8): turns corner errors into independent sigmas."""
        covariances = np.eye(8) * self.corner_sigmas_px[:, None, None] ** 2
        if self.rises_px is not None:
            covariances += self.rises_px @ self.rises_px.transpose(0, 2, 1)
        whitening: Array = np.linalg.inv(np.linalg.cholesky(covariances))
        return whitening

    def allowing_for_slopes(self, unknowns: Array) -> "Adjustment":
        """No sheet lies quite flat. That moves its corners towards the camera, but never across its view."""
        camera, corners = self.camera(unknowns), self.evidence.corners_px
        per_inch = (camera.project(camera.on_plane(corners), 0.01) - corners) / 0.01
        rises_in = self._squares_in * _SHEET_SLOPE_SIGMA
        return replace(self, rises_px=(per_inch[..., None] * rises_in[:, :, None]).reshape(-1, 8, 2))

    def _corner_residuals(self, unknowns: Array) -> Array:
        residuals: Array = (self._whitening @ self.corner_errors_px(unknowns).reshape(-1, 8, 1)).ravel()
        return residuals

    def _other_residuals(self, unknowns: Array) -> Array:
        size, poses = np.array(self.evidence.size_px), sheet_poses(unknowns)
        values, sigmas = self._claimed
        solved = np.concatenate([[], *(self.solved_value(claim, unknowns) for claim in self.claims)])
        parts = [
            (solved - values) / sigmas,
            (unknowns[CENTRE] - (size - 1) / 2) / (_CENTRE_SIGMA * size.max()),
            unknowns[RADIAL] / _RADIAL_SIGMA,
            [
                math.log(abs(unknowns[FOCAL]) / self.evidence.likely_focal_px + 1e-9),
                (unknowns[PRINT_SCALE] - 1) / self.print_sigma,
            ],
        ]
        if self.origin:
            parts.append((poses[self.origin[0], :2] - self.origin[1]) / _EXACT)
        if self.east:
            parts.append([(poses[self.east[1], 1] - poses[self.east[0], 1]) / _EXACT])
        return np.concatenate(parts)

    def residuals(self, unknowns: Array) -> Array:
        return np.concatenate([self._corner_residuals(unknowns), self._other_residuals(unknowns)])

    def jacobian(self, unknowns: Array) -> Array:
        steps = np.full(len(unknowns), 1e-5)
        steps[FOCAL] = steps[CENTRE] = 1e-2
        nudges = np.diag(steps)
        corners, others = self._corner_residuals(unknowns), self._other_residuals(unknowns)
        jacobian = np.zeros((len(corners) + len(others), len(unknowns)))
        for column in range(FIRST_SHEET):
            jacobian[: len(corners), column] = self._corner_residuals(unknowns + nudges[column]) - corners
        # A sheet moves only its own corners, so all of them can be nudged at once.
        rows = np.arange(len(corners))
        for first in range(FIRST_SHEET, FIRST_SHEET + 3):
            moved = self._corner_residuals(unknowns + nudges[first::3].sum(0))
            jacobian[rows, first + rows // 8 * 3] = moved - corners
        for column in range(len(unknowns)):
            if column < FIRST_SHEET or (column - FIRST_SHEET) % 3 < 2:
                jacobian[len(corners) :, column] = self._other_residuals(unknowns + nudges[column]) - others
        scaled: Array = jacobian / steps
        return scaled

    def solve(self, start: Array) -> "Solution":
        from scipy.optimize import least_squares  # slow to import, and only a survey needs it

        found = least_squares(
            self.residuals, start, self.jacobian, method="lm", x_scale="jac", ftol=1e-4, max_nfev=60
        )
        return Solution(self, found.x, self.residuals(found.x))


@dataclass(frozen=True, eq=False)
class Solution:
    adjustment: Adjustment
    unknowns: Array
    residuals: Array

    @property
    def camera(self) -> CameraGeometry:
        return self.adjustment.camera(self.unknowns)

    @property
    def cost(self) -> float:
        return float(self.residuals @ self.residuals)

    @cached_property
    def _factors(self) -> tuple[Array, Array]:
        """Q and R of the Jacobian."""
        q, r = np.linalg.qr(self.adjustment.jacobian(self.unknowns))
        return q, r

    @cached_property
    def covariance(self) -> Array:
        root = np.linalg.inv(self._factors[1])
        covariance: Array = root @ root.T
        return covariance

    def freedom(self, rows: slice) -> float:
        """How many of these residuals the solution could not bend to fit."""
        q = self._factors[0][rows]
        return float(len(q) - (q * q).sum())

    def surprise(self, rows: slice) -> float:
        """About how much the cost would fall without these residuals."""
        q, residuals = self._factors[0][rows], self.residuals[rows]
        return float(residuals @ np.linalg.solve(np.eye(len(q)) * (1 + 1e-4) - q @ q.T, residuals))

"""Solves a survey's least-squares problem: the camera, the printer's scale and every sheet, together."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from calibration.camera import ASPECT, CENTRE, FOCAL, PARAMETERS, POSITION, RADIAL, SKEW, CameraGeometry
from calibration.floor import Anchor, Tape
from calibration.ground import height_correlations
from calibration.placing import TAG_CORNERS
from calibration.solver.evidence import Claim, NamedLens, SurveyEvidence, TapedHeight
from calibration.solver.tolerances import CHOICES, Tolerances
from tabletop.arrays import Array

PRINT_SCALE, PRINT_STRETCH, FIRST_SHEET = PARAMETERS, PARAMETERS + 1, PARAMETERS + 2
"""The unknowns are the camera's parameters, the printer's two, then `SHEET` for each sheet."""
SHEET = 4

_TAPE_SIGMA_IN, _TAPE_STRETCH = 1 / 16, 1e-4
_HEIGHT_SIGMA_IN, _HEIGHT_SLACK = 0.5, 0.004
_EXACT = 1e-3
# Vague beliefs about any lens, which matter only where the anchors are too few to say.
_CENTRE_SIGMA = 0.012  # of the picture's longer side
_RADIAL_SIGMA = 0.15
_SHAPE = np.kron(TAG_CORNERS @ TAG_CORNERS.T / 4, np.eye(2))
"""Picks out of a sheet's eight coordinates the part that is its size, turn and squash."""
_SHAPE_READING = 0.4  # of the sigma with which a corner was read


def sheet_poses(unknowns: Array) -> Array:
    """Returns a (..., sheets, 4) view of x, y, heading and height."""
    return unknowns[..., FIRST_SHEET:].reshape(*unknowns.shape[:-1], -1, SHEET)


def block_diagonal(blocks: list[Array]) -> Array:
    from scipy.linalg import block_diag  # slow to import, and only a survey needs it

    return block_diag(*blocks)


def _steps(unknowns: Array) -> Array:
    steps = np.full(len(unknowns), 1e-5)
    steps[FOCAL] = steps[CENTRE] = 1e-2
    return steps


@dataclass(frozen=True, eq=False)
class Adjustment:
    """The problem. Its rows are the corners, the claims, the frame, vague beliefs and the floor's heights."""

    evidence: SurveyEvidence
    claims: tuple[Claim, ...]
    origin: tuple[int, tuple[float, float]] | None
    """Unless a grid fixes the frame: the row of a sheet, and the place where it is held."""
    east: tuple[int, int] | None
    """Likewise, two rows of which the second lies due east of the first."""
    print_sigma: float = 0.2
    tolerances: Tolerances = field(default_factory=Tolerances)
    doubted_px: Mapping[int, float] = field(default_factory=dict)
    """By row: the sigma of the corners of each sheet that is curled, or not of its stated size."""
    rises_px: Array | None = None
    """(sheets, 8, 2) shifts of the corners for each unit of a sheet's two slopes."""
    places_in: Array | None = None
    """(sheets, 2) rough places, which say how alike their heights must be. Until known, the floor is flat."""
    eye_in: float | None = None
    """The camera's rough height. A swell shows only as a share of it, and must not pull it down."""
    tape_doubt: float = 0.0
    """A further sigma of each taped figure, as a share of its length."""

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

    def _poses(self, unknowns: Array) -> Array:
        return sheet_poses(unknowns[..., : FIRST_SHEET + SHEET * len(self.evidence.sheets)])

    def corner_errors_px(self, unknowns: Array) -> Array:
        """Returns the (sheets, 4, 2) errors of the sheets' corners."""
        x, y, heading, height = sheet_poses(unknowns).T[..., None]
        right, ahead = self._squares_in.transpose(2, 0, 1) * unknowns[PRINT_SCALE]
        ahead = ahead * (1 + unknowns[PRINT_STRETCH])
        sin, cos = np.sin(heading), np.cos(heading)
        points = np.stack([x + right * cos + ahead * sin, y - right * sin + ahead * cos], -1)
        errors: Array = self.camera(unknowns).project(points, height) - self.evidence.corners_px
        return errors

    def solved_value(self, claim: Claim, unknowns: Array) -> Array:
        """Returns the solution's own value for the thing claimed."""
        places, row = self._poses(unknowns)[..., :2], self.evidence.row
        match claim:
            case Anchor():
                return places[..., row(claim.tag), :]
            case Tape():
                span = places[..., row(claim.from_tag), :] - places[..., row(claim.to_tag), :]
                length: Array = np.linalg.norm(span, axis=-1, keepdims=True)
                return length
            case TapedHeight():
                return unknowns[..., POSITION][..., 2:]
            case NamedLens():
                return unknowns[..., [FOCAL]]

    @cached_property
    def _claimed(self) -> tuple[Array, Array]:
        """Every claimed number, and its sigma."""
        rows: list[tuple[float, float]] = []
        places_in = [claim.grid_in for claim in self.claims if isinstance(claim, Anchor) and claim.grid_in]
        for claim in self.claims:
            match claim:
                case Anchor(grid_in=place):
                    doubt_in = self.tape_doubt * float(np.ptp(places_in, axis=0).max())
                    rows += [(value, math.hypot(_TAPE_SIGMA_IN, 0.04, doubt_in)) for value in place or ()]
                case Tape(length_in=length):
                    rows.append(
                        (length, math.hypot(_TAPE_SIGMA_IN, (_TAPE_STRETCH + self.tape_doubt) * length))
                    )
                case TapedHeight(height_in=height):
                    rows.append((height, math.hypot(_HEIGHT_SIGMA_IN, _HEIGHT_SLACK * height)))
                case NamedLens(focal_px=focal, tolerance=tolerance):
                    rows.append((focal, focal * tolerance))
        values, sigmas = np.array(rows).reshape(-1, 2).T
        return values, sigmas

    def claim_rows(self) -> list[slice]:
        """Returns the rows that hold each claim's residuals."""
        ends = np.cumsum(
            [self.evidence.corners_px.size, *(1 + isinstance(claim, Anchor) for claim in self.claims)]
        )
        return [slice(int(ends[n]), int(ends[n + 1])) for n in range(len(self.claims))]

    def about(self, unknowns: Array) -> "Adjustment":
        """Allows for the floor's swells and each sheet's slope, now that the layout is roughly known.

        A slope moves a sheet's corners towards the camera, but never across its view.
        """
        camera, corners = self.camera(unknowns), self.evidence.corners_px
        per_inch = (camera.project(camera.on_plane(corners), 0.01) - corners) / 0.01
        rises_px = (per_inch[..., None] * self._squares_in[:, :, None]).reshape(-1, 8, 2)
        places_in = sheet_poses(unknowns)[:, :2].copy()
        return replace(self, rises_px=rises_px, places_in=places_in, eye_in=float(camera.position_in[2]))

    def _corner_whitening(self) -> Array:
        """(sheets, 8, 8)"""
        sheets, usual_px = self.evidence.sheets, self.tolerances.corner_px
        reading_px = np.array([self.evidence.reading_px.get(sheet.tag, 0) for sheet in sheets])
        doubted_px = np.array([self.doubted_px.get(row, 0) for row in range(len(sheets))])
        variances = (np.maximum(doubted_px, usual_px) ** 2 + reading_px**2)[:, None, None]
        covariances = np.eye(8) * variances
        if self.rises_px is not None:
            shape_px = np.maximum(doubted_px, self.tolerances.shape_share * usual_px)
            shapes = shape_px**2 + (_SHAPE_READING * reading_px) ** 2
            covariances += _SHAPE * (shapes[:, None, None] - variances)
            covariances += self.rises_px @ self.rises_px.transpose(0, 2, 1) * self.tolerances.sheet_slope**2
        whitening: Array = np.linalg.inv(np.linalg.cholesky(covariances))
        return whitening

    def _other_whitening(self) -> Array:
        tolerances, count = self.tolerances, len(self.evidence.sheets)
        lens = [_CENTRE_SIGMA * max(self.evidence.size_px)] * 2 + [_RADIAL_SIGMA] * 3 + [1.0]
        shapes = [tolerances.oblong, tolerances.skew, self.print_sigma, tolerances.oblong]
        frame = [_EXACT] * (2 * bool(self.origin) + bool(self.east))
        heights = np.eye(count) / _EXACT
        if self.places_in is not None:
            correlations = height_correlations(self.places_in)
            heights = np.linalg.inv(np.linalg.cholesky(correlations)) / tolerances.roughness_in
        return block_diagonal([np.diag(1 / np.concatenate([self._claimed[1], lens, shapes, frame])), heights])

    def _other_errors(self, unknowns: Array) -> Array:
        """Returns the errors of every row but the corners, for one set of unknowns or for a stack of sets."""
        size, poses = np.array(self.evidence.size_px), self._poses(unknowns)
        solved = [self.solved_value(claim, unknowns) for claim in self.claims]
        parts = [
            np.concatenate([unknowns[..., :0], *solved], -1) - self._claimed[0],
            unknowns[..., CENTRE] - (size - 1) / 2,
            unknowns[..., RADIAL],
            np.log(np.abs(unknowns[..., [FOCAL]]) / self.evidence.likely_focal_px + 1e-9),
            unknowns[..., [ASPECT, SKEW, PRINT_SCALE, PRINT_STRETCH]] - (0, 0, 1, 0),
        ]
        if self.origin:
            parts.append(poses[..., self.origin[0], :2] - self.origin[1])
        if self.east:
            parts.append(np.diff(poses[..., list(self.east), 1]))
        scale = self.eye_in / unknowns[..., POSITION][..., 2:] if self.eye_in else 1
        return np.concatenate([*parts, poses[..., 3] * scale], -1)

    def _other_slopes(self, unknowns: Array) -> Array:
        steps = _steps(unknowns)
        slopes: Array = (
            self._other_errors(unknowns + np.diag(steps)) - self._other_errors(unknowns)
        ).T / steps
        return slopes

    @cached_property
    def whitening(self) -> Array:
        """The lower triangular matrix that turns errors into independent sigmas."""
        return block_diagonal([*self._corner_whitening(), self._other_whitening()])

    def errors(self, unknowns: Array) -> Array:
        """Returns how far each row misses, in its own unit."""
        return np.concatenate([self.corner_errors_px(unknowns).ravel(), self._other_errors(unknowns)])

    def slopes(self, unknowns: Array) -> Array:
        """Returns the derivative of each error by each unknown."""
        steps, corners = _steps(unknowns), self.corner_errors_px(unknowns).ravel()
        nudges, slopes = np.diag(steps), np.zeros((len(corners), len(unknowns)))
        for column in range(FIRST_SHEET):
            slopes[:, column] = self.corner_errors_px(unknowns + nudges[column]).ravel() - corners
        # A sheet moves only its own corners, so all of them can be nudged at once.
        rows = np.arange(len(corners))
        for first in range(FIRST_SHEET, FIRST_SHEET + SHEET):
            moved = self.corner_errors_px(unknowns + nudges[first::SHEET].sum(0)).ravel()
            slopes[rows, first + rows // 8 * SHEET] = moved - corners
        return np.vstack([slopes / steps, self._other_slopes(unknowns)])

    def residuals(self, unknowns: Array) -> Array:
        residuals: Array = self.whitening @ self.errors(unknowns)
        return residuals

    def jacobian(self, unknowns: Array) -> Array:
        jacobian: Array = self.whitening @ self.slopes(unknowns)
        return jacobian

    def solve(self, start: Array) -> "Solution":
        from scipy.optimize import least_squares  # slow to import, and only a survey needs it

        found = least_squares(
            self.residuals, start, self.jacobian, method="lm", x_scale="jac", ftol=2e-3, max_nfev=60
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

    def tuned(self, names: Sequence[str] = 2 * tuple(CHOICES)) -> "Solution":
        """Solves again, with the tolerances that make these anchors likeliest. They are tuned in turn."""
        adjustment = self.adjustment.about(self.unknowns)
        errors, slopes = adjustment.errors(self.unknowns), adjustment.slopes(self.unknowns)
        slopes /= np.linalg.norm(adjustment.whitening @ slopes, axis=0)

        def likelihood(tolerances: Tolerances) -> float:
            """Its logarithm, summed over every value of the unknowns."""
            whitening = replace(adjustment, tolerances=tolerances).whitening
            rows = whitening @ np.column_stack([slopes, errors])
            pivots = np.abs(np.diag(np.linalg.qr(rows, mode="r")))
            return float(np.log(np.diag(whitening)).sum() - np.log(pivots[:-1]).sum() - pivots[-1] ** 2 / 2)

        tolerances = adjustment.tolerances
        for name in names:
            values, usual = CHOICES[name]
            odds = usual + [likelihood(replace(tolerances, **{name: value})) for value in values]
            weights = np.exp(odds - odds.max())
            # The floor's roughness goes straight into sigma, so its doubt must count in full.
            power = 2 if name == "roughness_in" else 0.01
            mean = np.average(values**power, weights=weights) ** (1 / power)
            tolerances = replace(tolerances, **{name: float(mean)})
        return replace(adjustment, tolerances=tolerances).solve(self.unknowns)

    def surprise(self, rows: slice) -> float:
        """Estimates how much the cost would fall without these residuals."""
        q, residuals = self._factors[0][rows], self.residuals[rows]
        return float(residuals @ np.linalg.solve(np.eye(len(q)) * (1 + 1e-4) - q @ q.T, residuals))

"""Surveys several cameras at once, tied together by the anchors that they share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from calibration.calibration import Calibration
from calibration.camera import FOCAL, PARAMETERS
from calibration.expected_error import hall_sigmas_in
from calibration.floor import Floor
from calibration.solver.adjustment import (
    FIRST_SHEET,
    PRINT_SCALE,
    PRINT_STRETCH,
    SHEET,
    Adjustment,
    Solution,
    block_diagonal,
    sheet_poses,
)
from calibration.solver.disagreements import weed_claims, weigh_sheets
from calibration.solver.evidence import SurveyEvidence, anchors_named, check_spread, lens_claims, taped_claims
from calibration.solver.first_guess import moved
from calibration.solver.floor_frame import in_floor_frame
from calibration.solver.scale import settle_scale
from calibration.solver.survey import calibrations, check_focal, solved_layout
from tabletop import InputError
from tabletop.arrays import Array
from tabletop.wording import listed

LEAST_SHARED, ENOUGH_SHARED = 2, 3
_SHOCK = 100.0
"""A fall in the cost, on leaving out one camera's view of one sheet, that noise never gives."""
_LOOSE = 1e3


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """What one camera sees of the anchors."""

    name: str
    size_px: tuple[int, int]
    corners_px: Mapping[int, Array]
    camera_model: str | None = None
    """In place of the floor's."""
    reading_px: Mapping[int, float] = field(default_factory=dict)
    """The sigma with which each tag was read."""


@dataclass(frozen=True, eq=False)
class JointSurvey:
    calibration: Calibration
    """The first camera's, with the others as its `further`."""
    warnings: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class JointAdjustment(Adjustment):
    """Several cameras' adjustment, over every sheet. Each further camera's unknowns follow the first's."""

    parts: tuple[Adjustment, ...] = ()

    @cached_property
    def columns(self) -> list[Array]:
        """The places of each part's own unknowns among them all."""
        end, found = FIRST_SHEET + SHEET * len(self.evidence.sheets), []
        for index, part in enumerate(self.parts):
            camera = np.arange(PARAMETERS) + (end + (index - 1) * PARAMETERS if index else 0)
            rows = np.array([self.evidence.row(sheet.tag) for sheet in part.evidence.sheets])
            sheets = FIRST_SHEET + SHEET * rows[:, None] + np.arange(SHEET)
            found.append(np.concatenate([camera, [PRINT_SCALE, PRINT_STRETCH], sheets.ravel()]))
        return found

    def about(self, unknowns: Array) -> "JointAdjustment":
        """Allows for swells and slopes. Each camera keeps its own view of the sheets' slopes."""
        return replace(self, places_in=self._poses(unknowns)[:, :2].copy())

    def claim_rows(self) -> list[slice]:
        skipped = self.evidence.corners_px.size
        return [slice(rows.start - skipped, rows.stop - skipped) for rows in super().claim_rows()]

    @cached_property
    def whitening(self) -> Array:
        return block_diagonal([self._other_whitening(), *(part.whitening for part in self.parts)])

    def errors(self, unknowns: Array) -> Array:
        own = (part.errors(unknowns[columns]) for part, columns in zip(self.parts, self.columns, strict=True))
        return np.concatenate([self._other_errors(unknowns), *own])

    def slopes(self, unknowns: Array) -> Array:
        blocks = [self._other_slopes(unknowns)]
        for part, columns in zip(self.parts, self.columns, strict=True):
            own = part.slopes(unknowns[columns])
            blocks.append(np.zeros((len(own), len(unknowns))))
            blocks[-1][:, columns] = own
        return np.vstack(blocks)


def linked(seen: Sequence[Mapping[int, object]], least: int = LEAST_SHARED) -> list[int]:
    """Returns the cameras that can be tied to the first, each sharing some anchors with those before it."""
    order, tags = [0], set(seen[0])
    while rest := [index for index in range(len(seen)) if index not in order]:
        best = max(rest, key=lambda index: len(tags & seen[index].keys()))
        if len(tags & seen[best].keys()) < least:
            break
        order.append(best)
        tags |= seen[best].keys()
    return order


def similarity(start: Array, end: Array) -> tuple[complex, complex]:
    """Returns the turn, with its scale, and the shift that best carry some complex points to others."""
    turn = complex(
        np.vdot(start - start.mean(), end - end.mean()) / np.vdot(start - start.mean(), start - start.mean())
    )
    return turn, complex(end.mean() - turn * start.mean())


def survey_together(floor: Floor, viewpoints: Mapping[str, Viewpoint]) -> JointSurvey:
    """Surveys cameras given by id, the server's own first. Raises `InputError` as a survey of one does."""
    posts, tags = list(viewpoints.values()), {anchor.tag for anchor in floor.anchors}
    seen = [{tag: at for tag, at in post.corners_px.items() if tag in tags} for post in posts]
    if loose := [post.name for index, post in enumerate(posts) if index not in linked(seen)]:
        raise InputError(
            f"{listed(loose)} must share at least two anchors with a neighbour, and three is better. "
            "Lay them, well apart, where both cameras see them."
        )
    weighed = [
        weigh_sheets(solved_layout(_evidence(floor, post, own)))
        for post, own in zip(posts, seen, strict=True)
    ]
    adjustment, start, missing = _joined(floor, [layout for layout, _ in weighed], linked(seen))
    _check_seams(adjustment, start, posts)
    solution, about_claims = weed_claims(adjustment.solve(start), start)
    # Where two cameras see one sheet, they tell its height far better than either could alone.
    solution, about_scale = settle_scale(solution.tuned(["roughness_in"]))
    for columns in adjustment.columns:
        check_focal(solution, columns[FOCAL])
    made = calibrations(solution, adjustment.parts, adjustment.columns)
    whole = replace(made[0], further=dict(zip(list(viewpoints)[1:], made[1:], strict=True)))
    thin = [post.name for index, post in enumerate(posts) if index not in linked(seen, ENOUGH_SHARED)]
    warnings = (
        *missing,
        *dict.fromkeys(text for _, texts in weighed for text in texts),
        *about_claims,
        *about_scale,
        *[f"Only two anchors tie {listed(thin)} to the rest, so a slip would go unnoticed. Add a third."]
        * bool(thin),
    )
    return JointSurvey(replace(whole, expected_error_in=float(np.nanmedian(hall_sigmas_in(whole)))), warnings)


def _evidence(floor: Floor, post: Viewpoint, seen: Mapping[int, Array]) -> SurveyEvidence:
    sheets = tuple(anchor for anchor in floor.anchors if anchor.tag in seen)
    if len(sheets) < 3:
        raise InputError(
            f"{post.name} sees too few anchors. Spread at least three over its part of the floor."
        )
    model = post.camera_model or floor.camera_model
    # One taped height can stand for every camera only when nothing better is known.
    own = replace(
        floor,
        camera_model=model,
        camera_height_in=None if model else floor.camera_height_in,
        source=f"{floor.source}, for {post.name}",
    )
    corners = np.array([seen[sheet.tag] for sheet in sheets])
    check_spread(own, set(seen), corners)
    return SurveyEvidence(
        own, post.size_px, sheets, corners, tuple(lens_claims(own, post.size_px)), (), post.reading_px
    )


def _points(unknowns: Array) -> Array:
    points: Array = sheet_poses(unknowns)[:, :2] @ np.array([1, 1j])
    return points


def _joined(
    floor: Floor, layouts: list[Solution], order: list[int]
) -> tuple[JointAdjustment, Array, list[str]]:
    """Each camera's own layout is carried onto its neighbours', and then all into the floor's frame."""
    unknowns = [layout.unknowns for layout in layouts]
    poses: dict[int, Array] = {}
    for index in order:
        tags = [sheet.tag for sheet in layouts[index].adjustment.evidence.sheets]
        if shared := [row for row, tag in enumerate(tags) if tag in poses]:
            known = np.array([complex(*poses[tags[row]][:2]) for row in shared])
            unknowns[index] = moved(unknowns[index], *similarity(_points(unknowns[index])[shared], known))
        poses = dict(zip(tags, sheet_poses(unknowns[index]), strict=True)) | poses
    sheets = tuple(anchor for anchor in floor.anchors if anchor.tag in poses)
    claims, warnings = taped_claims(floor, set(poses))
    first = layouts[0].adjustment.evidence
    evidence = replace(
        first, floor=floor, sheets=sheets, corners_px=np.zeros((len(sheets), 4, 2)), claims=tuple(claims)
    )
    merged = np.concatenate([unknowns[0][:FIRST_SHEET], *(poses[sheet.tag] for sheet in sheets)])
    framed, start = in_floor_frame(
        Solution(replace(layouts[0].adjustment, evidence=evidence), merged, np.zeros(0))
    )
    carry = similarity(_points(merged), _points(start))
    tuned = [layout.adjustment for layout in layouts]
    # There is one floor and one printer, so only the whole has a belief about them.
    parts = tuple(
        replace(
            own,
            claims=own.evidence.claims,
            origin=None,
            east=None,
            print_sigma=_LOOSE,
            tolerances=replace(own.tolerances, roughness_in=_LOOSE),
        )
        for own in tuned
    )
    further = (moved(each, *carry)[:PARAMETERS] for each in unknowns[1:])
    roughness_in = float(np.sqrt(np.mean([own.tolerances.roughness_in**2 for own in tuned])))
    joint = JointAdjustment(
        evidence,
        framed.claims,
        framed.origin,
        framed.east,
        tolerances=replace(tuned[0].tolerances, roughness_in=roughness_in),
        places_in=sheet_poses(start)[:, :2].copy(),
        parts=parts,
    )
    return joint, np.concatenate([start, *further]), warnings


def _check_seams(adjustment: JointAdjustment, start: Array, posts: list[Viewpoint]) -> None:
    """Two sheets with one number, or one that was kicked between two pictures, would bend every camera."""
    # From the pictures alone, so that a mistyped tape cannot be mistaken for it.
    solution = replace(adjustment, claims=(), print_sigma=1e-3).solve(start)
    first, surprises = len(solution.residuals), []
    for part, columns in reversed(list(zip(adjustment.parts, adjustment.columns, strict=True))):
        first -= len(part.residuals(solution.unknowns[columns]))
        surprises += [
            (solution.surprise(slice(first + 8 * row, first + 8 * row + 8)), sheet.tag)
            for row, sheet in enumerate(part.evidence.sheets)
            if sum(sheet.tag in post.corners_px for post in posts) > 1
        ]
    surprise, worst = max(surprises)
    if surprise > _SHOCK:
        raise InputError(
            f"{listed([post.name for post in posts if worst in post.corners_px])} do not agree on "
            f"{anchors_named([worst])}. Check that only one sheet has that number, and that it lies flat and "
            "still."
        )

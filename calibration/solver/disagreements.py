"""Finds the sheet or the typed figure that disagrees with the rest, and says so in the referee's words."""

import math
from dataclasses import replace

import numpy as np

from calibration.camera_models import CAMERA_MODELS
from calibration.floor import Anchor, Tape
from calibration.placing import tag_poses
from calibration.solver.adjustment import Adjustment, Solution
from calibration.solver.evidence import Claim, NamedLens, TapedHeight
from tabletop import InputError
from tabletop.arrays import Array
from tabletop.lengths import format_length
from tabletop.wording import listed

# Falls in the cost, which is a sum of squared sigmas.
_SHOCK, _CLEAR_LEAD = 20.0, 6.0
_USUAL_CORNER_PX, _WORST_CORNER_PX = 0.3, 2.5
TELLING_TILT_RAD = math.radians(10)


def wary_of_gross_sizes(adjustment: Adjustment, guess: Array) -> Adjustment:
    """Doubts from the start a sheet so far off its stated size that it would drag the whole solution."""
    corners = adjustment.evidence.corners_px
    errors = np.sqrt((adjustment.corner_errors_px(guess) ** 2).mean((1, 2)))
    gross = errors > 0.4 * corners.std(1).mean(1)
    if gross.mean() > 0.2:
        return adjustment
    return replace(adjustment, doubted_px={int(row): 3 * float(errors[row]) for row in np.flatnonzero(gross)})


def weigh_sheets(layout: Solution) -> tuple[Solution, list[str]]:
    """Learns how well the corners fit, and stops trusting the shape of any sheet that fits far worse."""
    evidence = layout.adjustment.evidence
    count = len(evidence.sheets)
    doubted = dict(layout.adjustment.doubted_px)
    while True:
        trusted = [row for row in range(count) if row not in doubted]
        errors = (layout.adjustment.corner_errors_px(layout.unknowns) ** 2).sum((1, 2))
        worst = max(trusted, key=lambda row: layout.surprise(slice(8 * row, 8 * row + 8)))
        if len(trusted) <= max(4, count * 2 // 3) or errors[worst] < 2 * _USUAL_CORNER_PX**2:
            break
        trial = _doubting(layout, doubted | {worst: 30.0})
        after = np.sqrt((trial.adjustment.corner_errors_px(trial.unknowns) ** 2).mean((1, 2)))
        if after[worst] < max(0.6, 5 * np.median(after[trusted])):
            break
        # Corners this far out say nothing of the lens, but their middle still marks the tape's end.
        doubted[worst] = 3 * float(after[worst])
        layout = _doubting(trial, doubted)
    layout = layout.tuned()
    if not layout.adjustment.tolerances.corner_px < _WORST_CORNER_PX:
        raise InputError(
            f"The anchors in {evidence.floor.source} do not fit one flat floor; anchor "
            f"{evidence.sheets[worst].tag} fits worst. Check each sheet's size, lay them all flat on the "
            "floor, and use a picture that has not been edited."
        )
    return layout, [_about_sheet(layout, row) for row in doubted]


def _doubting(layout: Solution, doubted_px: dict[int, float]) -> Solution:
    return replace(layout.adjustment, doubted_px=dict(doubted_px)).solve(layout.unknowns)


def _about_sheet(layout: Solution, row: int) -> str:
    evidence = layout.adjustment.evidence
    sheet, corners = evidence.sheets[row], evidence.corners_px[row]
    points = layout.camera.on_plane(corners)
    sides = np.linalg.norm(points - np.roll(points, 1, 0), axis=1)
    size = float(tag_poses(layout.camera, corners[None], np.ones(1), np.zeros(1)).sizes_in[0])
    if abs(size / sheet.size_in - 1) > max(0.02, 3 * np.ptp(sides) / size):
        looks, typed = (format_length(length, evidence.floor.units) for length in (size, sheet.size_in))
        return (
            f"Anchor {sheet.tag} looks {looks} wide beside the others, not {typed}. Check its size, and "
            "that it lies on the floor."
        )
    return f"Anchor {sheet.tag} is curled or not flat on the floor, so it counts for little. Tape it down."


def weed_claims(solution: Solution, start: Array) -> tuple[Solution, list[str]]:
    """Leaves out each typed figure that the rest overrule. Refuses where the culprit could be another."""
    warnings: list[str] = []
    if solution.camera.tilt_rad < TELLING_TILT_RAD:
        # From nearly overhead a skewed picture passes for another lens, until the lens is known.
        solution = solution.tuned(["oblong", "skew"])
    while True:
        adjustment = solution.adjustment
        source = adjustment.evidence.floor.source
        surprises = [solution.surprise(rows) for rows in adjustment.claim_rows()]
        if max(surprises) < _SHOCK:
            return solution, warnings
        suspects = [adjustment.claims[n] for n in np.argsort(surprises)[::-1][:4]]
        trials = [
            (adjustment.without(claim).solve(start), claim)
            for claim in suspects
            if _can_spare(solution, claim)
        ]
        trials.sort(key=lambda trial: trial[0].cost)
        if isinstance(suspects[0], TapedHeight | NamedLens) and not _can_spare(solution, suspects[0]):
            raise InputError(
                f"In {source}, {claim_named(suspects[0], solution)} does not fit the picture. Check it, "
                "and use a "
                "whole, unedited picture from a camera that is keeping still."
            )
        rivals = [claim for trial, claim in trials if trial.cost < trials[0][0].cost + _CLEAR_LEAD]
        if len(rivals) != 1 or len(warnings) >= max(1, len(adjustment.evidence.claims) // 3):
            names = listed(
                [claim_named(claim, solution) for claim in (rivals if len(rivals) > 1 else suspects)]
            )
            raise InputError(
                f"In {source}, {names} cannot all be right, and too little else agrees to tell which is "
                "wrong. Check them, or tape one more distance."
            )
        solution, culprit = trials[0]
        warnings.append(
            f"Left out {claim_named(culprit, solution)}: {_overruled(culprit, solution)}. Check it in "
            f"{source}."
        )


def _can_spare(solution: Solution, claim: Claim) -> bool:
    """Whether the lens, the frame and its scale stay fixed without this claim."""
    rest = solution.adjustment.without(claim)
    if isinstance(claim, TapedHeight | NamedLens):
        # From nearly overhead, the least flaw in a picture can pass for another lens at another height.
        others = any(isinstance(other, TapedHeight | NamedLens) for other in rest.claims)
        return others or solution.camera.tilt_rad > TELLING_TILT_RAD
    if rest.east:
        return any(isinstance(other, Tape) for other in rest.claims)
    return len({other.grid_in for other in rest.claims if isinstance(other, Anchor)}) >= 2


def _lengths(lengths_in: Array | tuple[float, ...], solution: Solution) -> str:
    return ", ".join(
        format_length(float(length), solution.adjustment.evidence.floor.units) for length in lengths_in
    )


def claim_named(claim: Claim, solution: Solution) -> str:
    match claim:
        case Anchor():
            return f"the place of anchor {claim.tag} ({_lengths(claim.grid_in or (), solution)})"
        case Tape():
            return (
                f"the tape from {claim.from_tag} to {claim.to_tag} ({_lengths((claim.length_in,), solution)})"
            )
        case TapedHeight():
            return f"the camera's height ({_lengths((claim.height_in,), solution)})"
        case NamedLens():
            return f"the camera's model ({claim.model})"


def _overruled(claim: Claim, solution: Solution) -> str:
    if isinstance(claim, NamedLens):
        ratio = solution.camera.focal_px / claim.focal_px
        return f"this lens's focal length is {ratio:.0%} of that of a {CAMERA_MODELS[claim.model].title}"
    return (
        f"the rest make it {_lengths(solution.adjustment.solved_value(claim, solution.unknowns), solution)}"
    )

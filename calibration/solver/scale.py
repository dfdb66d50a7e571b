"""Compares the scale that the tapes give the floor with the one that the anchors' printed size gives it."""

import math
from dataclasses import replace

import numpy as np

from calibration.floor import Anchor, Tape
from calibration.solver.adjustment import PRINT_SCALE, Solution
from calibration.solver.disagreements import claim_named
from tabletop import InputError, format_sigma

_MOST_DISAGREEMENT = 0.01
_RULER_IN = 1 / 32
_CLEAR_LEAD = 20.0  # squared sigmas


class ScaleError(InputError):
    """The tapes and the anchors' size disagree, and one anchor's measured side would settle it."""

    def __init__(self, finding: str) -> None:
        self.question = (
            f"{finding} Either the printer changed their size, or a tape is wrong or was not taken from "
            "centre to "
            "centre. Measure the side of one anchor's black square."
        )
        super().__init__(f"{self.question} Give it as that anchor's measured_size.")


def settle_scale(solution: Solution) -> tuple[Solution, list[str]]:
    """Returns the solution with any doubt about its scale in its errors, and warnings.

    Raises `InputError` unless the tapes agree with the anchors' size, or something shows that they are right.
    """
    floor, claims = solution.adjustment.evidence.floor, solution.adjustment.claims
    scale, sigma = (
        float(solution.unknowns[PRINT_SCALE]),
        math.sqrt(solution.covariance[PRINT_SCALE, PRINT_SCALE]),
    )
    tapes = [claim for claim in claims if isinstance(claim, Tape)]
    places = sum(isinstance(claim, Anchor) for claim in claims)
    is_lone = len(tapes) + max(places - 1, 0) < 2
    taped = claim_named(tapes[0], solution) if is_lone and tapes else "what was taped"
    finding = f"Going by {taped}, the anchors are {scale:.1%} of the size in {floor.source}."
    if not 0.6 < scale < 1.6:
        raise InputError(
            f"{finding} Check the taped figures, the units, and the size, which is the side of the black "
            "square."
        )
    disagrees = abs(scale - 1) > max(_MOST_DISAGREEMENT, 3 * sigma)
    measured = [anchor for anchor in floor.anchors if anchor.measured_size_in]
    for anchor in measured:
        _check_side(anchor, solution, sigma, disagrees)
    if disagrees and not (
        measured or (not is_lone and (places >= 3 or _rules_out_one_slip(solution, tapes)))
    ):
        raise ScaleError(finding)
    warnings = [
        f"The anchors were printed at {scale:.0%} of their size. That is allowed for, but print at actual "
        "size "
        "next time."
    ] * disagrees
    if not is_lone:
        return solution, warnings
    # A slip too small to stop for must still be in every sigma.
    by_ruler = (
        np.mean([(each.measured_size_in or 0) / each.size_in for each in measured]) if measured else 1.0
    )
    doubtful = replace(solution.adjustment, tape_doubt=abs(scale / float(by_ruler) - 1))
    widened = Solution(doubtful, solution.unknowns, doubtful.residuals(solution.unknowns))
    return widened, [
        *warnings,
        "Only one distance was taped, so a small slip in it would go unnoticed. Tape another.",
    ]


def _check_side(anchor: Anchor, solution: Solution, sigma: float, disagrees: bool) -> None:
    """Refuses tapes that a ruler contradicts, or that it finds no nearer the truth than the stated size."""
    floor, side_in = solution.adjustment.evidence.floor, anchor.measured_size_in or 0.0
    taped_in = anchor.size_in * float(solution.unknowns[PRINT_SCALE])
    allowed_in = max(_MOST_DISAGREEMENT, 3 * sigma) * taped_in + _RULER_IN / 2
    if abs(side_in - taped_in) > allowed_in or (
        disagrees and abs(side_in - anchor.size_in) < abs(side_in - taped_in)
    ):
        raise InputError(
            f"The tapes in {floor.source} make anchor {anchor.tag} {abs(taped_in / side_in - 1):.1%} "
            f"({format_sigma(taped_in - side_in, floor.units)}) "
            f"{'larger' if taped_in > side_in else 'smaller'} than you "
            "measured it, so a tape is wrong. Tape again, from the centre of one anchor to the centre of "
            "the other."
        )


def _rules_out_one_slip(solution: Solution, tapes: list[Tape]) -> bool:
    """Says whether the tapes differ enough in length to show that they are not all out by the same amount.

    That is what happens if each is taken between the sheets' edges, or from the wrong mark on the tape.
    """
    if len(tapes) < 2:
        return False
    slip_in = float(np.mean([tape.length_in for tape in tapes]) * (1 / solution.unknowns[PRINT_SCALE] - 1))
    claims = tuple(
        replace(claim, length_in=claim.length_in + slip_in) if isinstance(claim, Tape) else claim
        for claim in solution.adjustment.claims
    )
    # Sheets lie at any angle, so the way from a centre to an edge varies by up to a quarter.
    doubt = 0.1 * abs(slip_in) / max(tape.length_in for tape in tapes)
    return (
        replace(solution.adjustment, claims=claims, tape_doubt=doubt).solve(solution.unknowns).cost
        > solution.cost + _CLEAR_LEAD
    )

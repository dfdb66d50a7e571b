"""Measures where a ship's tag is on her model, from pictures of her standing on anchors.

She stands with her mast's foot on an anchor's centre and her bow towards its top. The line from the camera to
her tag is then known in her own frame, and the tag is where the lines from two such stands cross.
"""

import itertools
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.calibration import Calibration
from calibration.placing import HEIGHT_SIGMA_IN, size_excess, size_sigmas, tag_poses
from calibration.solver.resection import DRIFTED, anchor_corners_in
from tabletop import Piece, Pose, Units
from tabletop.arrays import Array
from tabletop.fleet.tag_mounts import least_sigma_in, lies_flat
from tabletop.geometry.poses import wrap

MOST_STANDS = 6
"""Of a ship's stands, only so many of the latest are used."""
_STANDING_SIGMA, _LEAST_STANDING_SIGMA_IN = 0.012, 0.03
"""How well a mast is centred on an anchor by eye, as a share of the anchor's size and at best."""
_AIM_SIGMA_RAD = math.radians(1)
_GLUED_SIGMA_IN, _FLAT_SIGMA_IN = 0.25, 0.1
"""How far a card is likely to be from where the fleet puts it: sideways, and upwards if it lies flat."""
_MOST_TWIST_RAD = math.radians(15)
"""A card may be more askew than this, but one stand is not enough to believe it."""
_SETTLED_SIGMA_IN, _VAGUEST_SIGMA_IN = 0.16, 1.0
_SHOCK = 14.0  # squared sigmas


@dataclass(frozen=True, eq=False)
class Stand:
    """One sight of a ship's tag as she stands on an anchor. Offsets are to starboard and ahead."""

    anchor: int
    shadow_in: Array
    """(2,) offset of the spot on the floor that the tag's centre hides from the camera."""
    slant: Array
    """(2,) how far that spot moves for each inch that the tag is above the floor."""
    sigma_in: float
    twist_rad: float
    twist_sigma_rad: float
    shadow_size_in: float
    size_sigma: float
    lens_in: float

    def size_in(self, height_in: float) -> float:
        return self.shadow_size_in * (1 - height_in / self.lens_in)


@dataclass(frozen=True)
class CardFit:
    piece: Piece
    """With the measurements, if any stand could be believed."""
    anchors: tuple[int, ...]
    """Those of the stands that were believed."""
    is_settled: bool
    """Whether the stands tell the tag's height from its offset, and confirm each other."""
    sigma_in: float = 0.0


def find_stand(
    calibration: Calibration, anchors_seen: int, piece: Piece, corners_px: Array, sigma_px: float
) -> Stand | None:
    """Returns a ship's stand, if she is on an anchor. The calibration is that of this very picture."""
    eye, level_in = calibration.camera.position_in, calibration.levels_in(corners_px.mean(0)[None])
    tag = tag_poses(calibration.camera, corners_px[None], np.array([sigma_px]), level_in)
    x, y = tag.centres_in[0].tolist()
    inward = min(max(1 - piece.tag_size_in * calibration.print_scale / float(tag.sizes_in[0]), 0), 0.25)
    rough = Pose(x + (eye[0] - x) * inward, y + (eye[1] - y) * inward, float(tag.headings_rad[0]))
    centres_in, levels_in = anchor_corners_in(calibration)
    gaps_in = np.linalg.norm(centres_in.mean(1) - piece.pose_from_tag(rough).point_in, axis=1)
    nearest = int(gaps_in.argmin())
    anchor = calibration.anchors[nearest]
    if gaps_in[nearest] > max(anchor.size_in, piece.length_in / 2, 2.5 * piece.tag_sigma_in):
        return None
    east_in, north_in = centres_in[nearest].mean(0).tolist()
    foot = Pose(east_in, north_in, anchor.pose.heading_rad)
    lens_in = float(eye[2] - levels_in[nearest, 0])
    shadow_in = foot.local_from_floor(calibration.camera.on_plane(corners_px, levels_in[nearest, 0]).mean(0))
    standing_in = max(_STANDING_SIGMA * anchor.size_in, _LEAST_STANDING_SIGMA_IN)
    swing_in = float(tag.heading_sigmas_rad[0]) * math.hypot(*piece.tag_offset_in)
    # With its anchors covered, nothing says that the camera has not sagged.
    drift_in = DRIFTED.turn_rad * lens_in * (anchors_seen < 2)
    return Stand(
        anchor=anchor.tag,
        shadow_in=shadow_in,
        slant=(shadow_in - foot.local_from_floor(eye[:2])) / lens_in,
        sigma_in=math.hypot(standing_in, swing_in, drift_in),
        twist_rad=wrap(rough.heading_rad - foot.heading_rad),
        twist_sigma_rad=math.hypot(_AIM_SIGMA_RAD, float(tag.heading_sigmas_rad[0])),
        shadow_size_in=float(tag.sizes_in[0]),
        size_sigma=float(size_sigmas(corners_px[None], np.array([sigma_px]))[0]),
        lens_in=lens_in,
    )


@dataclass(frozen=True, eq=False)
class _Solution:
    place_in: Array
    """The tag's centre: to starboard, ahead and up."""
    sigma_in: float
    """Along the direction in which it is least certain."""
    sideways_sigma_in: float
    twist_rad: float
    cost: float


def _solve(piece: Piece, stands: Sequence[Stand], offset_sigma_in: float) -> _Solution:
    twists, sigmas = np.array([(each.twist_rad, each.twist_sigma_rad) for each in stands]).T
    twist_rad = float(np.angle((np.exp(1j * twists) / sigmas**2).sum()))
    slips_rad = np.angle(np.exp(1j * (twists - twist_rad)))
    height_sigma_in = _FLAT_SIGMA_IN if lies_flat(piece) and offset_sigma_in < math.inf else 20.0
    priors = np.array([min(offset_sigma_in, 1e3)] * 2 + [height_sigma_in])
    equations = [np.column_stack([np.eye(3), [*piece.tag_offset_in, piece.tag_height_in]]) / priors[:, None]]
    for stand, slip_rad in zip(stands, slips_rad.tolist(), strict=True):
        # Her bow was a little off the anchor's top each time, and her tag's heading shows by how much.
        own_frame = Pose(0, 0, slip_rad).local_from_floor(np.array([stand.slant, stand.shadow_in]))
        equations.append(np.column_stack([np.eye(2), *own_frame]) / stand.sigma_in)
    rows, seen = np.vstack(equations)[:, :3], np.vstack(equations)[:, 3]
    covariance = np.linalg.inv(rows.T @ rows)
    place_in = covariance @ rows.T @ seen
    cost = ((rows @ place_in - seen) ** 2).sum() + ((slips_rad / sigmas) ** 2).sum()
    # A tag cannot be under the floor.
    cost += min(place_in[2], 0) ** 2 / covariance[2, 2]
    variances = covariance.diagonal()
    return _Solution(
        place_in, math.sqrt(variances.max()), math.sqrt(variances[:2].mean()), twist_rad, float(cost)
    )


def _size_misfit(
    piece: Piece, stands: Sequence[Stand], height_in: float, scale: float
) -> tuple[float, float]:
    """Returns the tag's size if it is at that height, and the sigmas by which that is not its stated size."""
    size_in = float(np.mean([each.size_in(height_in) for each in stands]))
    excess = size_excess(np.array(size_in), np.array(piece.tag_size_in), scale)
    return size_in, abs(float(excess)) / min(each.size_sigma for each in stands)


def _believed(piece: Piece, stands: Sequence[Stand], print_scale: float) -> tuple[_Solution, bool] | None:
    """Returns what some stands make of a card, if they agree, and whether they settle it by themselves."""
    on_base = piece.tag_sigma_in * (piece.tag_mount == "base")
    near, free = _solve(piece, stands, max(_GLUED_SIGMA_IN, on_base)), _solve(piece, stands, math.inf)
    limit = _SHOCK + 3 * (len(stands) - 1)
    if len(stands) > 1 and free.sigma_in < _SETTLED_SIGMA_IN:
        return (near if near.cost < free.cost + _SHOCK / 2 else free, True) if free.cost < limit else None
    # These lines of sight are all alike, so what the fleet says must make up the rest.
    _, misfit = _size_misfit(piece, stands, float(near.place_in[2]), print_scale)
    doubt_in = math.hypot(misfit, 1) * stands[0].size_sigma * stands[0].lens_in
    is_likely = abs(wrap(near.twist_rad - piece.tag_twist_rad)) < _MOST_TWIST_RAD and near.cost < limit
    if not (is_likely and near.sigma_in < _VAGUEST_SIGMA_IN):
        return None
    return replace(near, sigma_in=max(near.sigma_in, doubt_in * (misfit > 3))), False


def fit_card(piece: Piece, stands: Sequence[Stand], print_scale: float, units: Units) -> CardFit:
    """Measures a ship's card from the most stands that agree. Its lengths are round figures in `units`."""
    stands = list({stand.anchor: stand for stand in stands}.values())[-MOST_STANDS:]
    for count in range(len(stands), 0, -1):
        groups = itertools.combinations(stands, count)
        found = [(group, *fit) for group in groups if (fit := _believed(piece, group, print_scale))]
        if len(found) > 1 and count == 1:
            break  # They contradict each other, and either may be the wrong one.
        if found:
            group, solution, is_settled = min(found, key=lambda each: (not each[2], each[1].cost))
            measured = _measured(piece, solution, units)
            size_in, misfit = _size_misfit(piece, group, measured.tag_height_in, print_scale)
            if is_settled and misfit > 1.5:
                measured = replace(measured, tag_size_in=_rounded(size_in, units, 1))
            return CardFit(measured, tuple(each.anchor for each in group), is_settled, solution.sigma_in)
    return CardFit(piece, (), is_settled=False)


def best_anchors(calibration: Calibration, stood_on: Collection[int]) -> list[int]:
    """Returns the anchors, the best first, on which a ship is seen from another side than she has been.

    That depends on how each lies as well as on where.
    """
    eye = calibration.camera.position_in
    slants = {each.tag: each.pose.local_from_floor(eye[:2]) / eye[2] for each in calibration.anchors}
    seen = [slants[tag] for tag in stood_on if tag in slants] or [np.zeros(2)]
    return sorted(slants.keys() - stood_on, key=lambda tag: -math.dist(slants[tag], np.mean(seen, 0)))


def _measured(piece: Piece, solution: _Solution, units: Units) -> Piece:
    starboard_in, ahead_in, height_in = (_rounded(each, units) for each in solution.place_in.tolist())
    beyond_ruler_in = math.sqrt(max(solution.sigma_in**2 - HEIGHT_SIGMA_IN**2, solution.sideways_sigma_in**2))
    return replace(
        piece,
        tag_height_in=max(height_in, 0),
        tag_ahead_in=ahead_in,
        tag_starboard_in=starboard_in,
        tag_twist_rad=math.radians(round(math.degrees(solution.twist_rad), 1)),
        # It is never a round figure, as a guess's is, which marks the card as one that has been measured.
        tag_sigma_in=_rounded(math.hypot(beyond_ruler_in, least_sigma_in(piece)), units) + 0.005,
    )


def _rounded(length_in: float, units: Units, more_places: int = 0) -> float:
    small = Units.CENTIMETRES if units.is_metric else Units.INCHES
    return small.to_inches(round(small.from_inches(length_in), 2 + more_places))

"""Lays out a simulated hall as people would: drops anchors, chooses tapes and spreads out the ships."""

import itertools
import math
from collections.abc import Iterable, Mapping

import numpy as np

from calibration.camera_models import CAMERA_MODELS
from calibration.floor import FIRST_ANCHOR
from tabletop import InputError, Piece, Pose
from tabletop.arrays import Array
from vision.simulator.optics import Optics
from vision.simulator.sprites import circle

_RING = circle(12)
_SHEET_RADIUS = 0.95
"""From an anchor's centre to the corner of its margin, in tag sizes."""


def _sharpness(optics: Optics, point_in: Array) -> float:
    """Pixels per inch at a floor point, in its most foreshortened direction."""
    here, east, north = optics.project(point_in + np.array([[0, 0], [1, 0], [0, 1]]))
    return float(np.linalg.svd(np.array([east - here, north - here]), compute_uv=False)[-1])


def _legible(optics: Optics, point_in: Array) -> bool:
    """Whether a point is short of the distance, where a tilted camera sees the floor too flat to use."""
    if not np.isfinite(point_in).all():
        return False
    return _sharpness(optics, point_in) > 0.4 * _sharpness(optics, optics.on_plane(optics.centre_px))


def drop_anchors(optics: Optics, size_in: float, rng: np.random.Generator) -> dict[int, Pose]:
    """Returns fifteen anchors in three rough rows along the picture, wholly in view, at any angles."""
    size = np.array(optics.size_px)
    anchors = {}
    for index, (row, column) in enumerate(itertools.product((-1, 0, 1), (-1, -0.5, 0, 0.5, 1))):
        # The middle row stays level, since the first tape runs along it and sets the chart's east.
        spot = np.array([column, row]) * (0.45, 0.42) + rng.uniform(-0.02, 0.02, 2) * (1, row)
        offset = (spot if size[0] >= size[1] else spot[::-1]) * size
        for share in np.linspace(1, 0, 101):
            point = optics.on_plane(size / 2 + share * offset)
            if _legible(optics, point) and optics.sees(point + _RING * _SHEET_RADIUS * size_in, 0, 8):
                break
        else:
            raise InputError(
                f"This camera cannot see a whole {size_in:g} in anchor. Raise it or aim it down."
            )
        anchors[FIRST_ANCHOR + index] = Pose(float(point[0]), float(point[1]), rng.uniform(0, math.tau))
    return anchors


def choose_tapes(optics: Optics, anchors: Mapping[int, Pose], count: int) -> list[tuple[int, int]]:
    """Picks pairs to tape: one along the picture's long side, then the longest between unused anchors."""
    along = 0 if optics.size_px[0] >= optics.size_px[1] else 1
    pixels = {tag: optics.project(pose.point_in) for tag, pose in anchors.items()}

    def levelness(pair: tuple[int, int]) -> float:
        run = pixels[pair[1]] - pixels[pair[0]]
        return float(run[along] - 20 * abs(run[1 - along]))

    pairs = [max(itertools.permutations(anchors, 2), key=levelness)] if count and len(anchors) > 1 else []
    spare = [pair for pair in itertools.combinations(anchors, 2) if set(pair) not in map(set, pairs)]
    while spare and len(pairs) < count:
        used = {tag for pair in pairs for tag in pair}
        pairs.append(
            max(spare, key=lambda p: (-len(used & set(p)), anchors[p[0]].distance_to(anchors[p[1]])))
        )
        spare.remove(pairs[-1])
    return pairs


def matching_model(optics: Optics) -> str | None:
    """Returns the name of the camera with this picture's shape and angle of view, if there is one."""
    width, height = optics.size_px
    for name, model in CAMERA_MODELS.items():
        scale = width / model.sensor_px[0]
        same_shape = abs(model.sensor_px[1] * scale - height) < 2
        if same_shape and abs(optics.focal_px / (model.focal_px * scale) - 1) < model.focal_tolerance:
            return name
    return None


def _footprint(optics: Optics, piece: Piece, pose: Pose) -> Array:
    """(n, 3) x, y and radius of discs that cover a piece and the floor that its tag hides."""
    bow, stern = piece.outline_in[:, 1].max(), piece.outline_in[:, 1].min()
    keel = np.linspace((0, stern), (0, bow), 2 + int(bow - stern))
    discs = np.column_stack([pose.floor_from_local(keel), np.full(len(keel), piece.beam_in / 2 + 0.25)])
    eye, foot = np.array(optics.position_in), piece.tag_pose(pose).point_in
    hidden = eye[:2] + (foot - eye[:2]) * eye[2] / (eye[2] - piece.tag_height_in)
    return np.vstack([discs, [*hidden, piece.tag_size_in]])


def spread_out(
    optics: Optics,
    pieces: Iterable[Piece],
    standing: Iterable[tuple[Piece, Pose]],
    anchors: Iterable[Pose],
    anchor_size_in: float,
    gap_in: float,
    margin: float,
    rng: np.random.Generator,
) -> dict[int, Pose]:
    """Returns random poses, in view and a gap clear of the anchors, what is standing and each other."""
    sheets = np.array([[pose.x_in, pose.y_in, _SHEET_RADIUS * anchor_size_in] for pose in anchors])
    taken = np.vstack([sheets.reshape(-1, 3), *(_footprint(optics, *placed) for placed in standing)])
    poses = {}
    for piece in sorted(pieces, key=lambda piece: -piece.length_in):
        for _ in range(1000):
            point = optics.on_plane(rng.uniform(margin, 1 - margin, 2) * optics.size_px)
            if not _legible(optics, point):
                continue
            pose = Pose(float(point[0]), float(point[1]), rng.uniform(0, math.tau))
            discs = _footprint(optics, piece, pose)
            apart = np.hypot(*(discs[:, None, axis] - taken[:, axis] for axis in (0, 1)))
            rims = discs[:, None, :2] + _RING * discs[:, None, 2:]
            if (apart > discs[:, 2:] + taken[:, 2] + gap_in).all() and optics.sees(rims, 0, 4):
                break
        else:
            raise InputError(f"There is no room in view for {piece.name}. Use fewer pieces or a smaller gap.")
        poses[piece.tag], taken = pose, np.vstack([taken, discs])
    return poses

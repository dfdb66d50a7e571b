"""Surveys the anchors from hand-held pictures.

The pictures give the anchors' layout. That is drawn as an imaginary camera straight above would see it, and
handed to the ordinary survey, which brings in the tapes and catches their slips.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration.calibration import Calibration
from calibration.camera import PARAMETERS, CameraGeometry
from calibration.floor import Anchor, Floor
from calibration.handheld.bundle import AnchorView, Bundle, BundleSolution, rough_camera, sheet_corners_in
from calibration.placing import tag_poses
from calibration.solver.evidence import SurveyEvidence, anchors_named
from calibration.solver.first_guess import first_guess
from calibration.solver.resection import anchor_corners_in
from calibration.solver.survey import Survey, survey
from tabletop import InputError, Pose
from tabletop.arrays import Array

FEWEST_ANCHORS = 3
POOREST_FIT = 6.0
_FEWEST_SHARED = 2
_ROUGHNESS_IN, _ROUGHNESS_SHARE = 0.02, 0.0005  # the second is of the floor's length
_SIDE_PX, _LEAST_HEIGHT_IN = 4000, 60.0
_READING_PX = 0.3


def survey_handheld(floor: Floor, views: Sequence[AnchorView], names: Sequence[str]) -> Survey:
    """Surveys a floor from one picture or more. Raises `InputError` if they do not fix its anchors."""
    layout = _layout(floor, views, names)
    bundle, sheets = layout.bundle, layout.bundle.sheets(layout.unknowns)
    # The drawing lies the same way up as the first picture, and so by default does the referee's chart.
    east, north = bundle.camera(layout.unknowns, 0).floor_from_camera[:2, 0]
    upright = Pose(0, 0, math.atan2(east, north) - math.pi / 2)
    corners_in = upright.local_from_floor(sheet_corners_in(sheets, bundle.sizes_in))
    camera = _camera_above(corners_in.reshape(-1, 2))
    drawn = dict(zip(bundle.tags, camera.project(corners_in), strict=True))
    # The drawing must claim no more precision than the pictures had.
    reading_in = np.median([_inches_per_px(layout, number) for number in range(len(views))])
    reading_px = _READING_PX * max(layout.misfit, 1) * reading_in * camera.focal_px / camera.position_in[2]
    above = replace(floor, camera_model=None, camera_height_in=None)
    found = survey(above, camera.size_px, [drawn], dict.fromkeys(drawn, float(reading_px)), camera.focal_px)
    heights_in = dict(zip(bundle.tags, sheets[:, 3] * found.print_scale, strict=True))
    strays = {
        tag
        for old, new in zip(views, bundle.views, strict=True)
        for tag in old.corners_px.keys() - new.corners_px
    }
    warnings = [
        f"The pictures disagree about {anchors_named(sorted(strays))}. Lay each flat, and tape it down."
    ]
    return replace(
        found,
        calibration=_with_heights(found.calibration, heights_in),
        warnings=(*warnings * bool(strays), *found.warnings),
    )


def _layout(floor: Floor, views: Sequence[AnchorView], names: Sequence[str]) -> BundleSolution:
    """Solves the sheets at their stated size, in the frame of one of them."""
    stated_in = {anchor.tag: anchor.size_in for anchor in floor.anchors}
    first = max(views, key=lambda view: len(view.corners_px))
    largest = max(first.corners_px, key=lambda tag: np.ptp(first.corners_px[tag], axis=0).sum())
    sheets, cameras = {largest: np.zeros(4)}, dict[int, Array]()

    def known_in() -> dict[int, Array]:
        corners = sheet_corners_in(
            np.array(list(sheets.values())), np.array([stated_in[tag] for tag in sheets])
        )
        return dict(zip(sheets, corners, strict=True))

    while waiting := [number for number in range(len(views)) if number not in cameras]:
        number = max(waiting, key=lambda n: (len(sheets.keys() & views[n].corners_px), views[n] is first))
        view = views[number]
        if cameras and len(sheets.keys() & view.corners_px) < _FEWEST_SHARED:
            raise InputError(
                f"{names[number]} has too few anchors in common with the other pictures. Take it "
                "again, so that "
                "it shows at least two that another picture shows."
            )
        cameras[number] = rough_camera(view, known_in()) if cameras else _first_camera(view, stated_in)
        corners = np.array(list(view.corners_px.values()))
        camera, ones = CameraGeometry(view.size_px, cameras[number]), np.ones(len(corners))
        poses = tag_poses(camera, corners, ones, 0 * ones)
        seen = np.column_stack([poses.centres_in, poses.headings_rad, 0 * ones])
        sheets = dict(zip(view.corners_px, seen, strict=True)) | (sheets if len(cameras) > 1 else {})
    tags, start = list(sheets), np.array(list(sheets.values()))
    if not np.isfinite(start).all():
        raise _no_floor(floor)
    sigmas = np.full(start.shape, 1e3)
    sigmas[tags.index(largest), :3] = 1e-3
    sigmas[:, 3] = _ROUGHNESS_IN + _ROUGHNESS_SHARE * np.ptp(start[:, :2], axis=0).max()
    bundle = Bundle(views, tags, np.array([stated_in[tag] for tag in tags]), start, sigmas)
    unknowns = np.concatenate([*(cameras[number] for number in range(len(views))), start.ravel()])
    solution = bundle.solve_without_strays(unknowns, FEWEST_ANCHORS)
    if not solution.misfit < POOREST_FIT:
        raise _no_floor(floor)
    return _less_unseen(solution)


def _first_camera(view: AnchorView, stated_in: dict[int, float]) -> Array:
    sheets = tuple(Anchor(tag, stated_in[tag]) for tag in view.corners_px)
    evidence = SurveyEvidence(
        Floor(sheets), view.size_px, sheets, np.array(list(view.corners_px.values())), (), ()
    )
    return first_guess(evidence, view.likely_focal_px)[:PARAMETERS]


def _less_unseen(solution: BundleSolution) -> BundleSolution:
    """A sheet that was left out of every picture has no place."""
    bundle = solution.bundle
    rows = [
        row for row, tag in enumerate(bundle.tags) if any(tag in view.corners_px for view in bundle.views)
    ]
    fewer = Bundle(
        bundle.views,
        [bundle.tags[row] for row in rows],
        bundle.sizes_in[rows],
        bundle.believed[rows],
        bundle.sigmas[rows],
    )
    unknowns = np.concatenate(
        [solution.unknowns[: bundle.first_sheet], bundle.sheets(solution.unknowns)[rows].ravel()]
    )
    return BundleSolution(fewer, unknowns, solution.cost)


def _no_floor(floor: Floor) -> InputError:
    return InputError(
        f"The anchors in {floor.source} do not fit one flat floor. Lay each sheet flat, check its "
        "size, move none "
        "between pictures, and use pictures that have not been cropped or edited."
    )


def _inches_per_px(layout: BundleSolution, view: int) -> float:
    """Across the picture's usual anchor, in its most foreshortened direction."""
    bundle = layout.bundle
    return float(
        np.median(
            [
                bundle.sizes_in[bundle.tags.index(tag)] / np.linalg.norm(at - np.roll(at, 1, 0), axis=1).min()
                for tag, at in bundle.views[view].corners_px.items()
            ]
        )
    )


def _camera_above(points_in: Array) -> CameraGeometry:
    """Returns a perfect camera that sees some (n, 2) points with a margin."""
    middle_in = (points_in.min(0) + points_in.max(0)) / 2
    spans_in = np.ptp(points_in, axis=0) + 0.15 * np.ptp(points_in, axis=0).max()
    px_per_in, height_in = _SIDE_PX / spans_in.max(), max(spans_in.max(), _LEAST_HEIGHT_IN)
    width, height = np.rint(spans_in * px_per_in).astype(int).tolist()
    lens = [px_per_in * height_in, (width - 1) / 2, (height - 1) / 2, 0, 0, 0, 0, 0]
    return CameraGeometry((width, height), np.array([math.pi, 0, 0, *middle_in, height_in, *lens]))


def _with_heights(calibration: Calibration, heights_in: dict[int, float]) -> Calibration:
    """The drawing was flat. Pictures from several places also tell how the floor rises and falls."""
    corners_in, _ = anchor_corners_in(calibration)
    own_in = np.array([heights_in[anchor.tag] for anchor in calibration.anchors])
    roughness_in = max(calibration.ground.roughness_in, float(own_in.std()))
    ground = replace(
        calibration.ground, points_in=corners_in.mean(1), heights_in=own_in, roughness_in=roughness_in
    )
    corners_px = calibration.camera.project(corners_in, ground.height_in(corners_in.mean(1))[:, None])
    anchors = (replace(each, corners_px=at) for each, at in zip(calibration.anchors, corners_px, strict=True))
    return replace(calibration, ground=ground, anchors=tuple(anchors), handheld=True)

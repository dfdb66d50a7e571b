"""Invents a floor, shows the survey its noisy corners, and checks what it recovers and what it says."""

import math
from dataclasses import replace

import numpy as np
import pytest

from calibration import Anchor, Tape
from calibration.placing import TAG_CORNERS, place
from calibration.solver.survey import survey
from tabletop import InputError, Piece, Pose, range_between
from tests.support.floors import TAPES, known_floor
from vision.simulator import Optics

TILTED = Optics(position_in=(0, 0, 108), tilt_deg=(22, 2, -3))


@pytest.mark.parametrize(
    ("scene", "changes"),
    [
        pytest.param({}, {}, id="scattered"),
        pytest.param({"gridded": True, "tapes": ()}, {}, id="grid"),
        pytest.param({"gridded": True}, {}, id="grid and tapes"),
        pytest.param({"optics": Optics()}, {}, id="exactly straight down"),
        pytest.param({"optics": Optics(tilt_deg=(1, 2, 178))}, {}, id="upside down"),
        pytest.param({"optics": TILTED}, {}, id="tilted"),
        pytest.param({}, {"camera_model": None, "camera_height_in": 118.3}, id="unknown camera, by height"),
        pytest.param(
            {"optics": Optics(position_in=(0, 0, 200), focal_px=5000)},
            {"camera_model": None, "camera_height_in": 200},
            id="long lens",
        ),
        pytest.param({"optics": Optics(size_px=(2304, 1296)), "gridded": True}, {}, id="binned mode"),
    ],
)
def test_ranges_between_masts_are_good_to_a_quarter_inch(scene, changes):
    known = known_floor(**scene)
    found = known.survey(**changes)
    assert known.range_error_in(found.calibration) < 0.25
    assert found.warnings == ()
    assert 0.03 < found.error.typical_in < found.error.worst_in < 0.5


def anchor_points(found):
    return {anchor.tag: anchor.pose.point_in for anchor in found.calibration.anchors}


def test_without_a_grid_the_first_tape_runs_east_from_the_origin():
    known = known_floor(tapes=((214, 200), (202, 212)))
    points = anchor_points(known.survey())
    assert points[214] == pytest.approx([0, 0], abs=0.01)
    assert points[200] == pytest.approx([known.floor.tapes[0].length_in, 0], abs=0.15)
    # The tape runs right to left across the picture, so the picture's bottom is north.
    assert points[202][1] > 0


@pytest.mark.parametrize("on_grid", [(200, 214), (200, 201, 202), (200, 205, 213)])
def test_a_few_anchors_on_the_grid_fix_the_frame(on_grid):
    known = known_floor(gridded=True)
    anchors = tuple(a if a.tag in on_grid else replace(a, grid_in=None) for a in known.floor.anchors)
    assert anchor_points(known.survey(anchors=anchors))[207] == pytest.approx(
        known.poses[207].point_in, abs=0.3
    )


def test_one_anchor_on_the_grid_is_the_origin():
    known = known_floor()
    anchors = tuple(replace(a, grid_in=(10, 20)) if a.tag == 207 else a for a in known.floor.anchors)
    points = anchor_points(known.survey(anchors=anchors))
    assert points[207] == pytest.approx([10, 20], abs=0.01)
    assert points[202][1] == pytest.approx(points[214][1], abs=0.01)


def test_sigmas_match_the_scatter_of_repeated_surveys():
    """Every source of error is drawn afresh, at the size that the model assumes."""
    scores = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        known = known_floor(seed, Optics(tilt_deg=(2, 1, 0), focal_px=1964 * rng.normal(1, 0.02)))
        poses = [Pose(*rng.uniform((-100, -50), (100, 50)), rng.uniform(0, math.tau)) for _ in range(12)]
        ships = [Piece("", "destroyer", tag, 1.25, 4.0) for tag in range(12)]
        corners = np.array(
            [
                known.optics.project(pose.floor_from_local(TAG_CORNERS * 0.625), rng.normal(4, 0.05))
                for pose in poses
            ]
        )
        placed = place(known.survey().calibration, ships, rng.normal(corners, 0.2), np.full(12, 0.2))
        for n in range(11):
            line = range_between(placed[n], placed[n + 1])
            scores.append((line.range_in - poses[n].distance_to(poses[n + 1])) / line.sigma_in)
    assert 0.65 < np.sqrt(np.mean(np.square(scores))) < 1.25


def mistyped(tapes, index, length_in):
    return tuple(
        replace(t, length_in=t.length_in + length_in) if n == index else t for n, t in enumerate(tapes)
    )


@pytest.mark.parametrize(("index", "slip_in"), [(0, 9), (1, -2), (2, 100), (1, 2000)])
def test_a_mistyped_tape_is_named_and_left_out(index, slip_in):
    known = known_floor()
    found = known.survey(tapes=mistyped(known.floor.tapes, index, slip_in))
    (warning,) = found.warnings
    assert "Left out the tape from {} to {}".format(*TAPES[index]) in warning
    assert known.range_error_in(found.calibration) < 0.25


def test_two_tapes_that_disagree_are_both_named():
    known = known_floor(tapes=TAPES[:2])
    with pytest.raises(InputError, match="cannot all be right") as refusal:
        known.survey(tapes=mistyped(known.floor.tapes, 1, 4))
    assert "202 to 214" in str(refusal.value)
    assert "202 to 212" in str(refusal.value)


def test_a_lone_tape_is_checked_against_the_printed_size():
    known = known_floor(tapes=TAPES[:1])
    assert "Only one distance" in known.survey().warnings[0]
    with pytest.raises(InputError, match="Going by the tape from 202 to 214"):
        known.survey(tapes=mistyped(known.floor.tapes, 0, 100))


def with_side(known, side_in):
    first, *rest = known.floor.anchors
    return replace(first, measured_size_in=side_in), *rest


@pytest.mark.parametrize(
    ("count", "slips_in"),
    [(1, [3]), (1, [-9]), (3, [-6] * 3), (3, [-8.3] * 3), (3, [-6, -6.4, -6.2]), (3, [12] * 3)],
)
def test_tapes_that_disagree_with_the_anchors_size_stop_the_survey(count, slips_in):
    known = known_floor(tapes=TAPES[:count])
    tapes = known.floor.tapes
    for index, slip_in in enumerate(slips_in):
        tapes = mistyped(tapes, index, slip_in)
    with pytest.raises(InputError, match="Measure the side of one anchor's black square"):
        known.survey(tapes=tapes)
    with pytest.raises(InputError, match="so a tape is wrong"):
        known.survey(tapes=tapes, anchors=with_side(known, 6))


def test_a_slip_in_a_lone_tape_that_is_too_small_to_stop_for_is_in_every_sigma():
    known = known_floor(tapes=TAPES[:1])
    found = known.survey(tapes=mistyped(known.floor.tapes, 0, 1.7))
    assert 1 < known.range_error_in(found.calibration) < 2 * found.error.worst_in


@pytest.mark.parametrize("slip_in", [2, 90])
def test_a_mistyped_grid_place_is_named_and_left_out(slip_in):
    known = known_floor(gridded=True, tapes=())
    anchors = tuple(
        replace(a, grid_in=(a.grid_in[0] + slip_in, a.grid_in[1])) if a.tag == 206 else a
        for a in known.floor.anchors
    )
    found = known.survey(anchors=anchors)
    (warning,) = found.warnings
    assert "place of anchor 206" in warning
    assert known.range_error_in(found.calibration) < 0.25


@pytest.mark.parametrize("count", [3, 15])
@pytest.mark.parametrize("mirror", [lambda x, y: (x, -y), lambda x, y: (y, x)])
def test_a_mirrored_grid_is_refused(mirror, count):
    known = known_floor(gridded=True, tapes=())
    chosen = (200, 202, 214) if count == 3 else known.poses
    anchors = tuple(
        replace(a, grid_in=mirror(*a.grid_in) if a.tag in chosen else None) for a in known.floor.anchors
    )
    with pytest.raises(InputError, match="mirror image"):
        known.survey(anchors=anchors)


@pytest.mark.parametrize("settled_by", ["a measured side", "a grid", "a short tape"])
def test_sheets_printed_small_are_reported_and_spoil_nothing(settled_by):
    tapes = (*TAPES, (207, 208)) if settled_by == "a short tape" else TAPES
    known = known_floor(print_scale=0.94, gridded=settled_by == "a grid", tapes=tapes)
    found = known.survey(
        **{"anchors": with_side(known, 5 + 5 / 8)} if settled_by == "a measured side" else {}
    )
    (warning,) = found.warnings
    assert "printed at 94%" in warning
    assert known.range_error_in(found.calibration) < 0.25


@pytest.mark.parametrize("tag", [200, 204, 210])
def test_a_curled_sheet_is_named(tag):
    known = known_floor()
    corners = known.poses[tag].floor_from_local(TAG_CORNERS * 3)
    known.view[tag] = known.optics.project(corners, np.array([0.6, 0, 0, 0]))
    found = known.survey()
    (warning,) = found.warnings
    assert f"Anchor {tag} is curled" in warning
    assert known.range_error_in(found.calibration) < 0.3


@pytest.mark.parametrize("size_in", [5.5, 8, 60])
def test_a_sheet_of_the_wrong_size_is_named(size_in):
    known = known_floor()
    found = known.survey(
        anchors=tuple(replace(a, size_in=size_in) if a.tag == 205 else a for a in known.floor.anchors)
    )
    (warning,) = found.warnings
    assert "Anchor 205 looks 6" in warning
    assert known.range_error_in(found.calibration) < 0.25


@pytest.mark.parametrize("model", [None, "pi3"])
def test_tilt_alone_gives_the_lens_and_overrules_a_wrong_model(model):
    known = known_floor(optics=TILTED)
    found = known.survey(camera_model=model)
    assert ["camera's model (pi3)" in warning for warning in found.warnings] == [True] * bool(model)
    assert found.calibration.camera.focal_px == pytest.approx(TILTED.focal_px, rel=0.05)
    assert known.range_error_in(found.calibration) < 2 * found.error.typical_in < 0.6


def test_a_height_that_contradicts_the_model_is_named():
    with pytest.raises(InputError, match=r"camera's height.*cannot all be right"):
        known_floor(optics=Optics()).survey(camera_height_in=80)


@pytest.mark.parametrize(
    ("seen", "changes", "message"),
    [
        ((), {}, "none of the anchors"),
        ((202, 214), {}, "only anchors 202 and 214.*at least three"),
        ((202, 205, 208, 211, 214), {}, "lie in a line"),
        (range(203, 215), {}, "Did not find anchor 202, which floor.toml uses to fix"),
        (range(200, 215), {"tapes": ()}, "no taped distance"),
        (range(200, 215), {"camera_model": None}, "give its model or its taped height"),
        (range(200, 215), {"camera_model": "pi2"}, "cropped, or from another camera"),
        (range(200, 215), {"tapes": (Tape(202, 214, 6000), Tape(202, 212, 6900))}, "floor.toml"),
        (range(200, 215), {"anchors": tuple(Anchor(200 + n, 6, (0, 0)) for n in range(15))}, "same x and y"),
    ],
)
def test_what_cannot_fix_a_camera_is_refused(seen, changes, message):
    known = known_floor(optics=Optics())
    known.view = {tag: known.view[tag] for tag in seen}
    with pytest.raises(InputError, match=message):
        known.survey(**changes)


def test_a_covered_anchor_is_reported():
    known = known_floor()
    del known.view[212]
    assert "Did not find anchor 212" in known.survey().warnings[0]


def test_pictures_that_each_miss_some_anchors_are_pooled():
    known = known_floor()
    views = [{tag: known.view[tag] for tag in tags} for tags in (range(200, 209), range(206, 215))]
    found = survey(known.floor, known.optics.size_px, views)
    assert len(found.calibration.anchors) == 15
    assert known.range_error_in(found.calibration) < 0.25


def test_a_few_sheets_can_be_moved_about_between_pictures():
    known = known_floor()
    fixed = {tag: known.view[tag] for tag in (200, 202, 212, 214)}
    views = [fixed | {201: known.view[tag]} for tag in known.view if tag not in fixed]
    floor = replace(known.floor, anchors=tuple(a for a in known.floor.anchors if a.tag in (*fixed, 201)))
    assert known.range_error_in(survey(floor, known.optics.size_px, views).calibration) < 0.25


@pytest.mark.parametrize(
    ("moved", "shift_px", "message"),
    [((202,), 9, "anchor 202 moved"), (range(200, 215), 20, "camera has moved")],
)
def test_pictures_that_contradict_each_other_are_refused(moved, shift_px, message):
    known = known_floor()
    later = known.view | {tag: known.view[tag] + shift_px for tag in moved}
    with pytest.raises(InputError, match=message):
        survey(known.floor, known.optics.size_px, [known.view, later])

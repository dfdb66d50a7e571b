import json

import numpy as np
import pytest
from click.testing import CliRunner

from benchmarks.planning import VENUES, follow
from calibration.anchor_advice import bare_spots_px, next_tape
from calibration.placing import TAG_CORNERS
from calibration.planner import Venue, make_plan
from calibration.planner.camera_layout import WHOLE, share_seen
from calibration.solver.survey import survey
from foretop.cli import main
from tabletop import Fleet
from vision.simulator.planned_hall import planned_hall


def plan(*options):
    return CliRunner().invoke(main, ["plan", *options])


@pytest.mark.parametrize(
    "name", [name for name in VENUES if "floor, 10 ft" not in name and "narrow" not in name]
)
def test_a_referee_who_follows_the_plan_gets_what_it_promised(name):
    venue, surface, gridded = VENUES[name]
    made = make_plan(venue)
    trial = follow(made, surface, gridded, seed=11, ships=10)
    assert trial.read == 1
    assert trial.least_px > 0.85 * made.tag_px
    assert 0.5 < np.median(trial.sigmas_in) / made.typical_error_in < 1.3
    assert np.percentile(trial.errors_in, 95) < 2 * made.typical_error_in


@pytest.mark.parametrize(
    ("venue", "anchor_in"),
    [(Venue(120, 240, 132), 6), (Venue(48, 72, 48, 1.5), 3), (Venue(36, 30, 30, 1), 2)],
)
def test_anchors_are_sized_to_the_surface_and_lie_on_it(venue, anchor_in):
    made = make_plan(venue)
    assert made.anchor_size_in <= anchor_in
    for pose in made.anchors.values():
        assert (
            min(pose.x_in, pose.y_in, venue.width_in - pose.x_in, venue.depth_in - pose.y_in)
            > 0.9 * made.anchor_size_in
        )


def test_a_large_hall_needs_several_cameras_that_see_it_all():
    made = make_plan(Venue(120, 480, 288))
    assert len(made.cameras) == 6
    assert share_seen(made.cameras) >= WHOLE
    assert made.share_seen == pytest.approx(0.28, abs=0.03)


def test_the_command_takes_any_units_and_gives_round_sizes_in_its_own():
    answer = json.loads(
        plan("--height", "10'", "--width", "3,3 m", "--depth", "6000", "--units", "mm", "--json").stdout
    )
    assert (answer["height"], answer["width"], answer["depth"]) == (3048, 6000, 3300)
    assert (answer["tag_size"], answer["anchor_size"], len(answer["cameras"])) == (25, 150, 1)
    assert "#" in plan("--height", "8ft", "--width", "30ft", "--depth", "20ft").stdout.splitlines()[1]


@pytest.mark.parametrize(
    ("height", "message"), [("tall", "The height: “tall” is not a length"), ("3", "not between")]
)
def test_a_bad_length_is_named(height, message):
    result = plan("--height", height, "--width", "6ft", "--depth", "4ft")
    assert result.exit_code == 2
    assert message in result.output


def test_advice_is_for_the_diagonals_and_the_bare_corner():
    places = {10 * x + y: np.array([x * 100.0, y * 100.0]) for x in range(5) for y in range(3)}
    first = next_tape(places, [])
    assert {first, next_tape(places, [first])} == {(0, 42), (2, 40)}
    outline = np.array([places[tag] for tag in (0, 40, 42, 2)])
    assert bare_spots_px(np.array(list(places.values())), outline) == []
    del places[42]
    assert np.array(bare_spots_px(np.array(list(places.values())), outline)).tolist() == [[400, 200]]


@pytest.mark.parametrize("venue", [Venue(48, 72, 48, 1.5), Venue(96, 72, 48, 1.5)])
def test_a_table_is_calibrated_about_as_well_as_its_plan_promises(venue):
    plan = make_plan(venue)
    hall = planned_hall(plan, Fleet(()))
    view = {
        tag: hall.optics.project(pose.floor_from_local(TAG_CORNERS * plan.anchor_size_in / 2), 0.0)
        for tag, pose in hall.anchors.items()
    }
    error = survey(hall.floor(), hall.optics.size_px, [view]).error
    assert (error.typical_in, error.worst_in) == pytest.approx(
        (plan.typical_error_in, plan.worst_error_in), rel=0.6
    )


@pytest.mark.parametrize(("model_in", "mount"), [(10, "mast"), (3, "sabot")])
def test_a_model_that_its_card_would_hide_is_recommended_a_sabot(model_in, mount):
    assert make_plan(Venue(120, 240, 132, model_in=model_in)).tag_mount == mount

"""Two cameras' rendered frames, fused on a stepped clock. They overlap round x = 120."""

import itertools
import math
import random
from dataclasses import replace

import pytest

from tabletop import Pose
from tabletop.geometry.interceptions import Verdict
from tests.support.networks import FLEET, Rehearsal
from vision.simulator import Cover
from vision.tracking import Arrival, Departure, Interception, Move, State

SHIP, OTHER, TORPEDO, EAST = 5, 6, 100, math.pi / 2
ON_SEAM = Pose(120, 20, EAST)


def never_goes_back(places):
    xs = [at.placement.pose.x_in for at in places if at.seen]
    return all(later > earlier - 0.15 for earlier, later in itertools.pairwise(xs))


def test_a_ship_crosses_the_seam_in_one_move_without_a_jump():
    hall = Rehearsal({SHIP: Pose(96, 20, EAST)})
    assert list(hall.source.cameras["east"].views) == []
    hall.slide(SHIP, 48, 4)
    hall.wait(1)
    (move,) = hall.events
    assert (list(hall.source.cameras["main"].views), move.paths.seen) == ([], True)
    assert move.paths.best.length_in == pytest.approx(48, abs=0.2)
    assert never_goes_back(hall.places(SHIP))
    assert not any(at.lifted for at in hall.places(SHIP))


def test_two_views_give_a_surer_place_than_one():
    both = Rehearsal({SHIP: ON_SEAM})
    both.wait(0.1)
    fused, singles = (
        both.places(SHIP)[-1].placement,
        [each.views[SHIP].fix.placement for each in both.source.cameras.values()],
    )
    assert fused.pose.distance_to(ON_SEAM) < 0.15
    assert fused.covariance_in2.trace() < 0.7 * min(each.covariance_in2.trace() for each in singles)


def test_each_camera_covers_for_the_other_and_the_ship_never_stirs():
    hall = Rehearsal({SHIP: ON_SEAM})
    for name in (*hall.halls, *hall.halls):
        hall.halls[name].people.append(Cover((120, 20), height_in=5, radius_in=14))
        hall.wait(1.5)
        assert SHIP not in hall.source.cameras[name].views
        hall.halls[name].people.clear()
        hall.wait(0.3)
    assert not hall.events
    assert {(at.state, at.placement.pose) for at in hall.places(SHIP)} == {
        (State.RESTING, hall.places(SHIP)[0].placement.pose)
    }


@pytest.mark.parametrize("error_in", [-1, 0, 1])
def test_a_wrong_mast_is_flagged_and_makes_no_phantom_move(error_in):
    true_in = FLEET[SHIP].tag_height_in
    hall = Rehearsal({SHIP: Pose(90, 20, EAST)}, [replace(FLEET[SHIP], tag_height_in=true_in + error_in)])
    hall.slide(SHIP, 30, 2)
    hall.wait(3.5)
    assert hall.source.masts_in == ({SHIP: pytest.approx(true_in, abs=0.15)} if error_in else {})
    assert hall.of(Move)[0].end.pose.distance_to(ON_SEAM) < 0.15
    for each in hall.halls.values():
        each.people.append(Cover((120, 20), height_in=5, radius_in=14))
        hall.wait(1)
        each.people.clear()
        hall.wait(0.5)
    assert len(hall.events) == 1


def test_two_views_tell_a_lift_too_small_for_one_to_see():
    hall = Rehearsal({SHIP: ON_SEAM})
    hall.lifts_in[SHIP] = 0.5
    hall.wait(1.5)
    held = hall.places(SHIP)[-1]
    assert (held.state, held.lifted) == (State.MOVING, True)
    assert held.placement.pose.distance_to(ON_SEAM) < 0.15
    hall.lifts_in[SHIP] = 0
    hall.wait(1)
    assert (hall.events, hall.places(SHIP)[-1].state, hall.source.masts_in) == ([], State.RESTING, {})


@pytest.mark.parametrize("seed", range(3))
def test_late_repeated_and_reordered_messages_move_nothing_back_and_call_a_hit_once(seed):
    hall = Rehearsal({SHIP: Pose(121, 20, 0), TORPEDO: Pose(112, 18, EAST), OTHER: Pose(100, 52, EAST)})
    chance, held = random.Random(seed), []

    def post(name, news):
        held.extend(
            (news.time_s + chance.choice((0, 0, 0.2, 0.7, 1.5, 4)), name, news)
            for _ in range(chance.choice((0, 1, 1, 3)))
        )
        due = [each for each in held if each[0] <= hall.time_s]
        held[:] = [each for each in held if each[0] > hall.time_s]
        return [each[1:] for each in chance.sample(due, len(due))]

    hall.post = post
    hall.slide(TORPEDO, 14, 1.5)
    hall.slide(OTHER, 36, 3)
    hall.wait(5)
    assert never_goes_back(hall.places(TORPEDO)) & never_goes_back(hall.places(OTHER))
    assert [move.tag for move in hall.of(Move)] == [TORPEDO, OTHER]
    assert [call.verdict for call in hall.of(Interception)] == [Verdict.HIT]


def test_a_move_into_a_silent_cameras_part_is_kept_for_its_return():
    hall = Rehearsal({SHIP: Pose(112, 20, EAST), OTHER: Pose(200, 52, 0)})
    hall.post = lambda name, news: [(name, news)] * (name == "main")
    hall.slide(SHIP, 44, 3)
    hall.wait(35)
    assert (hall.events, hall.places(OTHER)[-1].state) == ([], State.HIDDEN)
    hall.post = lambda name, news: [(name, news)]
    hall.wait(1)
    (move,) = hall.events
    assert move.paths.best.length_in == pytest.approx(44, abs=0.2)


@pytest.mark.parametrize("silent_s", [1.3, 6])
def test_a_silent_cameras_ships_are_dated_from_its_last_word(silent_s):
    hall = Rehearsal({SHIP: Pose(60, 20, EAST), OTHER: Pose(200, 52, 0)})
    hall.post = lambda name, news: [(name, news)] * (name == "main")
    hall.wait(silent_s)
    report = hall.source.completed(hall.reports[-1])
    assert report.pieces[SHIP].seen
    assert report.time_s - report.pieces[OTHER].lost_s == pytest.approx(silent_s, abs=0.11)


def test_a_ship_that_is_taken_away_departs():
    hall = Rehearsal({SHIP: ON_SEAM})
    hall.poses[SHIP] = None
    hall.wait(3)
    assert len(hall.of(Departure)) == 1


def test_a_spare_tag_under_another_camera_does_not_steal_the_ship():
    hall = Rehearsal({SHIP: Pose(40, 20, EAST)})
    hall.halls["east"].twins.append((SHIP, Pose(200, 52, 0)))
    hall.wait(1.5)
    assert hall.reports[-1].duplicates == {SHIP}
    hall.halls["main"].people.append(Cover((40, 20), height_in=5, radius_in=14))
    hall.wait(1.5)
    assert not hall.of(Move) + hall.of(Arrival)


def test_a_torpedo_whose_tag_slides_under_a_hull_is_still_called():
    hall = Rehearsal({1: Pose(190, 20, 0), TORPEDO: Pose(178, 16, EAST)})
    hall.slide(TORPEDO, 13.5, 1.5)
    hall.wait(2)
    assert [call.verdict is not Verdict.MISS for call in hall.of(Interception)] == [True]


def test_under_swaying_cameras_a_ship_rests_on_the_seam_and_her_move_is_one_move():
    hall = Rehearsal({SHIP: ON_SEAM})
    for each in hall.halls.values():
        each.troubles = replace(each.troubles, sway_deg=0.1)
    hall.wait(2)
    assert not hall.events
    hall.slide(SHIP, 10, 1.5)
    hall.wait(1.5)
    (move,) = hall.events
    assert move.paths.best.length_in == pytest.approx(10, abs=0.15)
    assert hall.reports[-1].health.sway_in > 0.05

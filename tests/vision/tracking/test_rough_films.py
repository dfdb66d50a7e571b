"""Tracking under a swaying camera, in changing light, and with pieces that are not what they seem."""

import math
from dataclasses import replace

import pytest

from tabletop import Fleet, Pose
from tabletop.geometry.interceptions import Verdict
from tests.support.hands import advance, alerts
from vision.simulator import Cover, Shadow, Troubles
from vision.tracking import Arrival, Cause, Departure, Move, State, Tracker

HIT = (Verdict.HIT, 100, 3)
RAM = {3: (-30, 20, 90), 100: (-20, 20, 0), 5: (30, -15, 0), 6: (40, 20, 200)}
RUN = RAM | {100: (-34, 13, 0)}


def jump(film, tag, distance_in):
    film.hall.place(tag, film.hall.poses[tag].ahead(distance_in))


@pytest.mark.parametrize("manner", ["slid", "hidden"])
def test_under_a_swaying_camera_pieces_rest_and_a_hit_is_called(set_out, manner):
    film = set_out(RAM, troubles=Troubles(sway_deg=0.15, flicker=0.05, sun=3))
    advance(film, 3, 12, manner, then_s=1.5)
    assert [move.tag for move in film.take(Move)] == [3]
    assert alerts(film) == [HIT]
    health = film.report.health
    # Each axis swings the view 0.22 in beneath the camera, and twice as far at the picture's edge.
    assert (health.knocks, 0.25 < health.sway_in < 0.7) == (0, True)
    for tag in (3, 5, 6):
        at = film.report.pieces[tag]
        assert (at.state, at.placement.pose.distance_to(film.hall.poses[tag]) < 0.15) == (State.RESTING, True)


def test_a_creeping_lens_moves_nothing_and_is_reported_as_drift(set_out):
    film = set_out(RAM)
    film.take(Arrival)
    for _ in range(8):
        film.hall.creep(0.0003, 0.02)
        film.wait(0.5)
    film.wait(3)
    assert film.events == []
    assert film.report.health.drift_in > 0.2
    advance(film, 6, 5)
    assert film.report.pieces[6].placement.pose.distance_to(film.hall.poses[6]) < 0.12


def test_a_ship_taken_off_as_the_light_changes_is_not_torpedoed(set_out):
    film = set_out(RUN)
    film.hall.remove(3)
    film.hall.light = 0.55
    film.wait(4)
    advance(film, 100, 12)
    assert [each.tag for each in film.take(Departure)] == [3]
    assert alerts(film) == []


def test_a_second_model_does_not_move_a_covered_ship_through_a_torpedo(set_out):
    film = set_out(RAM)
    film.hall.people.append(Cover((-30, 20), 6, 8))
    film.hall.twins.append((3, Pose(-6, 20, math.pi / 2)))
    film.wait(3)
    film.hall.people.clear()
    assert film.wait(2).pieces[3].placement.pose.distance_to(film.hall.poses[3]) < 0.1
    assert HIT not in alerts(film)
    assert [(each.cause, len(each.places_in)) for each in film.report.problems if each.tag == 3] == [
        (Cause.TWICE, 2)
    ]


def test_a_card_bent_by_the_hand_that_moved_it_loses_no_hit(set_out):
    film = set_out(RAM)
    jump(film, 3, 14)
    film.hall.bend_card(3, (14, 5))
    film.wait(2.5)
    assert alerts(film) == [HIT]


def test_a_ship_that_stops_with_a_shadow_across_her_tag_is_found(set_out):
    film = set_out(RAM)
    film.hall.shadows.append(Shadow((-12, 20), 1, 3, 0.25, film.hall.fleet[3].tag_height_in))
    advance(film, 3, 18, "hidden")
    assert alerts(film) == [HIT]


def test_slow_nudges_and_small_turns_add_up(set_out):
    film = set_out(RAM)
    for _ in range(4):
        jump(film, 5, 0.08)
        film.hall.place(6, replace(film.hall.poses[6], heading_rad=film.hall.poses[6].heading_rad + 0.0175))
        film.wait(1)
    five, six = (film.report.pieces[tag].placement.pose for tag in (5, 6))
    assert five.distance_to(film.hall.poses[5]) < 0.08
    assert six.heading_deg == pytest.approx(204, abs=0.7)
    assert sorted(move.tag for move in film.take(Move)) == [5, 6]


def test_a_ship_that_stops_beside_another_tag_is_not_taken_for_its_own_copy(set_out):
    for run_in in (7, 8, 9):
        film = set_out({5: (0, 0, 90), 100: (run_in + 1, 3.6, 0), 3: (-40, 20, 0), 6: (40, 20, 0)})
        advance(film, 5, run_in)
        at = film.report.pieces[5]
        assert (at.state, film.report.duplicates) == (State.RESTING, frozenset())


def cover(hall):
    hall.people.append(Cover((30, -15), 5, 8))


def darken(hall):
    hall.shadows.append(Shadow((30, -19), 0, 9, 1e-5, hall.fleet[5].tag_height_in))


def dazzle(hall):
    hall.people.append(Cover((30, -15), 3, hall.fleet[5].tag_height_in + 0.1, reflectance=5))


@pytest.mark.parametrize(
    ("mishap", "cause"), [(cover, Cause.COVERED), (darken, Cause.SHADOW), (dazzle, Cause.GLARE)]
)
def test_a_hidden_piece_is_given_its_likely_cause_until_it_is_back(set_out, mishap, cause):
    film = set_out(RAM)
    mishap(film.hall)
    (problem,) = (each for each in film.wait(1.2).problems if each.tag == 5)
    assert problem.cause is cause
    assert problem.places_in[0] == pytest.approx((30, -15), abs=2.5)
    film.hall.people, film.hall.shadows = [], []
    assert 5 not in {each.tag for each in film.wait(0.7).problems}


def test_a_ship_slid_out_of_the_picture_is_said_to_be_out_of_it(set_out):
    film = set_out({5: (85, 0, 90)})
    advance(film, 5, 25)
    assert [each.cause for each in film.report.problems if each.tag == 5] == [Cause.OUT_OF_PICTURE]


def test_a_tag_that_is_not_in_the_fleet_or_not_of_its_size_is_named(set_out):
    film = set_out(RAM)
    fleet = film.hall.fleet
    stated = Fleet((fleet[3], fleet[100], replace(fleet[6], tag_size_in=3)))
    film.tracker = Tracker(film.tracker.calibration, stated)
    assert {each.tag: each.cause for each in film.wait(1.2).problems} == {
        5: Cause.NOT_IN_FLEET,
        6: Cause.WRONG_SIZE,
    }


def test_a_stray_tag_that_is_put_back_is_named_again(set_out):
    film = set_out(RAM)
    film.tracker = Tracker(film.tracker.calibration, Fleet(tuple(p for p in film.hall.fleet if p.tag != 5)))
    pose = film.hall.poses[5]
    for _ in range(2):
        film.hall.place(5, pose)
        assert (5, Cause.NOT_IN_FLEET) in [(each.tag, each.cause) for each in film.wait(1.6).problems]
        film.hall.remove(5)
        assert 5 not in {each.tag for each in film.wait(1.5).problems}


@pytest.mark.parametrize("size_in", [1.8 / 2.54, 1.2, 2.7])
def test_a_fleet_whose_every_size_is_mistyped_is_told_so(set_out, size_in):
    film = set_out({3: (-30, 20, 90), 5: (30, -15, 0)})
    stated = Fleet(tuple(replace(film.hall.fleet[tag], tag_size_in=size_in) for tag in (3, 5)))
    film.tracker = Tracker(film.tracker.calibration, stated)
    assert [each.cause for each in film.wait(1.2).problems] == [Cause.WRONG_SIZE] * 2


def test_a_torpedo_picked_up_from_beside_a_hull_has_left(set_out):
    film = set_out({3: (-30, 20, 90), 100: (-27, 17.6, 0)})
    film.wait(0.3)
    film.hall.remove(100)
    assert film.wait(3.2).pieces[100].state is State.OFF_FLOOR


def test_the_first_piece_on_an_empty_floor_is_found_even_on_an_anchor(set_out):
    film = set_out({})
    film.hall.place(100, film.hall.anchors[207].ahead(3.5))
    assert film.wait(1.2).pieces[100].state is State.RESTING

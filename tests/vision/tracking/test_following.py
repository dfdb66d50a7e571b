"""What the tracker says of each piece, from rendered frames."""

import math

import pytest

from tabletop import InputError, Pose
from tabletop.geometry.motion import Leg, Path
from tests.support.hands import advance
from vision.cameras import Frame
from vision.simulator import Cover, Person
from vision.simulator.surfaces import SURFACES
from vision.tracking import Arrival, Departure, Move, State, Tracker

PLACES = {3: (-25, 15, 90), 5: (22, -18, 10), 100: (20, 20, 270)}


def error_in(film, tag):
    return film.report.pieces[tag].placement.pose.distance_to(film.hall.poses[tag])


def test_resting_pieces_neither_jitter_nor_drift(set_out):
    film = set_out(PLACES)
    first = film.report.pieces
    assert {arrival.tag for arrival in film.take(Arrival)} == set(PLACES)
    for _ in range(80):
        assert film.shoot().pieces == first
    assert film.events == []
    assert all(first[tag].state is State.RESTING and error_in(film, tag) < 0.1 for tag in PLACES)


@pytest.mark.parametrize("surface", SURFACES)
def test_a_new_piece_is_found_within_a_second(set_out, surface):
    film = set_out({3: PLACES[3]}, surface=surface)
    for tag, place in ((5, (22, -18)), (100, (-60, -22)), (101, (55, 21))):
        film.hall.place(tag, Pose(*place, 1))
        assert film.wait(1).pieces[tag].state is State.RESTING


@pytest.mark.parametrize(("manner", "seen"), [("slid", True), ("hidden", False), ("lifted", False)])
def test_a_settled_move_has_its_length_radius_and_provenance(set_out, manner, seen):
    film = set_out({3: (-45, 15, 90)})
    film.move(3, Path(film.hall.poses[3], (Leg(10, 10 / 13.75),)).pose_at, manner)
    film.wait(1)
    (move,) = film.take(Move)
    assert move.paths.best.length_in == pytest.approx(10, abs=0.15)
    assert move.paths.best.tightest_radius_in == pytest.approx(13.75, abs=0.5)
    assert (move.paths.seen, move.paths.legal) == (seen, True)
    assert move.start.pose.distance_to(Pose(-45, 15, 0)) < 0.1
    assert error_in(film, 3) < 0.1


def test_a_creeping_piece_is_not_left_behind(set_out):
    film = set_out(PLACES)
    for _ in range(60):
        film.hall.place(3, film.hall.poses[3].ahead(0.015))
        film.shoot()
    film.wait(1)
    assert error_in(film, 3) < 0.15


@pytest.mark.parametrize("tag", [3, 100])
@pytest.mark.parametrize("surface", ["wood", "cloth"])
@pytest.mark.parametrize(("radius_in", "reflectance"), [(1.5, 0.8), (4, 0.05), (14, 0.4)])
def test_a_covered_piece_keeps_its_place_and_its_age(set_out, tag, surface, radius_in, reflectance):
    film = set_out(PLACES, surface=surface)
    piece, before = film.hall.fleet[tag], film.report
    point = tuple(piece.tag_pose(film.hall.poses[tag]).point_in)
    film.hall.people = [Cover(point, radius_in, piece.tag_height_in + 0.1, reflectance)]
    hidden = film.wait(3).pieces[tag]
    assert (hidden.state, hidden.lost_s) == (State.HIDDEN, before.time_s)
    assert hidden.placement is before.pieces[tag].placement
    film.hall.people = []
    assert film.shoot().pieces[tag].state is State.RESTING
    assert film.take(Move) == film.take(Departure) == []


@pytest.mark.parametrize("tag", [3, 100])
@pytest.mark.parametrize("surface", SURFACES)
def test_a_piece_that_is_taken_away_is_off_the_floor(set_out, tag, surface):
    film = set_out(PLACES, surface=surface)
    film.hall.remove(tag)
    assert film.wait(2.5).pieces[tag].state is State.OFF_FLOOR
    assert [departure.tag for departure in film.take(Departure)] == [tag]


@pytest.mark.parametrize("heading", range(0, 180, 30))
def test_a_ship_takes_its_shadow_with_it(set_out, heading):
    film = set_out({1: (-20, 20, heading), 5: (22, -18, heading)})
    film.hall.poses.clear()
    assert {at.state for at in film.wait(2.4).pieces.values()} == {State.OFF_FLOOR}


def test_the_referee_can_say_that_a_hidden_piece_has_gone(set_out):
    film = set_out(PLACES)
    film.hall.people = [Cover((20, 20), 9)]
    film.wait(0.3)
    film.tracker.clear(100)
    assert film.shoot().pieces[100].state is State.OFF_FLOOR
    film.hall.people = []
    assert film.wait(1).pieces[100].state is State.RESTING


def test_a_ship_lifted_to_read_its_name_has_not_moved(set_out):
    film = set_out({1: (-55, 20, 30)})
    pose = film.hall.poses[1]
    film.hall.place(1, pose, lift_in=9)
    held = film.wait(3).pieces[1]
    assert (held.state, held.lifted) == (State.MOVING, True)
    assert error_in(film, 1) < 1
    film.hall.place(1, Pose(pose.x_in + 0.15, pose.y_in, pose.heading_rad + 0.02))
    assert film.wait(1).pieces[1].state is State.RESTING
    assert film.take(Move) == []
    assert error_in(film, 1) < 0.1


def test_people_walking_about_and_dimmed_lights_move_nothing(set_out):
    film = set_out(PLACES)
    film.take(Arrival)
    for step in range(50):
        film.hall.people = [
            Person((-70 + 2.8 * step, 12), math.pi / 2),
            Person((15, 40 - 1.6 * step), math.pi),
        ]
        film.hall.light = 1 if step < 20 else 0.2
        film.shoot()
    film.hall.people = []
    assert all(at.state is State.RESTING for at in film.wait(1).pieces.values())
    assert film.events == []
    advance(film, 3, 8)
    assert [move.tag for move in film.take(Move)] == [3]


def test_a_second_copy_of_a_tag_is_named_and_never_taken_for_the_piece(set_out):
    film = set_out(PLACES)
    film.hall.twins.append((3, Pose(-20, -15, 0)))
    assert film.wait(1).duplicates == {3}
    film.hall.people = [Cover((-25, 15), 10, 5)]
    assert film.wait(1.5).pieces[3].state is State.HIDDEN
    film.hall.people = []
    film.wait(0.3)
    advance(film, 3, 8)
    assert len(film.take(Move)) == 1
    assert error_in(film, 3) < 0.1
    film.hall.twins.clear()
    assert film.wait(0.5).duplicates == set()


def test_of_two_copies_seen_together_neither_is_placed_until_one_goes(set_out):
    film = set_out({})
    film.hall.place(3, Pose(-25, 15, 0))
    film.hall.twins.append((3, Pose(20, -15, 0)))
    report = film.wait(1)
    assert (report.pieces, report.duplicates) == ({}, {3})
    film.hall.twins.clear()
    film.wait(1)
    assert error_in(film, 3) < 0.1


def test_a_move_made_while_the_camera_was_down_is_still_a_move(set_out):
    film = set_out(PLACES)
    film.tracker = Tracker(film.tracker.calibration, film.hall.fleet, resume=film.report)
    film.hall.place(3, film.hall.poses[3].ahead(9))
    film.hall.people = [Cover((20, 20), 9)]
    film.frames += 100
    assert film.wait(1).pieces[100].state is State.HIDDEN
    (move,) = film.take(Move)
    assert (move.tag, move.paths.seen) == (3, False)


def test_a_frame_of_another_size_is_refused(set_out):
    film = set_out(PLACES)
    with pytest.raises(InputError, match="calibration was made at 1920 × 1080"):
        film.tracker.update(Frame(film.hall.photograph()[::2, ::2], 9, 0.9))

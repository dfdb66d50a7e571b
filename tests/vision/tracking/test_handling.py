"""Solid models, hesitating hands and lost tracks, from rendered frames to the ship's card."""

import math
import time

import pytest

from game import Game, calls
from rules import NextTurn, Scenario, Setup
from rules.sampson.actions import Launch
from server.games.observing import observe, settled_in
from tabletop import Pose
from tabletop.geometry.motion import Leg, Path
from tests.support.games import dp
from vision.simulator import Cover
from vision.simulator.handling import Grip, grips, shoved, stopped_by
from vision.tracking import Arrival

SHIP, FIRER, DOWEL = 3, 1, 100
CRUISER = (-30, 20, 90)
"""She is 14 by 2 and heads east."""


@pytest.fixture
def play(set_out, tmp_path):
    """Starts a game in which the dowel lies as it was launched. Gives the film, and a way to ask the game."""
    games = []

    def play(places):
        film = set_out(places)
        setup = Setup(pieces=tuple(film.hall.fleet), scenario=Scenario(fight_to_finish=False))
        games.append(game := Game.create(tmp_path / "game.foretop", setup, seed="seed", clock=time.time))

        def tell():
            for settled in settled_in(film.events):
                observe(game, settled)
            film.events.clear()

        def outcome():
            """The alerts, and whether accepting the first damages her. Until then she must be unharmed."""
            tell()
            waiting = calls.recent(game.record, 0)
            assert dp(game, SHIP) == full
            if waiting:
                game.answer(waiting[0].call.alert, True, was=None)
            return [each.call.doubt or each.call.verdict for each in waiting], dp(game, SHIP) < full

        film.events[:] = [
            Arrival(tag, at.placement, 0, start=at.placement) for tag, at in film.report.pieces.items()
        ]
        tell()
        game.act(NextTurn())
        game.act(Launch(ship=FIRER, torpedo=DOWEL, force=True))
        full = dp(game, SHIP)
        film.next_turn = lambda: game.act(NextTurn())
        return film, outcome

    yield play
    for game in games:
        game.close()


def ahead(film, tag, distance_in):
    start = film.hall.poses[tag]
    return lambda share: start.ahead(share * distance_in)


@pytest.mark.parametrize("habit", ["slid", "hidden"])
@pytest.mark.parametrize("bearing_deg", [0, 50])
def test_a_dowel_that_is_slid_until_it_touches_is_a_hit(play, habit, bearing_deg):
    film, outcome = play({SHIP: CRUISER, DOWEL: (-36, 14, bearing_deg)})
    film.next_turn()
    film.move(DOWEL, stopped_by(ahead(film, DOWEL, 12), film.hall.fleet[SHIP], film.hall.poses[SHIP]), habit)
    film.wait(2)
    assert outcome() == (["hit"], True)


def test_a_bow_that_shoves_a_dowel_along_is_a_hit(play):
    film, outcome = play({SHIP: CRUISER, DOWEL: (-18, 20.2, 180)})
    route, hall = ahead(film, SHIP, 9), film.hall
    for step in range(1, 16):
        hall.place(DOWEL, shoved(hall.poses[DOWEL], hall.fleet[SHIP], hall.poses[SHIP], route(step / 15)))
        hall.people = film.hold(SHIP, Grip(route(step / 15)))
        film.shoot()
    hall.people = []
    film.wait(2.5)
    assert outcome() == (["hit"], True)


@pytest.mark.parametrize(
    ("habit", "run_in", "tip"), [("overshot", 6, (-15.5, 20, 180)), ("raised first", 0, (-33, 21.45, 180))]
)
def test_a_hand_that_hesitates_over_a_tip_brings_no_call(play, habit, run_in, tip):
    film, outcome = play({SHIP: CRUISER, DOWEL: tip})
    film.move(SHIP, ahead(film, SHIP, run_in), habit)
    film.wait(2)
    assert outcome() == ([], False)


def test_a_ship_that_is_held_for_35_seconds_has_still_crossed_the_tip(play):
    film, outcome = play({SHIP: CRUISER, DOWEL: (-20, 20, 0)})
    end = film.hall.poses[SHIP].ahead(22)
    film.hall.remove(SHIP)
    film.wait(3)
    film.frames += round(32 * film.fps)
    film.hall.place(SHIP, end)
    film.wait(2)
    assert outcome() == (["lost"], True)


def test_a_ship_that_is_slid_52_inches_has_still_crossed_the_tip(play):
    film, outcome = play({SHIP: CRUISER, DOWEL: (-20, 20, 0)})
    film.move(SHIP, ahead(film, SHIP, 52), "slid", 3)
    film.wait(2)
    assert outcome() in ((["hit"], True), (["lost"], True))


def test_a_hidden_turn_and_straight_run_is_no_sure_miss(play):
    start, radius_in = Pose(-30, 0, math.pi / 2), 13.75
    path = Path(start, (Leg(4, -4 / radius_in), Leg(8)))
    x_in, y_in = path.pose_at(0.75).floor_from_local((-0.5, 2)).tolist()
    film, outcome = play({SHIP: (-30, 0, 90), DOWEL: (x_in, y_in, 170)})
    film.move(SHIP, path.pose_at, "hidden")
    film.wait(3)
    assert outcome()[1]


def test_a_ship_that_is_slid_round_230_degrees_is_followed_all_the_way(play):
    turn_rad = math.radians(230)
    path = Path(Pose(-14, 0, 0), (Leg(13.75 * turn_rad, turn_rad),))
    film, outcome = play({SHIP: (-14, 0, 0), DOWEL: (-0.25, 13.75, 180)})
    film.move(SHIP, path.pose_at, "slid", 5)
    film.wait(2)
    assert outcome() == (["hit"], True)


def test_a_dowel_that_is_lifted_at_a_hull_and_never_seen_again_is_asked_about(play):
    film, outcome = play({SHIP: CRUISER, FIRER: (30, -20, 0), DOWEL: (-33, 15, 0)})
    film.next_turn()
    # Somebody kneels over its old place and its new one, so that neither is ever seen bare.
    for grip in grips(ahead(film, DOWEL, 2.8), "slid", film.fps, 0.8):
        film.hall.people = film.hold(DOWEL, grip._replace(lift_in=3 * (grip.pose.y_in > 15.5)))
        film.shoot()
    film.hall.people = [Cover((-33, 14), 5, 6)]
    film.wait(5)
    assert outcome() == (["covered"], True)

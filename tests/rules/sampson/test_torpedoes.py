import math

import pytest

from rules import EndGo, MoveAction, RefusalError, Ruling, TorpedoContact
from rules.sampson.actions import Launch
from tests.support.battles import Battle, at, piece

NORTH = Launch(ship=1, bearing_rad=0)


def lane(target=None, side="Red", **scenario):
    """A destroyer with its bow at the origin, and a cruiser."""
    pieces = [piece(1, "destroyer", "Blue"), piece(2, "cruiser", side), piece(9, "torpedo")]
    return Battle(pieces, {1: at(0, -5.25), 2: target or at(90, 0)}, **scenario)


def dowel(target=None, **scenario):
    return lane(target, **scenario).do(MoveAction(tag=9, end=at(0, 12))).do(Launch(ship=1, torpedo=9))


def test_s15_sr20_example_8_four_turns_of_running():
    battle = lane().do(NORTH)
    for y_in in (12, 24, 36, 48):
        assert battle.view.torpedoes[0].tip_in == pytest.approx((0, y_in))
        battle.next_turn()
    assert [each.task for each in battle.view.torpedoes] == ["remove"]
    assert battle.next_turn().view.torpedoes == ()


def test_s16_s17_sr21_example_8_hits():
    battle = lane(at(0, 30, 90)).do(NORTH).next_turn().next_turn().accept(61)
    assert (battle[2].dp, battle[2].speed_in, battle[2].max_speed_in) == (115, 5.5, 5.5)
    assert battle.facts("torpedo_run")[0].to_in == pytest.approx((0, 29), abs=0.02)
    assert lane(at(0, 6, 90)).do(NORTH).accept(91)[2].sunk


def test_sr21_arming_run():
    assert lane(at(0, 6, 90), house=["arming_run"]).do(NORTH).view.questions == ()
    assert lane(at(0, 18, 90), house=["arming_run"]).do(NORTH).next_turn().accept(1)[2].dp == 130


def test_sr22_friends_land_and_the_firer():
    assert lane(at(0, 6, 90), "Blue").do(NORTH).accept(1)[2].dp == 130
    assert lane(at(0, 6, 90), "Blue", house=["no_friendly_torpedoes"]).do(NORTH).view.questions == ()
    land = [{"kind": "land", "corners_in": [(-5, 3), (5, 3), (0, 4)]}]
    assert lane(at(0, 8, 90), areas=land).do(NORTH).facts("torpedo_run")[0].outcome == "aground"
    battle = lane().do(NORTH).steam(1, 12)
    assert battle.view.questions == ()
    assert battle.next_turn().accept(1)[1].dp == 60


def test_s16_a_moving_hull_meets_the_tip_but_not_the_shaft():
    assert lane(at(-12, 12, 90)).do(NORTH).steam(2, 11).accept(1)[2].dp == 130
    assert lane(at(-12, 9, 90)).do(NORTH).steam(2, 11).view.questions == ()


def test_s14_a_launch_sweeps_from_where_the_bow_then_was():
    battle = lane(at(6, -1, 0)).steam(1, 12).do(MoveAction(tag=9, end=at(12, 2, 90)))
    (run,) = battle.do(Launch(ship=1, torpedo=9)).facts("torpedo_run")
    assert run.from_in == pytest.approx((0, 2), abs=0.03)
    assert battle.accept(1).facts("torpedo_run")[0].target == 2


def test_s14_sr23_limits_on_launching():
    battle = lane().steam(1, 12)

    def launch(after_in, bearing_deg):
        return battle.do(Launch(ship=1, after_in=after_in, bearing_rad=math.radians(bearing_deg))).warnings

    assert launch(0, 270) + launch(1, 90) == ""
    assert "between launches" in launch(1.5, 0)
    assert "180°" in launch(5, 100)
    with pytest.raises(RefusalError, match="only 4"):
        launch(8, 0)
    assert battle[1].torpedoes == 4


def test_sr32_the_dowel_governs():
    battle = dowel(at(0, 25.5, 90)).next_turn()
    assert (battle.view.prompt, battle.view.torpedoes[0].task) == ("Advance the torpedoes.", "advance")
    battle.do(MoveAction(tag=9, start=at(0, 12), end=at(0, 25.2)))
    assert battle.accept(1)[2].dp == 130
    astray = dowel().next_turn().do(MoveAction(tag=9, start=at(0, 12), end=at(0, 25.2)))
    assert "1.2 in from where it belongs" in astray.warnings


def test_sr32_computed_torpedoes():
    battle = dowel(at(0, 25.5, 90), house=["computed_torpedoes"]).next_turn()
    assert battle.do(MoveAction(tag=9, start=at(0, 12), end=at(0, 25.2))).view.questions == ()


def test_sr32_the_computed_run_stands_in_for_a_dowel_not_yet_moved():
    assert dowel(at(0, 20, 90)).next_turn().do(EndGo()).accept(1)[2].dp == 130
    assert dowel(at(0, 20, 90)).next_turn().steam(2, 11).accept(1)[2].dp == 130


def test_sr22_one_torpedo_hits_once_whoever_sees_it_first():
    run, word = MoveAction(tag=9, start=at(0, 12), end=at(0, 24)), TorpedoContact(torpedo=9, ship=2)
    for battle in (
        dowel(at(0, 20, 90)).next_turn().do(run).do(word, 1).do(word),
        dowel(at(0, 20, 90)).next_turn().do(word, 1).do(run),
    ):
        assert (battle.next_turn()[2].dp, battle.view.questions) == (130, ())


def test_sr22_a_torpedo_goes_aground_beyond_a_hull_only_once_it_has_missed_her():
    land = [{"kind": "land", "corners_in": [(-5, 9), (5, 9), (0, 11)]}]
    hit, missed = (lane(at(0, 5, 90), areas=land).do(NORTH) for _ in range(2))
    assert hit.heard() == ("Destroyer 1 launches a torpedo.",)
    assert hit.accept(1)[2].dp == 130
    missed.do(Ruling(question=missed.view.questions[0].id, answer="miss"))
    assert missed.heard() == ("A torpedo runs aground.",)


def test_sr3_a_graze_or_a_kick_is_put_to_the_referee():
    graze = lane(at(1.05, 6, sigma_in=0.1)).do(NORTH)
    kick = lane(at(-12, 12, 90)).do(NORTH).do(MoveAction(tag=2, start=at(-12, 12, 90), end=at(0, 13, 0)))
    for battle in (graze, kick):
        assert battle[2].dp == 140
        assert battle.do(Ruling(question=battle.view.questions[0].id, answer="hit"), 1)[2].dp == 130


def test_with_no_camera_a_torpedo_is_counted_and_its_hit_recorded():
    battle = lane()
    battle.floor = {}
    (torpedo,) = battle.do(Launch(ship=1)).next_turn().view.torpedoes
    assert battle.do(TorpedoContact(torpedo=torpedo.id, ship=2), 1)[2].dp == 130

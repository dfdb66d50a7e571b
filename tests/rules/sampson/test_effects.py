import pytest

from rules import EndGo, RefusalError
from rules.sampson.actions import Adjust, DepthCharge, Fire, Launch
from tests.support.battles import RULES, at, duel


def bearing_on(battle, target):
    return RULES.aim(battle.state, battle.floor, 2, target).turrets


@pytest.mark.parametrize(("side_roll", "turns", "bears"), [(3, 5, True), (4, 3, False)])
def test_s12_sr16_sr33_example_6_a_jammed_turret(side_roll, turns, bears):
    battle = duel().shell(91, 75, 3, side_roll)
    assert battle[2].dp == 250 - 34
    for _ in range(turns):
        assert (2 in bearing_on(battle, 1)) == bears
        astern = {1: at(100, -50), 2: battle.floor[2]}
        assert RULES.aim(battle.state, astern, 2, 1).turrets == (3,)
        battle.next_turn()
    assert (bearing_on(battle, 1), battle[2].conditions) == ((0, 1, 2, 3), ())


def test_s12_sr15_example_6_a_fire():
    battle = duel().next_turn().shell(91, 41)
    assert (battle[2].dp, battle[2].max_speed_in, battle[2].speed_in) == (216, 7, 7)
    assert "Loses 2 DP" in battle.view.effects_due[0]
    assert [battle.next_turn()[2].dp for _ in range(11)] == [*range(214, 195, -2), 196]


def test_sr15_recurring_effects_stack():
    assert duel().afflict(2, "burning 5 5", "burning 2 10").next_turn(times=6)[2].dp == 250 - 25 - 12


@pytest.mark.parametrize(("goes_ended", "last_turn"), [(0, 2), (2, 3)])
def test_sr15_a_ban_covers_the_next_goes(goes_ended, last_turn):
    battle = duel()
    for _ in range(goes_ended):
        battle.do(EndGo())
    battle.afflict(3, "no_firing 2", "no_firing 1")
    for _ in range(last_turn):
        for action in (Fire(firer=3, target=1, verdict="over"), Launch(ship=3, bearing_rad=0)):
            with pytest.raises(RefusalError, match="No guns or torpedoes"):
                battle.do(action)
        battle.next_turn()
    assert battle.do(Fire(firer=3, target=1, verdict="over")).verdict == "over"


def test_s12_torpedoes_and_depth_charges_can_be_barred_or_lost():
    for effects in (("no_torpedoes 10", "no_depth_charges 10"), ("torpedoes_lost", "depth_charges_lost")):
        battle = duel().afflict(4, *effects)
        with pytest.raises(RefusalError, match="torpedoes"):
            battle.do(Launch(ship=4, bearing_rad=0))
        with pytest.raises(RefusalError, match="depth charges"):
            battle.do(DepthCharge(ship=4))


def test_sr17_printed_damage_applies_without_the_equipment():
    assert duel().shell(91, 51, 40)[2].dp == 250 - 24 - 40


def test_s12_sr33_guns_are_lost_among_those_that_work():
    battle = duel().afflict(2, "turret_lost", dice=[1]).afflict(2, "foremost_gun_lost")
    assert battle[2].guns == (0, 1, 2, 2)
    assert battle.afflict(2, "gun_lost", dice=[5])[2].guns == (0, 1, 2, 1)
    assert battle.dice.asked[0].sides == 5
    assert RULES.aim(battle.state, battle.floor, 2, 1).guns == 4


def test_sr18_smoke_is_only_a_marker():
    battle = duel().shell(71, 21)
    assert "Battleship 2 is smoking." in battle.heard()
    assert battle.next_turn(times=3).do(Fire(firer=1, target=2, estimate_in=100, guns=1), 50).verdict == "hit"
    assert battle[2].conditions
    assert not battle.next_turn()[2].conditions


def test_s12_a_ship_slows_and_sinks_in_fifteen_turns():
    battle = duel().afflict(2, "sinking 15", "slowing 1")
    assert battle.next_turn(times=4)[2].max_speed_in == 6
    assert (battle.next_turn(times=10)[2].sunk, battle[2].max_speed_in) == (False, 0)
    assert "Battleship 2 sinks." in battle.next_turn().heard()


def test_s17_a_foundering_ship_sinks_at_zero():
    battle = duel().afflict(2, "foundering 1.5").next_turn(times=6)
    assert (battle[2].max_speed_in, battle[2].sunk) == (1, False)
    assert battle.next_turn()[2].sunk


def test_s12_s17_speeds():
    assert duel().afflict(2, "max_speed_halved", "max_speed_halved")[2].speed_in == 2.5
    ship = duel().do(Adjust(ship=2, speed_in=5)).afflict(2, "speed_down 3")[2]
    assert (ship.speed_in, ship.max_speed_in) == (2, 7)


def test_only_the_owner_hears_of_an_effect_and_the_referee_can_lift_it():
    battle = duel().shell(71, 51)
    assert set(battle.heard("Red")) - set(battle.heard("Blue")) == {
        "Battleship 2: No guns or torpedoes until the end of turn 2."
    }
    card = RULES.side_view(battle.state, "Red").cards[0]
    assert card.limits[-1] == "No guns or torpedoes until the end of turn 2."
    battle.do(Adjust(ship=2, remove_effects=(card.effects[0].id,), dp=9, guns=(1, 0, 0, 0)))
    assert (battle[2].dp, RULES.aim(battle.state, battle.floor, 2, 1).obstacle) == (9, None)
    assert battle.do(Adjust(ship=2, dp=0)).heard() == ("Battleship 2 sinks.",)
    assert not battle.do(Adjust(ship=2, dp=1))[2].sunk

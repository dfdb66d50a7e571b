"""Ships face north, so a target at x lies on the starboard beam and shows her port side."""

import math

import pytest

from rules import RefusalError
from rules.scenario import Division
from tests.support.skirmishes import Skirmish, box, ship

FAST, OLD, LIGHT = "fast battleship", "pre-dreadnought", "light cruiser"


def duel(firer=FAST, target=OLD, range_in=20, *others, card=None, theirs=None, phase="fire", **terms):
    ships = ship(1, firer, 0, **(card or {})), ship(2, target, range_in, **(theirs or {}))
    return Skirmish("jutland", *ships, *others, **terms).go_to(phase)


def hit(battle, count):
    """With a fast battleship's eight dice, each hit costing a box."""
    return battle.shoot("salvo", *[4] * count, *[1] * (8 - count), *[6] * count).end_go()


def launched(target=OLD):
    return duel("destroyer", target, 8, phase="launch_torpedoes").shoot("launch_torpedoes").next_turn()


def test_j1_a_move_is_measured_along_its_arc():
    radius_in = 8 / (math.pi / 2)
    assert not duel(phase="move").move(1, radius_in, radius_in, 90).warnings
    assert "may steam 8 in" in duel(phase="move").move(1, 5.6, 5.6, 90).warnings


@pytest.mark.parametrize(("belt", "protection"), [("12", 12), ("8,5", 9), ("8.4", 8), ("0", 1)])
def test_j2_and_jr9_protection_is_the_belt(belt, protection):
    assert duel(card={"belt": belt})[1].protection == protection


def test_j3_guns_are_rated_by_calibre_wherever_they_are_mounted():
    assert duel(range_in=24).offer("Secondary guns").startswith("3 dice")
    assert duel(range_in=24.1).offer("Secondary guns") == "It is out of range."
    assert duel(OLD, range_in=32).offer("Main guns").startswith("4 dice")


def test_j4_and_j17_the_card_has_a_box_for_each_barrel_in_its_place():
    rows = duel(card={"tertiary": 2, "tertiary_calibre": 3}).card(1).boxes
    assert [(row.place, row.label, len(row.boxes)) for row in rows] == [
        ("hull", "Protection", 13),
        *((end, "15-inch", 4) for end in ("fore", "aft")),
        *((hand, "6-inch", 6) for hand in ("port", "starboard")),
        *((hand, "3-inch", 2) for hand in ("port", "starboard")),
    ]


@pytest.mark.parametrize(
    ("range_in", "note"),
    [(6, "24"), (6.1, "16"), (12, "16"), (12.1, "8"), (32, "8"), (32.1, "4"), (48, "4"), (48.1, "It")],
)
def test_j5_and_j13_example_1(range_in, note):
    assert duel(range_in=range_in).offer("Main guns").split()[0] == note


def test_jr1_example_2():
    assert duel("armoured cruiser").offer("Secondary guns").startswith("3 dice")
    assert duel(barrels_per_die=2).offer("Main guns").startswith("4 dice")


def test_j6_example_3_with_jr2_and_jr3():
    battle = duel(OLD).shoot("salvo", 3, 4, 5, 6, 6, 2, *[1] * 6)
    assert ("6 hits" in battle.heard(), battle.due) == (True, [])
    assert "6 hits" in duel(OLD, no_chain=True).shoot("salvo", 3, 4, 5, 6, 6, *[1] * 6).heard()
    assert duel(OLD, extras_count=True).shoot("salvo", 3, 4, 5, 6, 6, 2).due == ["Two sixes on Ship 2"]


def test_j7_example_4_with_jr4():
    def straddle():
        return duel(OLD).shoot("salvo", 6, 6, 1, 2, 4, 1)

    battle = straddle().do("choose_damage", 1, 2, ship=1, critical=True).end_go()
    assert (battle[2].protection, battle[2].owed) == (6, ())
    assert straddle().do("choose_damage", *[4] * 5, ship=1, critical=False)[2].owed[0].boxes == 5
    assert straddle().end_go(*[4] * 5)[2].owed[0].boxes == 5


@pytest.mark.parametrize(("calibre", "boxes"), [(12, 2), (15, 3)])
def test_j8_and_j14_example_5(calibre, boxes):
    assert (
        duel(OLD, card={"main_calibre": calibre}).shoot("salvo", 4, 4, 5, 5, 1, 3, 4, 6)[2].owed[0].boxes
        == boxes
    )


def test_j14_a_one_always_fails_and_a_destroyer_never_hurts_a_capital_ship():
    assert "no damage" in duel(target="destroyer").shoot("salvo", 4, *[1] * 7, 1).heard()
    assert "no damage" in duel("destroyer", range_in=10).shoot("salvo", 4, 4).heard()


def test_jr5_hits_may_be_damage():
    assert duel(OLD, hits_are_damage=True).shoot("salvo", 4, 4, 1, 1)[2].owed[0].boxes == 2


def test_j10_example_6():
    battle = hit(duel().set(2, secondary_port=2), 5)
    battle.do("cross_off", ship=2, box="secondary_port").do("cross_off", ship=2, box="secondary_port")
    with pytest.raises(RefusalError, match=r"Choose from: protection\."):
        battle.do("cross_off", ship=2, box="fore")
    assert battle.end_go()[2].protection == 6


def test_jr7_only_protection_centreline_and_engaged_guns_may_be_tapped():
    rows = hit(duel(), 1).card(2).boxes
    assert [row.place for row in rows if row.boxes[0].action] == ["hull", "fore", "aft", "port"]


def test_jr8_end_on_the_owner_picks_the_side_once():
    battle = hit(duel().put(2, 20, 0, 270), 2).do("cross_off", ship=2, box="secondary_starboard")
    with pytest.raises(RefusalError, match="cannot take it"):
        battle.do("cross_off", ship=2, box="secondary_port")


def test_j9_example_8_losing_all_protection_sinks_her():
    assert launched(LIGHT).put(2, 6).end_go().end_go(5, 3)[2].status == "sunk"


def test_j11_and_jr10_torpedoes_resolve_next_turn_even_if_their_ship_has_sunk():
    battle = duel("destroyer", range_in=8, phase="launch_torpedoes").shoot("launch_torpedoes")
    assert battle[2].protection == 9
    assert battle.do("set_card", ship=1, status="sunk").next_turn().end_go().end_go(6, 4)[2].protection == 5


def test_j12_sides_alternate_and_fire_is_simultaneous():
    battle = duel(phase="move")
    assert [go.side for go in battle.view.goes + battle.next_turn().view.goes if go.side] == [
        "Blue",
        "Red",
        "Red",
        "Blue",
    ]
    battle = duel(OLD).shoot("salvo", 6, 6, 1, 1, 1, 1).do("choose_damage", 1, 1, ship=1, critical=True)
    assert battle.offer("Main guns", 2, 1).startswith("4 dice")
    assert "blows up" in battle.end_go().heard()


def test_j12_speed_turning_and_columns():
    assert [duel(card={"knots": knots})[1].speed for knots in (22, 22.5)] == [7, 8]
    assert "at most 90°" in duel(phase="move").move(1, 3, 1, 130).warnings
    column = {"divisions": [Division(name="Van", ships=(1, 3))]}
    for x_in, astray in ((0, False), (3, True)):
        battle = duel(FAST, OLD, 20, ship(3, FAST, 0, -8), phase="move", scenario=column)
        assert ("must follow" in battle.move(3, x_in, -2).move(1, 0, 6).end_go().warnings) == astray


@pytest.mark.parametrize(
    ("rolls", "field", "value"),
    [
        ((2, 3), "jammed", 2),
        ((3, 4), "turrets_owed", 1),
        ((4, 5), "speed", 4),
        ((5, 6), "fire_control_hit", True),
        ((6, 6), "protection", 4),
    ],
)
def test_j15_criticals(rolls, field, value):
    battle = (
        duel(OLD).shoot("salvo", 6, 6, 1, 1, 1, 1).do("choose_damage", *rolls, ship=1, critical=True).end_go()
    )
    assert getattr(battle[2], field) == value


def test_j15_what_the_criticals_go_on_to_do():
    battle = (
        duel(OLD).shoot("salvo", 6, 6, 1, 1, 1, 1).do("choose_damage", 3, 3, ship=1, critical=True).end_go()
    )
    assert battle.do("cross_off", ship=2, box="fore")[2].fore == 0
    assert duel().set(1, fire_control_hit=True).offer("Main guns").startswith("4 dice")
    jammed = duel(phase="move").set(1, jammed=2)
    assert "straight ahead" in jammed.move(1, 1, 5, 20).warnings
    assert jammed.next_turn().next_turn()[1].jammed == 0


@pytest.mark.parametrize(
    ("place", "rolls", "protection"), [((6, 0), (5, 2), 7), ((6, 1), (5,), 9), ((9, 9), (), 9)]
)
def test_j16_example_7(place, rolls, protection):
    assert launched().put(2, *place).put(1, 40).end_go().end_go(*rolls)[2].protection == protection


def test_j16_one_salvo_launched_abeam_within_twelve():
    battle = duel("destroyer", range_in=12.1, phase="launch_torpedoes")
    assert "out of range" in battle.offer("Torpedoes")
    assert "either side" in battle.put(2, 3, 8).offer("Torpedoes")
    assert launched()[1].salvos == 0


def test_torpedoes_that_the_camera_cannot_call_stop_the_turn_for_the_referee():
    battle = launched().put(2, 6.05, sigma_in=0.1).next_turn()
    assert (battle.state.turn, len(battle.due)) == (2, 2)
    assert battle.shoot("resolve_torpedoes", 5, 1, range_in=5.9)[2].protection == 8


@pytest.mark.parametrize(
    ("off_deg", "main", "side"),
    [(29, "4", "None"), (30, "4", "3"), (45, "8", "3"), (135, "8", "3"), (151, "4", "None")],
)
def test_jr6_arcs(off_deg, main, side):
    battle = duel().put(2, 20 * math.sin(math.radians(off_deg)), 20 * math.cos(math.radians(off_deg)))
    assert [battle.offer(f"{name} guns").split()[0] for name in ("Main", "Secondary")] == [main, side]


def test_jr6_each_battery_takes_one_target():
    battle = (
        duel(FAST, OLD, 20, ship(4, OLD, -20))
        .shoot("salvo", *[1] * 8)
        .shoot("salvo", 1, 1, 1, battery="secondary")
    )
    assert ("has fired" in battle.offer("Main guns", 1, 4), battle.offer("Secondary guns", 1, 4)[:6]) == (
        True,
        "3 dice",
    )


def test_jr11_land_blocks_fire_and_ships_only_with_the_switch():
    assert "blocked" in duel(scenario={"areas": [box("land", 5, -1, 6, 1)]}).offer("Main guns")
    assert [
        "blocked" in duel(FAST, OLD, 20, ship(3, OLD, 9), ships_block=on).offer("Main guns")
        for on in (False, True)
    ] == [False, True]

"""Ships are 1 by 4 and face north, so a target abeam at x has a range of x - 1."""

import math
from functools import partial

import pytest

from rules import MeasurementNeededError, NotYoursError, RefusalError
from tests.support.skirmishes import Skirmish, box, ship

game = partial(Skirmish, "one-hour")


def duel(firer, target, range_in, *others, **terms):
    return game(ship(1, firer, 0), ship(2, target, range_in + 1), *others, **terms)


def test_o1_army_list_units_become_ships():
    kinds = ("cavalry", "infantry", "archers", "skirmishers")
    battle = game(*(ship(tag, kind) for tag, kind in enumerate(kinds, 1)))
    assert [each.kind for each in battle.state.afloat()] == [
        "battleship",
        "cruiser",
        "destroyer",
        "destroyer",
    ]


def test_o2_the_attacker_goes_first_and_each_fires_in_his_own_go():
    battle = duel("cruiser", "cruiser", 8)
    assert "not Red's go" in battle.offer("Guns", 2, 1)
    with pytest.raises(NotYoursError):
        battle.shoot("guns", side="Red")
    assert battle.end_go().offer("Guns", 2, 1) == "3 dice, hitting on 4+"


@pytest.mark.parametrize(
    ("kind", "end", "warning"),
    [
        ("battleship", (0, 4, 90), ""),
        ("battleship", (0, 4.4, 0), "may move 4 in"),
        ("battleship", (0, 1.5, 0), "at least 2 in"),
        ("battleship", (0, 4, 110), "at most 90°"),
        ("cruiser", (3, 3, 45), "straight ahead"),
        ("destroyer", (6, 0, 180), ""),
        ("destroyer", (0, -4, 180), "at most 90°"),
    ],
)
def test_o3_moves_and_pivots(kind, end, warning):
    battle = game(ship(1, kind, 0), ship(2, "cruiser", 30)).move(1, *end)
    assert warning in battle.warnings if warning else not battle.warnings


def test_o3_a_ship_that_stays_put_is_pointed_out():
    assert "Ship 1 should have moved" in duel("cruiser", "cruiser", 8).end_go().warnings


def test_o4_an_island_bars_sight_and_movement_unless_a_corner_shows():
    battle = duel("cruiser", "cruiser", 10, scenario={"areas": [box("land", 4, -3, 6, 3)]})
    assert battle.offer("Guns") == "The line of sight is blocked."
    assert "dice" in battle.put(2, 11, 4).offer("Guns")
    assert "cannot enter the land" in battle.put(1, 1, 0, 90).move(1, 5, 0).warnings


@pytest.mark.parametrize(
    ("kind", "ground", "closed", "barred"),
    [
        ("destroyer", "shallows", False, False),
        ("destroyer", "shallows", True, True),
        ("cruiser", "shallows", False, True),
        ("destroyer", "river", False, True),
    ],
)
def test_or14_shallows_and_rivers(kind, ground, closed, barred):
    battle = duel(kind, "cruiser", 20, scenario={"areas": [box(ground, -2, 3, 2, 9)]}, closed_shallows=closed)
    assert ("cannot enter" in battle.move(1, 0, 4).warnings) == barred


def test_or14_distance_in_fog_counts_double():
    fog = {"areas": [box("fog", -2, 1, 2, 9)]}
    assert not duel("cruiser", "cruiser", 20, scenario=fog).move(1, 0, 3).warnings
    assert "has used 7 in" in duel("cruiser", "cruiser", 20, scenario=fog).move(1, 0, 4).warnings


@pytest.mark.parametrize(("range_in", "note"), [(1, "3 dice"), (2, "2 dice"), (2.1, "out of range")])
def test_or5_fog_round_either_ship_makes_the_range_two(range_in, note):
    assert note in duel(
        "cruiser", "cruiser", range_in, scenario={"areas": [box("fog", 1.5, -3, 9, 3)]}
    ).offer("Guns")


def test_or5_fog_between_hides_only_with_the_switch():
    fog = {"areas": [box("fog", 3, -9, 5, 9)]}
    assert "3 dice" in duel("cruiser", "cruiser", 8, scenario=fog).offer("Guns")
    assert "out of range" in duel("cruiser", "cruiser", 8, scenario=fog, fog_screens=True).offer("Guns")


@pytest.mark.parametrize(("bearing_deg", "dice"), [(45, 3), (44, 2), (135, 3), (136, 2), (-45, 3)])
def test_o5_example_4_ranges_are_between_bases_and_boundaries_favour_the_firer(bearing_deg, dice):
    battle = duel("cruiser", "cruiser", 6)
    assert battle.rules.aim(battle.state, battle.floor, 1, 2).range_in == pytest.approx(6)
    battle.put(2, 12 * math.sin(math.radians(bearing_deg)), 12 * math.cos(math.radians(bearing_deg)))
    assert battle.offer("Guns").startswith(f"{dice} dice")


def test_or1_funnel_range_is_between_the_nearest_funnels():
    battle = game(
        ship(1, "cruiser", 0, fore_funnel=1, aft_funnel=3), ship(2, "cruiser", 0, 10), funnel_range=True
    )
    assert battle.rules.aim(battle.state, battle.floor, 1, 2).range_in == pytest.approx(9)


@pytest.mark.parametrize(
    ("range_in", "note"),
    [(9, "4 dice"), (9.1, "3 dice"), (18, "3 dice"), (18.1, "2 dice"), (24, "2 dice"), (24.1, "It is out")],
)
def test_o6_example_1(range_in, note):
    assert duel("battleship", "cruiser", range_in).offer("Guns").startswith(note)


def test_o6_example_2():
    battle = duel("cruiser", "battleship", 6).shoot("guns", 3, 4, 6)
    assert battle[2].hits == 2
    assert "Armored: -1 Within half range: +1" in battle.working
    assert battle.offer("Guns") == "Her guns have fired."


def test_or2_example_3_an_empty_pool_is_no_shot():
    ships = ship(1, "destroyer", 0), ship(2, "destroyer", 0, 11)
    with pytest.raises(RefusalError, match="no dice"):
        game(*ships).shoot("guns")
    assert game(*ships, minimum_one_die=True).shoot("guns", 5)[2].hits == 1


def test_o7_example_5_and_the_tubes_arcs():
    assert duel("destroyer", "battleship", 3).shoot("torpedoes", 4, 4, 1)[2].hits == 2
    assert "either side" in duel("destroyer", "cruiser", 3).put(2, 0, 7).offer("Torpedoes")
    boat = duel("submarine", "cruiser", 3).do("dive", ship=1, to="surface")
    assert "only ahead" in boat.offer("Torpedoes")
    assert duel("cruiser", "cruiser", 3).offer("Torpedoes") is None


def test_or3_torpedoes_take_every_modifier_but_the_arc():
    assert duel("destroyer", "cruiser", 8).offer("Torpedoes") == "2 dice, hitting on 4+"
    assert "out of range" in duel("destroyer", "cruiser", 8, no_long_torpedoes=True).offer("Torpedoes")
    boat = duel("submarine", "cruiser", 3).do("dive", ship=1, to="surface").put(2, 0, 9)
    assert (boat.offer("Torpedoes"), boat.offer("Guns")) == ("3 dice, hitting on 4+", "3 dice, hitting on 6+")


def test_or4_one_weapon_a_turn_and_endless_reloads():
    battle = duel("destroyer", "cruiser", 5).shoot("torpedoes", 1, 1, 1)
    assert "not both" in battle.offer("Guns")
    assert "3 dice" in battle.next_turn().offer("Torpedoes")
    battle = duel("destroyer", "cruiser", 5, both_weapons=True, salvos=1).shoot("torpedoes", 1, 1, 1)
    assert "3 dice" in battle.offer("Guns")
    assert "no torpedoes left" in battle.next_turn().offer("Torpedoes")


def test_o8_example_7_an_explosion_attacks_neighbours_and_leaves_a_slick():
    battle = duel("cruiser", "cruiser", 8, ship(4, "battleship", 11), ship(6, "cruiser", 6.9)).set(2, hits=5)
    battle.shoot("guns", 6, 1, 1).end_go(6, 4, 5, 6)
    assert (battle[2].status, battle[4].hits, battle[6].hits) == ("sunk", 2, 0)
    assert [mark.label for mark in battle.chart().marks] == ["Slick"]
    assert battle.next_turn().put(4, 14, 0, 90).offer("Guns", 1, 4) == "1 die, hitting on 4+"


def test_or6_a_sinking_ship_does_nothing_and_rolls_each_turn_and_her_fire_lasts():
    battle = (
        duel("cruiser", "cruiser", 8, ship(4, "cruiser", 12)).set(2, hits=5).shoot("guns", 6, 1, 1).end_go(3)
    )
    assert (battle.offer("Guns", 2, 1), battle.view.to_move) == ("Ship 2 is sinking.", (4,))
    battle.next_turn().next_turn(1)
    assert battle[2].burning
    assert battle.offer("Guns", 1, 4) == "2 dice, hitting on 4+"
    assert battle.end_go(5)[2].status == "sunk"
    dying = duel("cruiser", "cruiser", 8, sinking_may_fire=True).set(1, hits=6, sinking=True)
    assert "3 dice" in dying.offer("Guns")


def test_or10_the_game_lasts_fifteen_turns_and_transports_are_unarmed():
    battle = duel("transport", "cruiser", 2)
    assert not battle.offers()
    for _ in range(15):
        assert not battle.state.outcome
        battle.next_turn()
    assert "last turn" in battle.state.outcome.reason


def test_or11_scale_multiplies_every_distance():
    battle = duel("battleship", "cruiser", 27, scale=3)
    assert battle.offer("Guns").startswith("4 dice")
    assert not battle.move(1, 0, 12).warnings


def test_or12_ships_block_only_with_the_switch_but_overlaps_warn():
    between = ship(3, "battleship", 4, length_in=8)
    assert "dice" in duel("cruiser", "cruiser", 8, between).offer("Guns")
    assert "blocked" in duel("cruiser", "cruiser", 8, between, ships_block=True).offer("Guns")
    assert "overlaps" in duel("cruiser", "cruiser", 8, ship(3, "cruiser", 0, 7)).move(1, 0, 4).warnings


def test_a_range_that_the_camera_cannot_call_goes_to_the_referee():
    battle = duel("battleship", "cruiser", 9).put(2, 10.02, sigma_in=0.1)
    with pytest.raises(MeasurementNeededError, match="too close to a limit"):
        battle.shoot("guns")
    assert [each.note for each in battle.offers()] == [
        f"Too close to call. {n} dice, hitting on 3+" for n in (3, 4)
    ]
    assert not battle.chart("Blue").orders
    assert battle.apply(battle.rules.parse_action(battle.offers()[1].action), 3, 3, 3, 3)[2].hits == 4


def test_with_no_camera_the_referee_gives_the_range():
    battle = game(ship(1, "battleship"), ship(2, "cruiser"))
    with pytest.raises(MeasurementNeededError):
        battle.shoot("guns")
    assert battle.shoot("guns", 3, 3, range_in=20)[2].hits == 2

"""Ships are 1 by 4 and face north, so a target abeam at x has a range of x - 1."""

from functools import partial

import pytest

from rules import RefusalError
from tabletop import Piece
from tests.support.battles import at
from tests.support.skirmishes import Skirmish, box, ship

game = partial(Skirmish, "one-hour")
ISLAND = {"areas": [box("land", 10, -5, 30, 5)]}


def duel(firer, target, range_in, *others, **terms):
    return game(ship(1, firer, 0), ship(2, target, range_in + 1), *others, **terms)


def hunt(which, **terms):
    markers = [
        (Piece(f"P{tag}", "periscope", tag, 1, 0, side="Red"), at(2.5, 8 * (tag - 10)))
        for tag in (10, 11, 12)
    ]
    return game(ship(1, "destroyer", 0), ship(2, "submarine"), *markers, dice=[which], **terms)


def test_o9_a_battery_fires_from_anywhere_on_its_island():
    ships = ship(1, "battery", 25, elite="yes", wooded="yes"), ship(2, "cruiser", 0)
    battle = game(*ships, scenario=ISLAND)
    assert battle.offer("Guns") == "3 dice, hitting on 3+"
    assert battle.end_go().offer("Guns", 2, 1) == "1 die, hitting on 4+"
    based = game(*ships, scenario=ISLAND, based_batteries=True)
    assert "out of range" in based.offer("Guns")
    assert "behind the battery" in based.put(1, 11, 0, 90).offer("Guns")
    assert "3 dice" in based.put(1, 11, 0, 270).offer("Guns")


@pytest.mark.parametrize(("terms", "words"), [({"confusion": True}, "confusion"), ({"mist": 1}, "Mist")])
def test_o10_confusion_and_mist_stop_fire_for_a_turn(terms, words):
    battle = duel("cruiser", "cruiser", 8, **terms)
    assert words in battle.offer("Guns")
    assert "3 dice" in battle.next_turn().offer("Guns")


@pytest.mark.parametrize(
    ("option", "answer"), [("surprise", "Red is surprised."), ("disorganized", "3 dice, hitting on 4+")]
)
def test_o10_a_surprised_defender_is_stationary_for_three_turns(option, answer):
    battle = duel("cruiser", "cruiser", 8, **{option: True})
    assert battle.offer("Guns").startswith("4 dice")
    assert (battle.end_go().offer("Guns", 2, 1), battle.view.to_move) == (answer, ())
    assert battle.next_turn().next_turn().offer("Guns").startswith("4 dice")
    assert battle.next_turn().offer("Guns").startswith("3 dice")


def test_o10_blundering_columns_circle_the_island_until_they_sight():
    ships = ship(1, "destroyer", 6), ship(2, "destroyer", 34)
    battle = game(*ships, scenario=ISLAND, dice=[2, 5], blundering=True)
    assert "Blue keeps the island to port. Red keeps the island to starboard." in battle.heard()
    assert "circle it" in battle.move(1, 2, 0, 270).warnings
    assert not battle.next_turn().put(1, 6, -4).move(1, 6, 0).warnings
    assert "sighted each other" in battle.next_turn().put(2, 34, 9).put(1, 6, 2).move(1, 6, 7).heard()


@pytest.mark.parametrize(("range_in", "note"), [(1, "2 dice"), (2, "1 die"), (2.1, "It is out")])
def test_o11_example_6(range_in, note):
    assert duel("destroyer", "submarine", range_in).offer("Guns").startswith(note)


def test_o11_only_its_side_knows_which_marker_is_the_boat():
    one, other = hunt(1), hunt(2)
    assert ("marker 10" in one.heard("Red"), "marker 11" in other.heard("Red")) == (True, True)
    for side in ("Blue", None):
        assert (one.heard(side), one.chart(side)) == (other.heard(side), other.chart(side))
    assert one.shoot("guns", 1, target=10).heard() == other.shoot("guns", 1, target=10).heard()


def test_o11_dummies_go_when_hit_or_hunted_or_when_the_boat_shows_herself():
    assert hunt(1).shoot("guns", 5, target=10)[2].hits == 1
    assert "Marker 10 was a dummy" in hunt(2).shoot("guns", 5, target=10).heard()
    assert "Marker 11 was a dummy" in hunt(1).put(1, 0, 2).move(1, 0, 7).heard()
    assert hunt(1).end_go().do("dive", ship=2, to="surface").heard().count("was a dummy") == 2
    launch = hunt(1).end_go().put(10, 2.5, 0, 270).shoot("torpedoes", 4, firer=2, target=1)
    assert (launch[1].hits, launch.view.targets[1]) == (1, (10,))


def test_o11_submerged_she_creeps_has_no_gun_and_may_slip_away():
    battle = hunt(1).end_go()
    assert "no gun" in battle.offer("Guns", 2, 1)
    assert not battle.move(11, 2.5, 9).warnings
    assert "may move 2 in" in battle.move(12, 2.5, 19).warnings
    with pytest.raises(RefusalError, match="before she moves"):
        battle.do("dive", ship=2, to="leave")
    assert hunt(1).end_go().do("dive", ship=2, to="leave")[2].status == "gone"


def test_o12_the_side_with_fewer_battleships_strikes_each_target_once():
    battle = duel("cruiser", "battleship", 50, ship(4, "destroyer", 60), aircover=True)
    with pytest.raises(RefusalError, match="fewer battleships"):
        battle.do("call_aircraft", side="Red")
    assert "2 targets" in battle.do("call_aircraft", 3, side="Blue").heard()
    assert battle.do("air_strike", 3, 3, 2, side="Blue", target=2)[2].hits == 2
    with pytest.raises(RefusalError, match="only once"):
        battle.do("air_strike", side="Blue", target=2)
    assert not battle.do("air_strike", 1, 1, side="Blue", target=4).due


def test_or7_aircraft_need_four_with_a_battleship_of_their_own():
    battle = duel("battleship", "battleship", 50, ship(4, "battleship", 60), aircover=True)
    assert (
        battle.do("call_aircraft", 1, side="Blue").do("air_strike", 3, 4, 4, side="Blue", target=2)[2].hits
        == 2
    )


@pytest.mark.parametrize(
    ("kind", "navy", "note"),
    [("cruiser", "Japanese", "4 dice, hitting on 3+"), ("destroyer", "American", "3 dice, hitting on 5+")],
)
def test_o13_national_torpedoes(kind, navy, note):
    assert (
        game(ship(1, kind, 0, navy=navy), ship(2, "cruiser", 7), national_torpedoes=True).offer("Torpedoes")
        == note
    )


def test_o14_example_8_with_or8():
    battle = duel("destroyer", "battleship", 3, crippling=True).shoot("torpedoes", 4, 1, 5)
    assert (battle[2].hits, battle.state.speed(battle[2])) == (1, 1.5)
    assert not battle.end_go().move(2, 4, 1.5).warnings


def test_or15_a_crippled_ship_is_stationary_but_a_battery_never_is():
    assert duel("cruiser", "cruiser", 8, crippling=True).set(2, slowed=5).offer("Guns").startswith("4 dice")
    assert duel("cruiser", "battery", 8, crippling=True).offer("Guns").startswith("2 dice")


def test_o15_an_airfield_strikes_at_any_range_in_alternate_turns_eight_times():
    battle = duel("airfield", "cruiser", 200, scenario={"last_turn": 30})
    for _ in range(8):
        battle.shoot("airfield_strike", 1, 1, 1).next_turn()
        with pytest.raises(RefusalError, match=r"alternate|eight"):
            battle.shoot("airfield_strike")
        battle.next_turn()
    with pytest.raises(RefusalError, match="eight attacks"):
        battle.shoot("airfield_strike")


def test_o16_split_dice_are_modified_separately():
    battle = duel("battleship", "cruiser", 9, ship(4, "battleship", -15), split_fire=True).shoot(
        "guns", 3, 3, dice=1
    )
    assert "another target" in battle.offer("Guns, 2 of 3")
    assert battle.offer("Guns, 2 of 3", 1, 4) == "1 die, hitting on 3+"
    with pytest.raises(RefusalError, match="cannot split"):
        duel("battleship", "cruiser", 9).shoot("guns", dice=2)


@pytest.mark.parametrize(("option", "first"), [("new_target", 2), ("same_target", 3)])
def test_o17_a_held_target_is_worth_a_die_until_sight_is_lost(option, first):
    battle = duel("cruiser", "cruiser", 8, scenario={"areas": [box("land", -6, -9, -4, 9)]}, **{option: True})
    assert battle.shoot("guns", *[1] * first).next_turn().offer("Guns").startswith(f"{first + 1} dice")
    assert battle.put(2, -9).next_turn().put(2, 9).offer("Guns").startswith(f"{first} dice")


def test_o18_and_or13_smoke_must_cover_every_line_and_lifts_after_the_enemys_go():
    layers = ship(3, "destroyer", 4, -3), ship(5, "destroyer", 6, -3)
    battle = duel("cruiser", "cruiser", 8, *layers, smoke=True).do("lay_smoke", ship=3).move(3, 4, 1)
    assert battle.offer("Guns").startswith("3 dice")
    battle.move(3, 4, 3).move(5, 6, 3).do("lay_smoke", ship=5).end_go()
    assert battle.offer("Guns", 2, 1).startswith("2 dice")
    assert battle.next_turn().offer("Guns").startswith("3 dice")


@pytest.mark.parametrize(("sees", "dice"), [(5, 3), (4, 2)])
def test_o18_variable_obscurants(sees, dice):
    battle = duel("cruiser", "cruiser", 5, ship(3, "destroyer", 3, -3), smoke=True, variable_obscurants=True)
    assert battle.do("lay_smoke", ship=3).move(3, 3, 3).shoot("guns", sees, *[6] * dice)[2].hits == dice


def test_o19_mines_attack_once_a_move():
    battle = duel("destroyer", "cruiser", 20, scenario={"areas": [box("minefield", -2, 1, 2, 9)]}).move(
        1, 0, 2
    )
    assert battle.due == ["Mines attack"]
    assert not battle.do("mines", 3, 2, 6, ship=1).move(1, 0, 4).due
    assert battle.next_turn().move(1, 0, 7).end_go(3, 1, 1)[1].hits == 3


def test_o20_a_landing_which_a_redoubt_delays():
    assert (
        game(ship(1, "transport", 8), ship(2, "battery", 20), scenario=ISLAND)
        .shoot("assault", 4, 4, 3)[2]
        .hits
        == 2
    )
    battle = game(ship(1, "transport", 8), ship(2, "redoubt", 20), scenario=ISLAND)
    assert "holds up" in battle.shoot("assault").heard()
    assert battle.next_turn().shoot("assault", 4, 1, 1)[2].hits == 1


def test_o20_troops_melee_with_a_based_battery_and_nobody_shoots_into_it():
    ships = ship(1, "troops", 11), ship(2, "battery", 13), ship(3, "cruiser", 5)
    battle = game(*ships, scenario=ISLAND, based_batteries=True)
    assert battle.offer("Assault") == "It is too far off."
    assert not battle.move(1, 12, 0).warnings
    battle.shoot("assault", 4, 4, 1, 6, 1, 1)
    assert (battle[1].hits, battle[2].hits) == (1, 2)
    assert "into a melee" in battle.offer("Guns", 3, 2)


def test_o21_at_night_a_ship_is_a_marker_until_she_is_near_lit_or_fires():
    battle = duel("cruiser", "cruiser", 8, night=True)
    assert "dark" in battle.offer("Guns")
    assert "Ship 2" not in battle.chart("Blue").model_dump_json() + battle.chart().model_dump_json()
    assert "Marker 2 is Ship 2" in battle.shoot("flare").heard()
    assert battle.shoot("guns", 4, 4, 4).end_go().offer("Guns", 2, 1).startswith("3 dice")
    assert "dark" in battle.next_turn().offer("Guns")


def test_o21_the_nights_die():
    assert duel("cruiser", "cruiser", 8, night=3, night_die=True).shoot("guns", 5, 4, 4, 4)[2].hits == 3
    blind = duel("cruiser", "cruiser", 8, night=3, night_die=True).shoot("guns", 4)
    assert (blind.heard(), "cannot make out" in blind.heard("Blue")) == ("", True)


@pytest.mark.parametrize(
    ("kind", "range_in", "roll", "hits"),
    [
        ("battleship", 12, 6, 8),
        ("cruiser", 8, 3, 3),
        ("destroyer", 5, 3, 1),
        ("cruiser", 6, 3, 4),
        ("destroyer", 8, 1, 0),
    ],
)
def test_o22_traditional_scores(kind, range_in, roll, hits):
    battle = duel(kind, "cruiser", range_in, traditional=True).shoot("guns", roll)
    assert (battle.card(2).stats[0].value, battle[2].sinking) == (15 - hits, False)


def test_or9_a_submarines_gun_scores_three_less():
    battle = duel("submarine", "cruiser", 5, traditional=True).do("dive", ship=1, to="surface")
    assert battle.shoot("guns", 5)[2].hits == 2

"""The wind is from the north, and ships head east unless a test says otherwise."""

import pytest

from rules import RefusalError
from tests.support.skirmishes import Skirmish, ship

GOOD, POOR, SLOW = "british line", "sloop", "merchant"


def on(tag, kind, x, y, heading_deg=90, **card):
    return ship(tag, kind, x + 0.5, y + 0.5, heading_deg, length_in=1, **card)


def duel(firer=GOOD, target=GOOD, squares=5, heading_deg=90, card=None, **terms):
    return Skirmish(
        "hms", on(1, firer, 0, 0, heading_deg, **(card or {})), on(2, target, 0, -squares), **terms
    )


def sail(battle, *rolls, **fields):
    return battle.do("sail", *rolls, ship=1, dice=len(rolls), **fields)


def fire(battle, *rolls, then=(), kind="broadside", **fields):
    return battle.shoot(kind, *rolls, *then, dice=len(rolls), **fields)


def rally(battle, *rolls, **fields):
    return battle.do("rally", *rolls, ship=1, dice=len(rolls), **fields)


def test_h1_a_ship_is_in_her_centres_square_facing_the_nearest_point():
    assert "to 1, 0, facing north-east" in duel().move(1, 1.8, 0.3, 55).working
    assert "line between two squares" in duel().move(1, 1.97, 0.5).warnings
    assert "between two points" in duel().move(1, 1.5, 0.5, 69).warnings


def test_hr1_squares_have_a_size_and_diagonals_count_one():
    ships = ship(1, GOOD, 2, 2, 135), ship(2, GOOD, 42, 42)
    assert Skirmish("hms", *ships, square_size=4).offer("Broadside").startswith("10 squares to port")
    assert "14.1 squares off" in Skirmish("hms", *ships, square_size=4, euclidean=True).offer("Broadside")


def test_h2_windward_ships_move_first_and_the_wind_may_shift():
    battle = duel()
    assert battle.view.to_move == (1, 2)
    assert [go.phase for go in battle.view.goes] == ["move_and_fire", "melee", "rally"]
    assert "yet to move: Ship 1" in battle.move(2, 1.5, -4.5).working
    assert battle.do("wind", point=4).next_turn().view.to_move == (2, 1)


def test_hr9_ties_go_to_the_smaller_then_the_better_sailor_then_a_die():
    kinds = ("french line", GOOD, GOOD, "sloop")
    battle = Skirmish("hms", *(on(tag, kind, tag * 3, 0) for tag, kind in enumerate(kinds, 1)))
    assert (battle.view.to_move, "to break a tie" in battle.working) == ((4, 2, 3, 1), True)


def test_h3_a_player_picks_up_to_twelve_dice():
    assert len(sail(duel(), *[2] * 12).rolls) == 12
    with pytest.raises(RefusalError, match="dice"):
        sail(duel(), *[2] * 13)


def test_h4_example_1():
    rolls = 6, 6, 6, 2, 3, 4
    assert "3 squares and 0 turns or 2 squares and 2 turns" in sail(duel(), *rolls).heard()
    assert "has 2 squares and 2 turns." in sail(duel(SLOW), *rolls).heard()


@pytest.mark.parametrize(
    ("sixes", "end", "legal"),
    [
        (0, (1, 1, 45), True),
        (0, (2, 0, 90), False),
        (3, (3, 0, 90), True),
        (3, (3, 0, 45), False),
        (3, (1, -2, 180), True),
    ],
)
def test_h4_the_move_must_fit_a_row(sixes, end, legal):
    battle = sail(duel(), 2, *[6] * sixes).move(1, end[0] + 0.5, end[1] + 0.5, end[2])
    assert (not battle.warnings) == legal


def test_h5_examples_2_and_3_with_h7():
    assert sail(duel(heading_deg=135), 6, 3, full_sails=True)[1].sixes == 3
    assert sail(duel(heading_deg=135), 5, 5, full_sails=True)[1].sixes == 0
    battle = sail(duel(SLOW, heading_deg=45), 6, 6, 1)
    assert ("1 six, has 1 square and 1 turn" in battle.heard(), battle[1].disordered) == (True, True)


def test_hr2_dead_downwind_gets_nothing_and_sixes_stop_at_none():
    assert (sail(duel(heading_deg=180), 6)[1].sixes, sail(duel(heading_deg=45), 2)[1].sixes) == (1, 0)


def test_h6_and_hr8_in_irons_a_six_earns_only_a_turn():
    assert "from irons" in duel(heading_deg=0).move(1, 0.5, 0.5, 45).warnings
    assert not sail(duel(heading_deg=0), 6).move(1, 0.5, 0.5, 45).warnings
    assert sail(duel(heading_deg=0), 6, 6, 6).move(1, 0.5, 1.5).warnings


def test_h6_a_moving_ship_may_tack_and_a_late_right_angle_is_only_discouraged():
    battle = sail(duel(heading_deg=45), 6, 6, 6).move(1, 1.5, 1.5, 315)
    assert (battle.warnings, "discouraged" in battle.working) == ("", True)


def test_h7_damaged_sails_allow_only_base_moves_until_mended():
    battle = sail(duel(), 1, 1, 1).next_turn()
    with pytest.raises(RefusalError, match="base move"):
        sail(battle, 6)
    assert sail(rally(battle.go_to("rally"), 6).next_turn(), 6)[1].sixes == 1


def test_hr10_sails_are_set_freely_but_before_the_roll():
    assert sail(duel(), full_sails=True).next_turn()[1].full_sails
    with pytest.raises(RefusalError, match="once"):
        sail(sail(duel(), 6), full_sails=True)


def test_hr12_disorder_bars_next_turns_rolls_leaves_the_base_move_and_outranks_again():
    battle = fire(sail(duel(SLOW), 1), 1).next_turn()
    assert ("disorder" in battle.offer("Broadside"), battle.due) == (True, [])
    assert not battle.move(1, 1.5, 0.5).warnings
    assert "squares" in battle.next_turn().offer("Broadside")


@pytest.mark.parametrize(
    ("kind", "y", "terms", "words"),
    [
        (GOOD, 4, {}, "12 squares to starboard"),
        (POOR, 4, {}, "reaches 10"),
        (GOOD, 5, {}, "outside"),
        (GOOD, 5, {"arc": 45}, "12 squares to"),
    ],
)
def test_h8_example_4_with_hr3(kind, y, terms, words):
    assert words in Skirmish("hms", on(1, kind, 0, 0, 0), on(2, GOOD, 12, y), **terms).offer("Broadside")


def test_h8_and_h9_example_5():
    def close():
        return duel(squares=2).do("sail", ship=2, dice=0, full_sails=True)

    battle = fire(close(), 6, 6, 1, 1, 3, at="crew")
    assert (battle[2].crew_hits, battle[1].again) == (4, "guns")
    assert fire(close(), 5, 4)[2].hull_hits == 0


def test_h9_worse_ones_bring_damage_rolls_and_hull_hits():
    assert fire(duel(POOR), 1, 1, 1)[1].hull_hits == 1
    assert fire(duel(POOR).set(1, crew_hits=2), 1, 1, then=(1, 1))[1].breaking_off


def test_hr4_only_the_last_row_applies_unless_rows_are_cumulative():
    assert fire(duel(POOR), *[1] * 7)[1].again == ""
    battle = fire(duel(POOR, cumulative_rows=True), *[1] * 7)
    assert (battle[1].again, battle[1].hull_hits) == ("guns", 1)


@pytest.mark.parametrize(("both", "words"), [(False, "has fired"), (True, "to port")])
def test_hr5_one_gunnery_roll_a_turn(both, words):
    assert words in fire(duel(both_broadsides=both), 2).put(2, 0.5, 5.5).offer("Broadside")


def test_hr6_again_forces_a_die_only_if_a_target_bears():
    battle = fire(duel(), 1, 1).next_turn()
    assert battle.due == ["Again, at Ship 2"]
    assert battle.end_go().end_go(6, 2)[2].hull_hits == 1
    assert not fire(duel(), 1, 1).next_turn().put(2, 30.5, 0.5).next_turn().rolls


def test_h10_and_hr7_melee_is_simultaneous_secret_until_answered_and_has_no_bonus():
    assert "alongside" not in duel(squares=1).go_to("melee").offer("Melee")
    assert duel(squares=2).go_to("melee").offer("Melee") is None
    battle = fire(duel(squares=1).go_to("melee"), 6, 6, 2, kind="melee")
    assert (battle[2].crew_hits, battle.due, "hit" in battle.heard("Red")) == (0, ["Answer Ship 1"], False)
    fire(battle, 6, 1, 1, kind="melee", firer=2, target=1)
    assert (battle[1].crew_hits, battle[2].crew_hits, battle[2].again) == (1, 2, "melee")


def test_h10_a_ship_that_does_not_answer_rolls_one_die():
    assert fire(duel(squares=1).go_to("melee"), 2, kind="melee").end_go(6, 3)[1].crew_hits == 1


def test_h11_example_6():
    rolls = [1, 1, 1, *[2] * 9]
    assert duel(POOR).set(1, hull_hits=14).end_go().end_go(*rolls)[1].sinking
    battle = duel().set(1, hull_hits=14, crew_hits=1).end_go().end_go(*rolls, 2, 2)
    assert (battle[1].sinking, [roll.key for roll in battle.rolls][12:]) == (
        False,
        ["damage/shaken/1/crew/1", "damage/1/crew/1"],
    )


def test_h11_dead_in_the_water_lasts_a_turn():
    battle = duel(POOR).set(1, hull_hits=2).next_turn(1, 1)
    assert "no move" in battle.move(1, 1.5, 0.5).warnings
    assert not battle.next_turn(2, 2).move(1, 2.5, 0.5).warnings


def test_h12_breaking_off_and_striking():
    assert "may not close" in duel(heading_deg=180).set(1, breaking_off=True).move(1, 0.5, -0.5).warnings
    battle = duel(squares=1).set(2, struck=True)
    assert "only rally" in battle.offer("Broadside", 2, 1)
    assert battle.go_to("melee").shoot("melee", dice=1)[2].status == "gone"


def test_h13_to_h15_example_7_with_h14():
    battle = rally(duel().go_to("rally").set(1, hull_hits=2, sinking=True), 6, 6, 6, 1, 1, 1)
    assert (battle[1].hull_hits, battle[1].sinking, battle[1].crew_hits) == (0, False, 1)


def test_h13_poor_damage_control_repairs_less():
    assert rally(duel(POOR).go_to("rally").set(1, crew_hits=3), 6, 6, 6, mend="crew")[1].crew_hits == 2


def test_h14_example_8():
    battle = fire(duel(POOR, squares=1).go_to("melee"), 2, kind="melee").end_go(2)
    assert rally(battle, 1, 1, 1)[1].struck
    assert rally(duel(POOR).go_to("rally"), 1, 1, 1)[1].breaking_off


def test_h15_a_sinking_ship_must_rally_every_turn_and_next_turn_waits_for_her():
    battle = duel(POOR).set(1, hull_hits=3).next_turn(1, 1, 1)
    assert (battle.state.turn, battle.due) == (1, ["Rally"])
    assert rally(battle, 6, 6).next_turn()[1].afloat
    assert rally(battle.next_turn(2, 2, 2), 6).next_turn()[1].status == "sunk"


def test_h16_fix_all_reverses_striking_once_when_she_is_left_alone():
    battle = rally(duel().set(1, struck=True).go_to("rally"), 6, 6)
    assert not battle[1].struck
    assert rally(battle.next_turn().set(1, struck=True).go_to("rally"), 6, 6)[1].struck
    assert rally(fire(duel().set(1, struck=True), 2, firer=2, target=1).go_to("rally"), 6, 6)[1].struck
    assert "pursued" in rally(duel().set(1, struck=True).put(2, 0.5, -4.5, 0).go_to("rally"), 6, 6).working


def test_h17_and_hr11_a_crew_has_one_duty_even_if_she_sinks_for_it():
    battle = sail(duel(POOR, crew_allocation=True), 2)
    assert "one duty" in battle.offer("Broadside")
    assert battle.set(1, hull_hits=3).next_turn(1, 1, 1)[1].status == "sunk"
    assert "squares" in sail(duel(), 2).offer("Broadside")


def test_h18_qualities_come_from_the_class_and_then_the_card():
    assert duel("spanish line").card(1).limits[0] == "Poor sailing and damage control"
    assert duel("frigate", card={"control": "Good"}).card(1).limits[0] == "Good in everything"


def test_h13_a_ship_in_disorder_is_offered_a_rally_and_a_failed_one_says_so():
    battle = duel().set(1, rallying=True).go_to("rally")
    (order,) = (each for each in battle.chart("Blue").orders if each.title == "Rally")
    assert order.note.startswith("Sixes mend her.")
    assert rally(battle, 2, 3).heard() == "Ship 1 tries to rally. The rally mends nothing."
    assert rally(duel().set(1, sail_damage=True).go_to("rally"), 6).heard().endswith("Her sails are mended.")

import math

import pytest

from rules import DiceNeededError, MeasurementNeededError, NotYoursError, RefusalError, Ruling
from rules.sampson.actions import Fire, SealEstimate
from tests.support.battles import RULES, at, duel


def shoot(battle, estimate_in, *dice, chores=None, **more):
    fire = Fire(**{"firer": 1, "target": 2, "estimate_in": estimate_in, "guns": 1, **more})
    return battle.do(fire, *dice, chores=chores)


@pytest.mark.parametrize(
    ("heading_deg", "short", "nearest", "furthest", "over"),
    [(0, 98.25, 98.5, 101.5, 101.75), (90, 89.9, 90, 110, 110.1), (45, 97.75, 98, 102, 102.25)],
)
def test_s8_sr4_example_1_a_fall_over_the_hull_hits(heading_deg, short, nearest, furthest, over):
    assert shoot(duel(heading_deg=heading_deg), short).verdict == "short"
    assert shoot(duel(heading_deg=heading_deg), nearest, 50).verdict == "hit"
    assert shoot(duel(heading_deg=heading_deg), furthest, 50).verdict == "hit"
    assert shoot(duel(heading_deg=heading_deg), over).verdict == "over"


def test_sr4_hull_margin():
    assert shoot(duel(house=["hull_margin"]), 98, 50).verdict == "hit"
    assert shoot(duel(house=["hull_margin"]), 97.9).verdict == "short"
    assert shoot(duel(house={"hull_margin": 2}, heading_deg=90), 111.9, 50).verdict == "hit"
    assert shoot(duel(house={"hull_margin": 2}, heading_deg=90), 112.1).verdict == "over"


def test_sr5_sr14_example_2_third_ships_and_secret_penalties():
    battle = shoot(duel(), 60)
    assert (battle.verdict, battle[3].dp) == ("short", 140)
    battle = shoot(duel().shell(91, 31, firer=2, target=1), 100, 2)
    assert (battle.verdict, battle.facts("salvo")[0].fall_in) == ("over", pytest.approx((102, 0)))
    assert battle.dice.asked[0].secret
    battle.afflict(1, "bad_estimates 2").next_turn()
    assert shoot(battle, 94, 1, 2, 3, 50).verdict == "hit"


def test_s9_example_3_a_salvo_explains_itself():
    battle = shoot(duel(), 100, 1, 2, 3, 4, 3, 2, 6, 50, 66, 71, 11, guns=None)
    assert battle[2].dp == 250 - 81
    assert battle.heard() == (
        "Battleship 1 fires at Battleship 2: hit.",
        "3 shells strike.",
        "Battleship 2 loses 81 DP.",
    )
    steps = battle.results[0].steps
    assert {"measurement", "roll", "modifier", "row"} <= {step.kind for step in steps}
    assert "Shell 3 scores 71, row 71 to 80: 8A" in [step.text for step in steps]


def test_real_dice_are_asked_for_together_under_keys_that_do_not_shift():
    with pytest.raises(DiceNeededError) as needed:
        shoot(duel(), 100, guns=None)
    assert [(roll.sides, roll.side) for roll in needed.value.rolls] == [(6, "Blue")] * 7
    plain = [roll.key for roll in shoot(duel(), 100, 6, 50, 71, 1, guns=2).dice.asked]
    more = [roll.key for roll in shoot(duel(), 100, 6, 1, 96, 71, 4, 1, 1, guns=3).dice.asked]
    assert set(plain) < set(more)
    assert plain[-1] == more[-1]
    assert len(set(more)) == len(more)


@pytest.mark.parametrize(
    ("rolls", "points", "criticals"),
    [
        *(((roll,), dp, "") for roll, dp in [(5, 1), (6, 2), (60, 2), (61, 4), (65, 4), (67, 6), (70, 6)]),
        ((95,), 24, "B"),
        ((96, 4), 24, "B"),
        ((96, 5), 30, "AB"),
        ((100, 60), 45, "ABC"),
        ((100, 61), 50, "ABCC"),
        ((97, 98), 50, "ABCC"),
        ((4, 4), 1, ""),
    ],
)
def test_s10_s11_sr9_example_4(rolls, points, criticals):
    battle = duel().shell(*rolls, *[1] * len(criticals))
    assert 250 - battle[2].dp == points + sum({"A": 2, "B": 5, "C": 10}[letter] for letter in criticals)


def test_sr10_sr12_example_5_backfires():
    assert duel({"bore": 4}).shell(25)[2].dp == 249
    assert duel({"bore": 4}).shell(24, 1)[1].dp == 250 - 12
    battle = duel({"bore": 4}).shell(1, 100, 10)
    assert (battle[1].dp, battle[2].dp) == (215, 250)
    assert duel({"bore": 4.5}).shell(23)[2].dp == 249


def test_sr12_no_backfire_and_sr11_row_66():
    battle = duel({"bore": 4}, house=["no_backfire"]).shell(24)
    assert (battle[1].dp, battle[2].dp) == (250, 250)
    assert duel().shell(66)[2].dp == 184
    assert duel(house=["row_66"]).shell(66)[2].dp == 245


def test_s1_sr13_a_sinking_cancels_the_remaining_shells():
    battle = shoot(duel(target={"dp": 66}), 100, 6, 66, 71, guns=2)
    assert (battle[2].sunk, battle.heard()[-1]) == (True, "Battleship 2 sinks.")
    battle = shoot(duel({"dp": 5, "bore": 4}), 100, 6, 24, 60, guns=2)
    assert (battle[1].sunk, battle[2].dp) == (True, 250)


def test_sr1_damage_is_immediate_unless_fire_is_simultaneous():
    with pytest.raises(RefusalError, match="has sunk"):
        duel(target={"dp": 2}).shell(50).shell(50, firer=2, target=1)
    battle = duel(target={"dp": 2}, house=["simultaneous_fire"]).shell(50).shell(50, firer=2, target=1)
    assert battle[1].dp == 248
    with pytest.raises(RefusalError, match="has sunk"):
        battle.next_turn().shell(50, firer=2, target=1)


@pytest.mark.parametrize(
    ("bearing_deg", "turrets"), [(44, (0, 1)), (45, (0, 1, 2, 3)), (-135, (0, 1, 2, 3)), (136, (2, 3))]
)
def test_s7_sr6_example_12_arcs(bearing_deg, turrets):
    floor = {1: at(0, 0, 90 - bearing_deg), 2: at(100, 0)}
    assert RULES.aim(duel().state, floor, 1, 2).turrets == turrets
    assert RULES.aim(duel(house=["ignore_arcs"]).state, floor, 1, 2).guns == 8


def test_s6_s13_sr8_example_12_two_targets_and_the_secondary():
    battle = shoot(duel(), 10, turrets=(0, 1))
    with pytest.raises(RefusalError, match="already fired at that target"):
        shoot(battle, 10, battery="secondary")
    with pytest.raises(RefusalError, match="has fired in this turn"):
        shoot(battle, 10, target=3, turrets=(1,))
    assert RULES.aim(battle.state, battle.floor, 1, 3).secondary
    shoot(battle, 10, target=3)
    with pytest.raises(RefusalError, match="two targets"):
        shoot(battle, 10, target=4, battery="secondary")
    assert "two targets" in shoot(battle, 10, target=4, battery="secondary", force=True).warnings
    assert shoot(duel(), 96, 72, battery="secondary", verdict="hit")[2].dp == 248


def test_sr7_only_the_estimate_is_held_to_the_range():
    with pytest.raises(RefusalError, match="reach only 180"):
        shoot(duel(), 180.5)
    assert shoot(duel({"range": 50}), 50).verdict == "short"


def test_sr4_a_close_call_changes_nothing_for_players_until_it_is_ruled():
    battle = duel().do(SealEstimate(side="Blue", firer=1, target=2, estimate_in=98.4))
    battle.floor = {**battle.floor, 2: at(100, 0, sigma_in=0.1)}
    before = RULES.side_view(battle.state, "Blue")
    shoot(battle, None)
    assert (battle.heard("Blue"), RULES.side_view(battle.state, "Blue")) == ((), before)
    (question,) = battle.view.questions
    assert (question.answers, question.suggested) == (("hit", "short"), "short")
    battle.do(Ruling(question=question.id, answer="hit"), 50)
    assert (battle[2].dp, battle.view.questions, battle.view.estimates) == (248, (), ())


def test_with_no_camera_a_tape_or_a_call_will_do():
    battle = duel()
    battle.floor = {}
    with pytest.raises(MeasurementNeededError):
        shoot(battle, 80)
    assert shoot(battle, 80, 50, taped_range_in=81).verdict == "hit"
    assert shoot(battle.next_turn(), 73, 50, taped_range_in=81, target_angle_rad=math.pi).verdict == "hit"
    assert shoot(battle.next_turn(), None, verdict="over").verdict == "over"


def test_sr31_a_splash_is_rough_but_never_on_or_across_the_hull():
    def splashes(estimate_in, **house):
        battles = (shoot(duel(**house), estimate_in, chores=roll) for roll in (1, 100))
        return [battle.view.salvos[0].splash_in[0] for battle in battles]

    assert splashes(80) == pytest.approx([78, 82])
    assert splashes(98) == pytest.approx([96, 98.25])
    assert splashes(102) == pytest.approx([101.75, 104])
    assert splashes(80, house=["splash_error"]) == pytest.approx([74, 86])


def test_s8_an_estimate_is_sealed_from_the_enemy():
    battle = duel()
    before = RULES.side_view(battle.state, "Red")
    seal = SealEstimate(side="Blue", firer=1, target=2, estimate_in=90)
    assert [seal.may_be_sent_by(side) for side in (None, "Blue", "Red")] == [True, True, False]
    assert not Fire(firer=1, target=2).may_be_sent_by("Blue")
    assert battle.do(seal).heard("Red") == ()
    assert RULES.side_view(battle.state, "Red") == before
    assert RULES.side_view(battle.state, "Blue").estimates[0].estimate_in == 90
    with pytest.raises(NotYoursError):
        battle.do(SealEstimate(side="Red", firer=1, target=2, estimate_in=90))

"""Ships are 10 long and face north, so a target at x lies on the starboard beam."""

import pytest

from rules import MeasurementNeededError, RefusalError
from rules.sailpower.state import on_floor_in
from tabletop import InputError
from tests.support.skirmishes import Skirmish, box, ship


def duel(range_in=8, kind="frigate", card=None, theirs=None, others=(), **terms):
    cells = {"guns": 10, "aloft": 20, "grenadiers": 5} | (card or {})
    ships = (
        ship(1, kind, 0, length_in=10, **cells),
        ship(2, "frigate", range_in, length_in=10, **(theirs or {})),
    )
    return Skirmish("sailpower", *ships, *others, **terms)


def broadside(battle, guns, *then, **fields):
    return battle.shoot("cannon", *[1] * guns, *then, guns=guns, **fields)


def test_p1_every_option_is_off_until_agreed():
    battle = duel()
    assert [each.title for each in battle.offers()] == ["Cannon", "Small arms"]
    assert not broadside(battle, 10).state.clouds
    with pytest.raises(RefusalError, match="no grenades"):
        battle.shoot("grenades", from_deck=1)


@pytest.mark.parametrize(("roll", "needs"), [(5, "18+"), (6, "20+"), (15, "20+")])
def test_p2_example_1(roll, needs):
    battle = broadside(duel(gunsmoke=True), 7, roll)
    assert needs in battle.offer("Small arms")
    assert needs in battle.offer("Small arms", 2, 1)
    assert not broadside(duel(gunsmoke=True), 6).state.clouds


def test_p2_the_thickest_smoke_leaves_only_boarders():
    battle = broadside(duel(gunsmoke=True), 7, 16)
    with pytest.raises(RefusalError, match="too thick"):
        battle.shoot("small_arms", men=1)
    assert battle.shoot("small_arms", 19, 20, men=2, boarding=True)[2].crew_hits == 1


def test_pr1_the_worse_smoke_lasts_the_turn_between_one_pair():
    third = [ship(3, "brig", 16)]
    battle = broadside(broadside(duel(gunsmoke=True, others=third), 7, 9), 12, 1, firer=2, target=1)
    assert ("20+" in battle.offer("Small arms"), "15+" in battle.offer("Small arms", 3, 2)) == (True, True)
    assert "15+" in battle.next_turn().offer("Small arms")
    fleet = broadside(duel(gunsmoke=True, fleet_smoke=True, smoke_threshold=50, others=third), 5, 9)
    assert "20+" in fleet.offer("Small arms", 3, 2)


@pytest.mark.parametrize(
    ("manner", "most"), [("from_deck", 6), ("boarding", 4), ("boarding_armed", 2), ("aloft", 2)]
)
def test_p3_how_many_each_man_may_throw(manner, most):
    battle = duel(card={"grenadiers": 2}, grenades=True)
    with pytest.raises(RefusalError, match=r"That needs|left"):
        battle.shoot("grenades", **{manner: most + 1})
    assert battle.shoot("grenades", *[1] * most, **{manner: most})[1].grenades == 6 - most


def test_p3_grenades_need_the_referee():
    assert not [each for each in duel(grenades=True).chart("Blue").orders if "Grenades" in each.title]


@pytest.mark.parametrize(
    ("place", "words"),
    [
        ((8, 0, 0), ""),
        ((8.1, 0, 0), "too far apart"),
        ((8, 9, 180), ""),
        ((8, 10.1, 0), "do not overlap"),
        ((6, 0, 31), "parallel"),
        ((9, 0, 30), ""),
    ],
)
def test_p4_example_2_with_pr2(place, words):
    obstacle = duel(grenades=True).put(2, *place).offer("Grenades from aloft")
    assert words in obstacle if words else obstacle == ""


def test_p4_hatches_shut_only_while_her_cannon_are_idle():
    assert "shut" in duel(grenades=True).do("hatches", ship=2, shut=True).offer("Grenades from aloft")
    with pytest.raises(RefusalError, match="deck cannon"):
        broadside(duel(grenades=True), 1).do("hatches", ship=1, shut=True)


def test_p5_example_3_with_pr3():
    battle = duel(grenades=True).shoot("grenades", 20, 20, 20, 19, 11, 1, 2, 3, aloft=4)
    assert ("1 hogshead" in battle.heard(), battle[2].hits) == (True, 6)
    assert "once a turn" in battle.offer("Grenades")
    assert "1 hit" in duel(grenades=True).shoot("grenades", 20, 12, aloft=1).heard()


def test_p5_example_4_with_pr4():
    rolls = *[20] * 5, 12, 3, 4, 5, 9, 10
    assert duel(grenades=True).shoot("grenades", *rolls, boarding=5)[2].status == "sunk"
    spanish = duel(theirs={"navy": "Spanish"}, grenades=True, nationalities=True)
    assert spanish.shoot("grenades", *rolls, *[1] * 12, boarding=5)[2].afloat
    assert duel(grenades=True).shoot("grenades", 20, 20, 20, 1, 1, 1, *[1] * 9, boarding=3)[2].afloat


def test_p6_rail_guns_measure_from_each_masts_foot():
    assert duel(11, fighting_tops=True).offer("Rail guns").startswith("3 tops")
    assert duel(12, fighting_tops=True).offer("Rail guns").startswith("1 top")
    assert duel(kind="brig", fighting_tops=True).offer("Rail guns") is None
    assert duel(fighting_tops=True).shoot("rail_guns", 15, 14, 20)[2].crew_hits == 2


@pytest.mark.parametrize(("roll", "lost"), [(13, 5), (10, 0), (20, 0), (11, 6)])
def test_p7_example_5_with_pr5(roll, lost):
    battle = duel(mast_rescue=True).do("mast_falls", roll, ship=1)
    assert (battle[1].crew, battle[1].masts) == (70 - lost, 2)
    assert duel().do("mast_falls", ship=1)[1].crew == 64


def test_p8_starting_headings():
    battle = duel(random_headings=True, begun=False)
    assert battle.due == ["Roll starting headings"]
    assert battle.do("roll_headings", 1, 20).heard() == "Ship 1 starts on 000°. Ship 2 starts on 342°."


@pytest.mark.parametrize(
    ("card", "field", "value"),
    [
        *(
            ({"navy": "United States", "class": "schooner", "cost": cost}, "cost", paid)
            for cost, paid in ((99, 89), (100, 90), (101, 76))
        ),
        ({"navy": "spanish", "cost": 125}, "cost", 138),
        ({"navy": "spanish", "cost": 125, "included": "yes"}, "cost", 125),
        ({"navy": "colonial american", "cost": 50, "extras": 10}, "cost", 70),
        ({"navy": "french", "class": "brig", "speed": 6}, "speed", 7),
        ({"navy": "british", "built": "french", "speed": 6}, "speed", 8),
    ],
)
def test_p9_example_6_with_pr6_and_pr7(card, field, value):
    assert getattr(duel(card=card, nationalities=True)[1], field) == value


@pytest.mark.parametrize(("navy", "hits"), [("british", 1), ("united states", 2), ("colonial american", 3)])
def test_p9_marksmen(navy, hits):
    battle = duel(card={"navy": navy}, nationalities=True)
    assert battle.shoot("small_arms", 14, 13, 13, marksmen=2, men=1)[2].crew_hits == hits


def test_p9_only_the_dutch_know_the_shoals_and_the_colonies_build_nothing_large():
    battle = duel(
        card={"navy": "dutch"}, nationalities=True, scenario={"areas": [box("shallows", 20, 0, 30, 9)]}
    )
    assert [len(battle.chart(side).areas) for side in ("Blue", "Red", None)] == [1, 0, 0]
    with pytest.raises(InputError, match="nothing above a frigate"):
        duel(kind="ship of the line", card={"navy": "colonial american"}, nationalities=True)


def test_p10_and_pr10_the_referee_rules_on_a_higher_deck_but_cannon_need_no_ruling():
    def low():
        return duel(theirs={"deck": 3}, sight_lines=True)

    with pytest.raises(MeasurementNeededError, match="stands higher"):
        low().shoot("small_arms", men=1)
    assert "cannot see" in low().shoot("small_arms", 7, 7, 3, 9, men=1, sees_deck="roll").heard()
    assert low().shoot("small_arms", 15, men=1, sees_deck="yes")[2].crew_hits == 1
    assert [each.title for each in low().chart("Blue").orders] == ["Cannon at Ship 2"]
    assert "Land" in duel(scenario={"areas": [box("land", 3, -1, 4, 1)]}).offer("Cannon")


def test_p11_each_port_has_its_own_arc_and_a_lost_one_cannot_fire():
    battle = duel(gunports=True).put(2, 4, 8)
    assert battle.offer("Cannon").startswith("4 guns")
    assert battle.do("mark_gun", ship=1, hand="starboard", gunport=10).offer("Cannon").startswith("4 guns")
    assert battle.do("mark_gun", ship=1, hand="starboard", gunport=1).offer("Cannon").startswith("3 guns")
    assert battle.put(2, 0.1, 15).offer("Cannon") == "No gun bears."


def test_p12_a_lookout_tells_only_his_side_and_only_before_she_moves():
    battle = duel(theirs={"navy": "pirates", "colours": "British"}, spotting=True)
    assert "Ship 2" not in battle.chart("Blue").model_dump_json()
    battle.do("spyglass", 14, ship=1, target=2, aloft=True)
    assert ("true colours are Pirates" in battle.heard("Blue"), battle.heard("Red")) == (True, "")
    assert [battle.chart(side).counters[1].name for side in ("Blue", None)] == [
        "Stranger 2 (Pirates)",
        "Stranger 2 (British)",
    ]
    with pytest.raises(RefusalError, match="before she moves"):
        battle.next_turn().move(1, 0, 5).do("spyglass", ship=1)


def test_p13_example_8():
    battle = duel(card={"navy": "dutch"}, nationalities=True, spotting=True, punishment=True).do(
        "spyglass", 1, ship=1
    )
    with pytest.raises(RefusalError, match="two turns running"):
        battle.do("punish", ship=1)
    battle.next_turn().do("spyglass", 1, ship=1).do("punish", ship=1).next_turn().do("spyglass", 9, ship=1)
    assert (battle[1].crew, "16: true colours" in battle.working) == (69, True)


@pytest.mark.parametrize(
    ("scale", "distance", "floor_in"),
    [
        (1000, 36, 3.6),
        (1200, 36, 3),
        (300, 36, 12),
        (56, 36, 72),
        (300, 8, 3),
        (2500, 36, 36 / 25.4),
        (100, 36, 36),
    ],
)
def test_p14_example_7(scale, distance, floor_in):
    assert on_floor_in(duel(model_scale=scale).state.book, distance) == pytest.approx(floor_in)


def test_pr8_the_printed_metric_conversion_is_a_switch():
    assert on_floor_in(duel(model_scale=1000, metric_as_printed=True).state.book, 36) == pytest.approx(
        18 / 25.4
    )
    with pytest.raises(InputError, match="no row for models at 1/600"):
        duel(model_scale=600)


def test_pr9_rule_distances_are_converted_and_measurements_never_rounded():
    assert [duel(gap, model_scale=300, grenades=True).offer("Grenades from aloft") for gap in (3, 3.05)] == [
        "",
        "Their keels are too far apart.",
    ]


def test_p15_the_base_values_are_the_projects_and_can_be_replaced():
    assert [duel(gap).offer("Cannon")[-3:] for gap in (18, 18.1, 36, 36.1)] == ["11+", "16+", "16+", "ge."]
    values = duel().rules.default_tables()["values"]
    values[1]["value"] = 9
    assert duel(scenario={"tables": {"values": values}}).shoot("cannon", 9, 8, guns=2)[2].hits == 1


@pytest.mark.parametrize("manner", ["from_deck", "boarding", "boarding_armed"])
def test_p4_grenades_from_the_deck_reach_no_further_than_those_from_aloft(manner):
    # Ten long, and at right angles, so that the keels are five nearer than the masts.
    assert (
        duel(grenades=True).put(2, 13, 0, 90).shoot("grenades", 1, **{manner: 1}).heard().endswith("No hits.")
    )
    far = duel(grenades=True).put(2, 13.1, 0, 90)
    assert far.offer("Grenades") == "Their keels are too far apart."
    with pytest.raises(RefusalError, match="too far apart"):
        far.shoot("grenades", 1, **{manner: 1})

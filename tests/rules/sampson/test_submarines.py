import pytest

from rules import EndGo, MoveAction, OutOfTurnError, RefusalError
from rules.sampson.actions import Adjust, DepthCharge, Fire, Launch, SealEstimate, Spot, SubmarineOrder
from tests.support.battles import RULES, Battle, at, piece


def hunt(east_in=6, north_in=4, side="Red", **scenario):
    pieces = [
        piece(1, "destroyer", "Blue"),
        piece(2, "submarine", side),
        piece(3, "merchantman", "Red"),
        piece(8, "periscope"),
        piece(9, "marker"),
    ]
    floor = {1: at(0, 0, 90), 3: at(300, 300), 9: at(0, 0)}
    return Battle(pieces, floor, submerged={2: {"north_in": north_in, "east_in": east_in}}, **scenario)


def order(battle, depth=None, **move):
    return battle.do(SubmarineOrder(side="Red", boat=2, depth=depth, **move))


def periscope(east_in=60, **scenario):
    return order(hunt(east_in, 0, **scenario), "periscope").do(MoveAction(tag=8, end=at(east_in, 0, 270)))


def attack(battle, *dice, **more):
    return battle.steam(1, 12).do(DepthCharge(ship=1, **more), *dice)


def test_s18_s19_sr24_a_hidden_boat_moves_by_offsets_from_a_fixed_marker():
    battle = hunt().do(MoveAction(tag=9, start=at(0, 0), end=at(5, 5)))
    before = RULES.side_view(battle.state, "Blue")
    with pytest.raises(RefusalError, match="only 4 in"):
        order(battle, north_in=3, east_in=3)
    assert order(battle, north_in=-4).heard("Blue") == ()
    assert RULES.side_view(battle.state, "Blue") == before
    assert RULES.side_view(battle.state, "Red").submarines[0].offset.north_in == 0
    with pytest.raises(OutOfTurnError):
        order(battle, "periscope")
    assert battle.next_turn().view.submarines[0].place_in == (6, 0)


def test_s19_a_periscope_launches_dead_ahead_after_a_turn_and_dives_where_it_is():
    with pytest.raises(RefusalError, match="while submerged"):
        hunt().do(Launch(ship=2))
    battle = periscope()
    with pytest.raises(RefusalError, match="for a turn"):
        battle.do(Launch(ship=2))
    assert "may move 4 in" in battle.next_turn().steam(8, 5).warnings
    assert battle.do(Launch(ship=2)).view.torpedoes[0].tip_in == pytest.approx((43, 0))
    assert "dead ahead" in battle.do(Launch(ship=2, bearing_rad=0, after_in=1)).warnings
    assert order(battle.next_turn(), "submerged").view.submarines[0].place_in == (55, 0)


def test_s20_sr25_example_9_shelling_a_periscope():
    fire = Fire(firer=1, target=2, estimate_in=53, guns=1)
    assert [periscope().do(fire, 3, die).verdict for die in (2, 6)] == ["short", "over"]
    assert [periscope().do(fire, 3, die, 79)[2].dp for die in (3, 4, 5)] == [34] * 3
    with pytest.raises(RefusalError, match="cannot be shelled"):
        hunt().do(fire)


def test_sr22_sr35_torpedoes_hit_only_surfaced_boats():
    launch = Launch(ship=1, tip_in=(17.25, 0))
    assert periscope(12).do(launch).view.questions == ()
    assert order(hunt(), "surfaced").do(MoveAction(tag=2, end=at(12, 0))).do(launch).accept(1)[2].dp == 40


@pytest.mark.parametrize("place_in", [(6, 4), (16, 0)])
def test_s21_s22_sr35_example_10_hits(place_in):
    boat = attack(hunt(*place_in), 90)[2]
    assert (boat.max_speed_in, boat.submerged_speed_in, boat.torpedoes, boat.dp) == (3.5, 2, 1, 50)


def test_s21_example_10_a_miss_and_forfeited_length():
    battle = attack(hunt(15, 3))
    assert (battle.facts("depth_charge_run")[0].hits, battle[1].depth_attacks) == ((), 3)
    assert attack(hunt(18, 0), after_in=6).facts("depth_charge_run")[0].hits == ()
    assert attack(hunt(1, 0), after_in=6).facts("depth_charge_run")[0].hits == ()
    assert attack(hunt(side="Blue"), 1)[2].guns == (0,)


@pytest.mark.parametrize("roll", range(10, 101, 10))
def test_sr26_the_attacker_cannot_tell_a_hit_from_a_miss(roll):
    def seen(battle):
        told = [battle.heard("Blue"), [roll for roll in battle.dice.asked if not roll.secret]]
        for action in (SealEstimate(side="Blue", firer=1, target=2, estimate_in=9), EndGo(), EndGo()):
            told += [battle.do(action).heard("Blue"), RULES.side_view(battle.state, "Blue")]
        return [*told, battle.next_turn().heard("Blue"), RULES.side_view(battle.state, "Blue")]

    hit = attack(hunt(fight_to_finish=True), roll)
    assert "Depth charges hit Submarine 2." in hit.heard("Red")
    assert seen(hit) == seen(attack(hunt(50, 50, fight_to_finish=True)))


def test_s22_lasting_effects():
    assert attack(hunt(), 11)[2].submerged_speed_in == 3
    with pytest.raises(RefusalError, match="periscope depth"):
        order(attack(hunt(), 31), "periscope")
    battle = order(attack(hunt(), 41), "surfaced")
    for _ in range(3):
        battle.do(Launch(ship=2))
    with pytest.raises(RefusalError, match="only 3"):
        battle.do(Launch(ship=2))
    battle = attack(hunt(), 61)
    assert (battle[2].depth, battle.next_turn()[2].depth) == ("submerged", "surfaced")
    with pytest.raises(RefusalError, match="stay surfaced"):
        order(battle.next_turn(times=5), "submerged")


def test_s22_sr35_surfacing_in_place_lasts_one_whole_turn():
    battle = attack(hunt(), 71).next_turn().do(MoveAction(tag=2, end=at(6, 4)))
    with pytest.raises(RefusalError, match="surfaced and stopped"):
        order(battle, "submerged")
    assert "may move 0 in" in battle.steam(2, 3).warnings
    assert order(battle.next_turn(), "submerged")[2].depth == "submerged"


def spotted(battle):
    return [ship.tag for ship in RULES.side_view(battle.state, "Blue").spotted]


@pytest.mark.parametrize(
    ("range_in", "chance"),
    [(60, 50), (60.5, 35), (120, 35), (120.5, 30), (180.5, 30), (240, 30), (240.5, 20)],
)
def test_s23_sr27_sr28_example_11(range_in, chance):
    assert 2 in spotted(periscope(range_in, weather="poor").next_turn(chores=chance - 1))
    assert 2 not in spotted(periscope(range_in, weather="poor").next_turn(chores=chance))
    assert 2 in spotted(periscope(range_in, weather="poor", house=["spot_on_equal"]).next_turn(chores=chance))


def test_sr29_sr30_one_roll_for_each_enemy_and_contact_lasts_until_it_dives():
    battle = periscope().next_turn(chores=1)
    assert sorted(roll.key for roll in battle.dice.asked) == ["spot/Blue/2", "spot/Blue/3", "spot/Red/1"]
    assert spotted(battle.next_turn()) == [2, 3]
    assert spotted(order(battle, "submerged").next_turn(chores=1)) == [3]


def test_sr30_firing_at_the_unspotted_warns_unless_spotting_is_ignored():
    fire = Fire(firer=1, target=3, estimate_in=9)
    assert "has not spotted" in hunt().do(fire).warnings
    assert hunt().do(Spot(side="Blue", ship=3)).do(fire).warnings == ""
    battle = hunt(house=["ignore_spotting"])
    assert (battle.dice.asked, spotted(battle), battle.do(fire).warnings) == ([], [3], "")


def test_with_no_camera_spotting_and_depth_charges_take_tapes():
    battle = hunt()
    battle.floor = {}
    assert spotted(battle.do(Spot(side="Blue", ship=3, observer=1, taped_range_in=60), chores=89)) == [3]
    assert battle.do(DepthCharge(ship=1, taped_in={2: 4}), 51)[2].torpedoes == 0
    assert battle.do(Adjust(ship=2, dp=0)).heard("Blue") == ()

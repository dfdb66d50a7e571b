import pytest

from rules import EndGame, EndGo, MoveAction, OutOfTurnError, RefusalError
from rules.sampson.actions import Adjust, HelmOrder
from rules.sampson.steering import helm_for
from tests.support.battles import RULES, Battle, at, duel, piece

RADIUS_IN = 13.75


def cruiser(speed_in=10, *effects, **scenario):
    pieces = [piece(1, "cruiser", "Blue"), piece(2, "cruiser", "Blue")]
    battle = Battle(pieces, {1: at(0, 0), 2: at(50, 0, 90, stale=True)}, **scenario)
    return battle.do(Adjust(ship=1, speed_in=speed_in, add_effects=effects))


def hard(length_in, way=1):
    return length_in, way * length_in / RADIUS_IN


def judged(battle, *legs):
    return battle.steam(1, *legs).warnings + battle.do(EndGo()).warnings


@pytest.mark.parametrize(
    ("speed_in", "limits_in"),
    [(5, (3, 6)), (11, (9, 11)), (1, (0, 2)), (0, (-1, 1)), (-1, (-2, 0)), (-2.5, (-2.75, -0.5))],
)
def test_s3_sr2_sr34_speed_changes(speed_in, limits_in):
    battle = cruiser(speed_in)
    helm = helm_for(battle.state, battle[1])
    assert (helm.least_in, helm.most_in) == limits_in


def test_s3_sr3_illegal_moves_only_warn_and_hops_add_up():
    battle = cruiser(5).steam(1, 3).steam(1, 3)
    assert (battle.warnings, battle[1].speed_in) == ("", 6)
    assert "moved 8 in, but may move 6 in" in battle.steam(1, 2).warnings
    assert "had to move 8 in" in judged(cruiser(), 5)
    assert "astern" in judged(cruiser(), -3)


def test_s4_sr3_example_7_a_dragged_turn_is_inferred():
    battle = cruiser().do(MoveAction(tag=1, start=at(0, 0), end=at(3.48, 9.14, 41.67)))
    assert (battle.warnings, battle[1].speed_in) == ("", pytest.approx(10, abs=0.02))
    assert "tighter than its radius" in judged(cruiser(), (10, 1.0))


def test_a_piece_put_down_has_not_steamed():
    battle = cruiser().do(MoveAction(tag=1, end=at(30, 30)))
    assert (battle.results, battle[1].paths) == ((), ())


def test_s5_collisions_warn():
    battle = cruiser(areas=[{"kind": "shallows", "corners_in": [(-5, 15), (5, 15), (0, 16)]}])
    assert "touches the shallows" in battle.steam(1, 10).warnings
    battle = cruiser().do(MoveAction(tag=2, end=at(0, 17, 90)))
    assert battle.steam(1, 8).warnings == ""
    assert "touches Cruiser 2" in battle.steam(1, 2).warnings


@pytest.mark.parametrize(
    ("effects", "legal", "illegal", "warning"),
    [
        (["jammed_port 1"], [hard(10, -1)], [10], "hard to port"),
        (["jammed_port 1", "jammed_starboard 1"], [hard(10)], [hard(10, -1)], "hard to starboard"),
        (["no_starboard_turns", "jammed_starboard 1"], [10], [hard(10)], "cannot turn to starboard"),
        (["pulls_port 3"], [hard(3, -1), hard(7)], [10], "hard to port for 3 in"),
        (["pulls_starboard 3"], [hard(3), 7], [10], "hard to starboard for 3 in"),
        (["rudder_lost 3"], [hard(3), 7], [hard(6), 4], "no rudder"),
        (["late_orders 1"], [10], [hard(10)], "hold its course"),
        (["drifting"], [9.5], [11], "may move 9.5 in"),
    ],
)
def test_s12_s17_sr19_steering_damage(effects, legal, illegal, warning):
    assert judged(cruiser(10, *effects), *legal) == ""
    assert warning in judged(cruiser(10, *effects), *illegal)


def test_s12_a_jam_lasts_for_one_move():
    battle = cruiser().steam(1, 10).afflict(1, "jammed_port 1").next_turn()
    assert "hard to port" in battle.steam(1, 10).warnings
    assert battle.next_turn().steam(1, 10).warnings == ""


def test_sr19_late_orders_queue():
    battle = cruiser(10, "late_orders 1", "late_orders 1").do(HelmOrder(ship=1, speed_in=9, turn_rad=0.5))
    assert judged(battle, 10) + judged(battle.next_turn(), 10) == ""
    assert "had to turn 29° to starboard" in judged(battle.next_turn(), 9)


def test_sr19_a_late_order_asks_no_more_than_the_ship_can_do():
    battle = cruiser(10, "late_orders 1", "rudder_lost 3").do(HelmOrder(ship=1, speed_in=20, turn_rad=3))
    assert judged(battle.next_turn(), hard(3), 8) == ""


def test_s17_a_drifting_ship_stops_and_recovers():
    battle = cruiser(1, "drifting")
    assert [battle.next_turn()[1].speed_in for _ in range(2)] == [0.5, 0]
    assert helm_for(battle.state, battle[1]).most_in == 1


def test_s12_without_a_radio_a_ship_follows_its_leader():
    def division(*ships):
        return cruiser(10, "radio_lost", divisions=[{"name": "First", "ships": ships}])

    in_view = division(2, 1).do(MoveAction(tag=2, end=at(50, 0, 90)))
    assert "must follow Cruiser 2" in judged(in_view, 10)
    assert judged(division(2, 1), 10) == ""  # her leader's place is out of date
    assert judged(division(1, 2), 10) == ""


def test_s2_each_player_has_a_go_and_latecomers_wait():
    battle = duel(target={"player": "Admiral"}, order_of_play="move_then_fire", entry_turns={2: 2})
    players = [("Blue", ""), ("Red", "Admiral"), ("Red", "")]
    assert [(go.side, go.player, go.phase) for go in battle.view.goes] == [
        (*player, phase) for phase in ("move", "fire") for player in players
    ]
    assert battle.view.to_move == (1,)
    with pytest.raises(RefusalError, match="until turn 2"):
        battle.shell(50)
    assert battle.next_turn().shell(50)[2].dp == 248


def test_sr36_the_scenario_or_the_referee_ends_the_game():
    assert RULES.outcome(duel(last_turn=1).next_turn().state).winner is None
    battle = duel(fight_to_finish=True).do(Adjust(ship=1, dp=0))
    assert RULES.outcome(battle.state) is None
    assert RULES.outcome(battle.next_turn().state).winner == "Red"
    with pytest.raises(OutOfTurnError, match="over"):
        duel().do(EndGame(winner="Blue")).next_turn()

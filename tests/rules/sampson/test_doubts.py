"""What the rules ask the referee, rather than suppose."""

import pytest

from rules import EndGo, MoveAction, Ruling
from rules.errors import MeasurementNeededError
from rules.sampson.actions import DepthCharge, DivePlace, Fire, Launch, SealEstimate, SubmarineOrder
from rules.scenario import Offset
from tests.support.battles import Battle, at, duel, piece

BOAT, HUNTER, PERISCOPE = 1, 2, 3


def hunt():
    pieces = [
        piece(BOAT, "submarine", "Blue"),
        piece(HUNTER, "destroyer", "Red"),
        piece(PERISCOPE, "periscope", "Blue"),
    ]
    submerged = {BOAT: Offset(north_in=30, east_in=40)}
    return Battle(pieces, {HUNTER: at(0, 0)}, ["ignore_spotting"], marker_in=(0, 0), submerged=submerged)


def to_depth(battle, depth):
    return battle.do(SubmarineOrder(side="Blue", boat=BOAT, depth=depth)).view.submarines[0]


def answer(battle, word):
    return battle.do(Ruling(question=battle.view.questions[0].id, answer=word))


@pytest.mark.parametrize(("word", "place_in"), [("put it right", (40, 30)), ("move her there", (55, 30))])
def test_a_periscope_put_down_astray_moves_the_boat_only_if_the_referee_says_so(word, place_in):
    battle = hunt()
    assert to_depth(battle, "periscope").due_at_in == (40, 30)
    battle.do(MoveAction(tag=PERISCOPE, end=at(55, 30)))
    assert battle[BOAT].offset == Offset(north_in=30, east_in=40)
    assert "15 in from where she came up" in battle.view.questions[0].text
    answer(battle, word)
    assert battle.state.hidden_place(battle[BOAT]) == place_in


def test_a_boat_that_dives_unseen_has_no_place_until_it_is_taped():
    battle = hunt()
    to_depth(battle, "periscope")
    boat = to_depth(battle.next_turn(), "submerged")
    assert (boat.place_in, boat.guessed_dive) == (None, Offset(north_in=30, east_in=40))
    battle.do(DepthCharge(ship=HUNTER))
    assert [each.is_measured for each in battle.view.questions] == [False]
    assert battle.do(DivePlace(boat=BOAT, north_in=35, east_in=-2)).view.submarines[0].place_in == (-2, 35)


def test_nothing_is_ruled_on_a_place_that_is_out_of_date():
    battle = duel()
    battle.floor = battle.floor | {4: at(-50, 0, 90, stale=True)}
    for action in (Fire(firer=1, target=4, estimate_in=50), DepthCharge(ship=4)):
        with pytest.raises(MeasurementNeededError):
            battle.do(action)
    battle.do(Fire(firer=4, target=1, estimate_in=20, taped_range_in=40))
    assert (battle.verdict, battle.facts("salvo")[0].guns) == ("short", sum(battle[4].guns))
    assert battle.do(Launch(ship=4, bearing_rad=1.57)).view.torpedoes[0].tip_in is None


@pytest.mark.parametrize(
    ("word", "status"), [("sink her", "sunk"), ("stop her", "afloat"), ("ignore it", "afloat")]
)
def test_a_collision_waits_through_later_shots_until_it_is_answered(word, status):
    battle = duel()
    battle.floor = battle.floor | {3: at(0, 24, 90)}
    battle.steam(1, 14).do(Fire(firer=2, target=1, verdict="over"))
    assert [each.text for each in battle.view.questions] == ["Battleship 1 has run into Cruiser 3."]
    card = answer(battle, word).view.cards[0]
    assert (battle.view.questions, card.status) == ((), status)
    if status == "afloat":
        assert (battle.next_turn()[1].speed_in == 0) == (word == "stop her")


def test_a_stopped_ship_may_be_put_back_along_her_track_but_any_other_move_is_checked():
    battle = duel()
    battle.floor = battle.floor | {3: at(0, 24, 90)}
    answer(battle.steam(1, 14).next_turn(), "stop her")
    assert 1 not in battle.view.to_move
    assert (battle.steam(1, -2).warnings, battle.facts("track")) == ("", [])
    assert "was stopped for this turn" in battle.steam(1, 60).warnings
    assert battle.facts("track")[0].length_in == pytest.approx(60)


def test_the_view_says_what_ending_the_turn_would_lose():
    battle = duel().do(SealEstimate(side="Blue", firer=1, target=2, estimate_in=40))
    assert battle.view.unfinished == (
        "The sealed estimate of Battleship 1 for Battleship 2 has not been fired.",
        "This go has not been taken: Red to move and fire.",
    )
    assert battle.do(Fire(firer=1, target=2)).do(EndGo()).view.unfinished == ()

"""Where the game has the pieces, and getting them back there."""

from dataclasses import replace

import pytest

from game import Request, Settings, board, referee_page
from rules import Lift, MeasuredPose, MeasurementNeededError, MoveAction, NextTurn, TorpedoContact
from rules.sampson.actions import Fire
from tabletop import Pose
from tests.support.games import DART, DOWEL, EMBER, LION, POSES, TIGER, begun, shove, steam

KICKED = Pose(90, 7, 1)
SHOT = Fire(firer=LION, target=TIGER, estimate_in=78)


def errands(game):
    return {
        errand.tag: errand.place and (errand.place.x_in, errand.place.y_in)
        for errand in referee_page(game.record).put_back
    }


def tracks(game):
    facts = (fact for step in game.record.steps for result in step.results for fact in result.facts)
    return [(fact.ship, round(fact.length_in, 1)) for fact in facts if fact.fact == "track"]


def test_the_floor_is_known_at_any_entry_or_turn(game):
    first = steam(game, LION, 10)
    game.act(NextTurn())
    steam(game, LION, 9)
    moments = [{"entry": first - 1}, {"entry": first}, {"turn": 1}, {"turn": 2}, {}]
    assert [game.record.floor_at(**moment)[LION].y_in for moment in moments] == [0, 10, 0, 10, 10]
    assert game.record.floor_at(entry=0) == {}


def test_a_kicked_ship_is_shot_at_where_it_was_and_putting_it_back_is_no_move(game):
    game.withdraw(shove(game, TIGER, KICKED))
    assert errands(game) == {TIGER: (78, 0)}
    assert "hit" in game.act(SHOT).results[0].summary
    nearly = shove(game, TIGER, Pose(80, 1, 0))
    assert game.record.step(nearly).standing == "handled"
    assert errands(game) == {TIGER: (78, 0)}
    shove(game, TIGER, Pose(78.2, 0.1, 0.02))
    assert (errands(game), tracks(game)) == ({}, [])
    steam(game, TIGER, 10)
    assert tracks(game) == [(TIGER, 10)]


def test_a_kick_can_be_ruled_after_the_player_has_mended_it(game):
    kick = shove(game, TIGER, KICKED)
    shove(game, TIGER, POSES[TIGER])
    steam(game, TIGER, 10)
    game.withdraw(kick)
    assert (errands(game), tracks(game)) == ({}, [(TIGER, 10)])


def test_a_kick_can_be_unruled_or_the_ship_left_where_it_lies(game):
    game.withdraw(shove(game, TIGER, KICKED))
    game.leave()
    assert (errands(game), tracks(game), game.record.now.floor[TIGER].pose) == ({}, [], KICKED)
    game.undo()
    game.undo()
    assert (errands(game), len(tracks(game))) == ({}, 1)


def test_the_whole_floor_goes_back_to_the_start_of_a_turn(game):
    began = game.record.now
    steam(game, LION, 10)
    steam(game, EMBER, 12)
    game.observe(MoveAction(tag=DOWEL, end=MeasuredPose.at(Pose(30, 30, 0))))
    game.put_back(turn=1)
    assert errands(game) == {LION: (0, 0), EMBER: (60, 50), DOWEL: None}
    assert (game.record.now.state, game.record.now.floor) == (began.state, began.floor)
    game.observe(Lift(tag=DOWEL))
    assert DOWEL not in errands(game)


def test_a_game_that_was_packed_away_is_laid_out_again(game):
    steam(game, LION, 10)
    game.act(NextTurn())
    shove(game, TIGER, KICKED)
    for tag in (LION, DART):
        game.observe(Lift(tag=tag))
    game.put_back(Request(hidden=frozenset(POSES)))
    assert errands(game) == {LION: (0, 10), DART: (0, 50), TIGER: (78, 0), EMBER: (60, 50)}
    for tag, pose in (POSES | {LION: Pose(0, 10.1, 0), EMBER: KICKED}).items():
        game.observe(MoveAction(tag=tag, end=MeasuredPose.at(pose)))
    assert errands(game) == {EMBER: (60, 50)}


def test_finding_a_piece_where_it_lay_is_no_news(game):
    assert game.observe(MoveAction(tag=LION, end=MeasuredPose.at(Pose(0.05, 0, 0)))) is None
    assert game.observe(MoveAction(tag=77, end=MeasuredPose.at(KICKED))) is None
    game.change_settings(Settings(camera=False))
    assert steam(game, LION, 10) is None


def test_only_a_place_from_the_camera_goes_stale(game):
    game.place(LION, replace(POSES[LION], y_in=10))
    floor = referee_page(game.record, frozenset({LION, TIGER})).floor
    assert {place.tag for place in floor if place.stale} == {TIGER}
    assert tracks(game) == [(LION, 10)]


def test_a_move_made_on_the_chart_is_not_counted_again_when_the_camera_catches_up(game):
    game.place(LION, replace(POSES[LION], y_in=10))
    steam(game, LION, 10.1)
    assert tracks(game) == [(LION, 10)]


def test_a_taped_range_stands_in_for_a_missing_ship(game):
    game.place(TIGER, None)
    with pytest.raises(MeasurementNeededError):
        game.act(SHOT)
    assert "over" in game.act(SHOT.model_copy(update={"taped_range_in": 60})).results[0].summary


def test_a_game_that_only_measures_counts_turns_and_logs_tracks_and_hits(tmp_path):
    with begun(tmp_path / "measured.foretop", rules="measuring") as game:
        steam(game, LION, 10, turn_deg=20)
        game.act(TorpedoContact(torpedo=DOWEL, ship=LION))
        game.act(NextTurn())
        assert tracks(game) == [(LION, 10)]
        assert [news.text for news in board(game.record).news] == [
            "Turn 1.",
            "A torpedo hits Lion.",
            "Turn 2.",
        ]
        assert game.record.rules.aim(game.record.now.state, game.record.now.floor, DART, EMBER).range_in == 60


def test_named_pieces_go_back_to_before_their_kicks_whatever_has_happened_since(game):
    steam(game, TIGER, 5)
    places = {tag: game.record.now.floor[tag].pose for tag in (TIGER, EMBER, DART)}
    shove(game, TIGER, KICKED)
    game.observe(Lift(tag=EMBER))
    game.observe(MoveAction(tag=EMBER, end=MeasuredPose.at(Pose(20, 20, 2))))
    steam(game, LION, 5)
    for _ in range(2):
        game.put_back(tags=list(places))
        assert {tag: game.record.now.floor[tag].pose for tag in places} == places
        assert game.record.now.awaited == {TIGER, EMBER}

"""Undo, redo, corrections and dice."""

import contextlib
import random
from dataclasses import replace

import pytest

from game import Request, Settings, log_line, referee_page, side_page
from rules import DiceNeededError, EndGame, EndGo, NextTurn, NotYoursError, RefusalError, TorpedoContact
from rules.sampson.actions import Adjust, Fire, Launch, SealEstimate
from tests.support.games import BLUE, DART, EMBER, LION, POSES, TIGER, dice, dp, steam

HIT = Fire(firer=LION, target=TIGER, estimate_in=78)
MISS = Fire(firer=LION, target=TIGER, estimate_in=87)
REPLY = Fire(firer=TIGER, target=LION, estimate_in=78)
ONE_SHELL = {f"gun/{gun}": 1 for gun in range(2, 9)}


def test_undo_and_redo_restore_the_state_and_are_entries_too(game):
    before, shot = game.record.now, game.act(HIT)
    after, count = game.record.now, len(game.record.entries)
    assert dp(game, TIGER) < 250
    undone = game.undo()
    assert game.record.now == before
    assert [(change.entry, change.now) for change in undone.changes] == [(shot.entry, "undone")]
    assert ("Tiger", "DP", "250") in [(card.name, card.what, card.after) for card in undone.cards]
    game.redo()
    assert game.record.now == after
    assert len(game.record.entries) == count + 2
    with pytest.raises(RefusalError, match="nothing to redo"):
        game.redo()


def test_doing_the_same_again_gets_the_same_dice_whatever_came_between(game):
    first = game.act(HIT)
    thrown = dice(game, first.entry)
    game.undo()
    other = game.act(Fire(firer=DART, target=EMBER, estimate_in=60))
    again = game.act(HIT.model_copy(update={"estimate_in": 78.5}))
    assert dice(game, again.entry) == thrown
    assert dice(game, other.entry)["shell/1/score"] != thrown["shell/1/score"]


def test_a_second_salvo_that_stands_beside_the_first_has_its_own_dice(game):
    first, second = (game.act(HIT.model_copy(update={"force": True})).entry for _ in range(2))
    assert dice(game, first) != dice(game, second)


def test_a_torpedo_keeps_its_dice_whichever_action_brings_the_hit(game):
    game.act(Launch(ship=DART, bearing_rad=1.0))
    (torpedo,) = referee_page(game.record).view.torpedoes
    game.place(EMBER, replace(POSES[EMBER], x_in=15.1, y_in=65), steamed=False)
    ruled = dice(game, game.act(TorpedoContact(torpedo=torpedo.id, ship=EMBER)).entry)
    game.undo()
    game.act(NextTurn())
    swept = dice(game, game.answer(1, True, was=None).entry)
    assert ruled
    assert ruled.items() <= swept.items()


def test_a_mistyped_estimate_is_corrected_two_shots_later_keeping_the_dice(game):
    slip, reply = game.act(MISS).entry, game.act(REPLY).entry
    thrown, record = dice(game, reply), game.record
    preview = game.correct(slip, HIT, Request(preview=True))
    assert game.record is record
    done = game.correct(slip, HIT)
    assert done == preview.model_copy(update={"entry": done.entry})
    assert ["over" in done.changes[0].before[0], "hit" in done.changes[0].after[0]] == [True, True]
    assert dp(game, TIGER) < 250
    assert dice(game, reply).items() & thrown.items() >= {("gun/2", thrown["gun/2"])}
    line = log_line(game.record, slip)
    assert (line.first_action["estimate_in"], line.action["estimate_in"]) == (87, 78)
    assert line.amended_by == (done.entry,)
    assert "over" in line.first_results[0].summary


def test_what_a_correction_makes_impossible_is_set_aside_and_can_come_back(game):
    ruling, reply = game.act(Adjust(ship=TIGER, dp=200)).entry, game.act(REPLY).entry
    played = game.record.now
    changes = game.correct(ruling, Adjust(ship=TIGER, dp=0)).changes
    assert (changes[-1].entry, changes[-1].now) == (reply, "set_aside")
    assert dp(game, LION) == 250
    (aside,) = referee_page(game.record).set_aside
    assert ("Tiger fires at Lion" in aside.text, "Tiger" in aside.reason) == (True, True)
    game.undo()
    assert game.record.now == played
    assert referee_page(game.record).set_aside == ()


def test_a_withdrawn_entry_is_unsaid_and_can_be_restored(game):
    shot, _ = game.act(HIT).entry, game.act(EndGo())
    played = game.record.now
    game.withdraw(shot)
    assert dp(game, TIGER) == 250
    assert not any("fires" in news.text for news in side_page(game.record, "Red").news)
    with pytest.raises(RefusalError, match="already withdrawn"):
        game.withdraw(shot)
    game.correct(shot)
    assert game.record.now == played


def test_undo_passes_over_the_camera_and_the_players(game):
    shot = game.act(MISS).entry
    move = steam(game, DART, 12)
    sealed = game.act(SealEstimate(side="Blue", firer=DART, target=EMBER, estimate_in=50), BLUE).entry
    with pytest.raises(RefusalError, match=f"now {shot}, not {move}"):
        game.undo(entry=move)
    game.undo(entry=shot)
    assert [game.record.step(entry).standing for entry in (shot, move, sealed)] == [
        "undone",
        "stands",
        "stands",
    ]


def test_an_ended_game_takes_nothing_but_can_be_reopened(game):
    game.act(EndGame(winner="Blue"))
    assert steam(game, DART, 12) is None
    with pytest.raises(RefusalError, match="over"):
        game.act(HIT)
    game.undo()
    assert game.act(HIT).results


def test_real_dice_are_asked_for_throw_by_throw_and_nothing_changes_meanwhile(game):
    game.change_settings(Settings(real_dice=("Blue",)))
    record, typed, asked = game.record, {}, []
    for value in (1, 50):
        with pytest.raises(DiceNeededError) as need:
            game.act(HIT, Request(dice=typed))
        asked.append([roll.sides for roll in need.value.rolls])
        typed |= {roll.key: value for roll in need.value.rolls}
        assert game.record is record
    assert asked == [[6] * 7, [100]]
    shot = game.act(HIT, Request(dice=typed)).entry
    assert dp(game, TIGER) == 248
    game.undo()
    with pytest.raises(DiceNeededError) as need:
        game.act(HIT)
    assert [roll.was for roll in need.value.rolls] == [1] * 7
    assert dice(game, game.act(HIT, Request(roll_rest=True)).entry) == typed
    game.undo()
    game.act(HIT, Request(dice=typed | {"shell/1/score": 66}))
    assert dp(game, TIGER) == 250 - 66
    assert all(die.typed for die in game.record.entries[shot - 1].dice)
    assert game.act(REPLY).results, "Red's dice are still rolled for it"


def test_a_handful_of_dice_may_be_counted_instead_of_typed(game):
    game.change_settings(Settings(real_dice=("Blue",)))
    with pytest.raises(DiceNeededError) as need:
        game.act(HIT, Request(dice={"gun/2/hits": 4}))
    assert [roll.sides for roll in need.value.rolls] == [100] * 5
    with pytest.raises(RefusalError, match="8 dice cannot hit"):
        game.act(HIT, Request(dice={"gun/2/hits": 8}))
    shot = game.act(HIT, Request(dice={"gun/2/hits": 0, "shell/1/score": 66}))
    assert (shot.results[0].facts[0].shells, dp(game, TIGER)) == (1, 250 - 66)


def test_secret_dice_are_never_asked_for_and_the_rest_can_be_rolled(game):
    game.change_settings(Settings(real_dice=("Blue", "Red"), real_chores=True))
    assert "splash" in dice(game, game.act(MISS).entry)
    shot = game.act(REPLY, Request(dice={"gun/2": 6}, roll_rest=True)).entry
    assert [die.roll.key for die in game.record.step(shot).dice if die.typed] == ["gun/2"]


def test_a_die_can_be_corrected_and_the_correction_undone(game):
    shot = game.act(HIT, Request(dice=ONE_SHELL | {"shell/1/score": 50})).entry
    game.correct(shot, request=Request(dice={"shell/1/score": 66}))
    assert dp(game, TIGER) == 250 - 66
    game.undo()
    assert dp(game, TIGER) == 248


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda game: game.act(HIT, Request(dice={"gun/2": 7})), "from 1 to 6"),
        (lambda game: game.act(HIT, Request(dice={"gun/2": 0})), "from 1 to 6"),
        (lambda game: game.act(HIT, Request(dice={"gnu/2": 3})), "gnu/2"),
        (lambda game: game.act(Fire(firer=LION, target=77, estimate_in=1)), "77"),
        (lambda game: game.correct(5, Fire(firer=LION, target=TIGER, estimate_in=78)), "turn|begun"),
        (lambda game: game.correct(99, HIT), "no entry 99"),
        (lambda game: game.withdraw(0), "no entry 0"),
        (lambda game: game.place(77, POSES[LION]), "tag 77"),
        (lambda game: game.put_back(turn=9), "turn 9"),
        (lambda game: game.leave(), "waiting"),
        (lambda game: game.change_settings(Settings(real_dice=("Green",))), "Green"),
    ],
)
def test_a_refused_request_changes_nothing(game, attempt, words):
    record = game.record
    with pytest.raises(RefusalError, match=words):
        attempt(game)
    assert game.record is record


@pytest.mark.parametrize(
    "attempt",
    [
        lambda game: game.act(HIT, BLUE),
        lambda game: game.act(SealEstimate(side="Red", firer=TIGER, target=LION, estimate_in=5), BLUE),
        lambda game: game.act(SealEstimate(side="Blue", firer=TIGER, target=LION, estimate_in=5), BLUE),
        lambda game: game.undo(BLUE),
        lambda game: game.place(LION, None, BLUE),
    ],
)
def test_a_side_commands_only_its_own(game, attempt):
    with pytest.raises(NotYoursError):
        attempt(game)


@pytest.mark.parametrize("seed", range(6))
def test_any_muddle_of_amendments_replays_the_same_and_undoes_to_the_start(game, seed):
    """The fixture checks the replay, which goes over the log once where the game went over it piecemeal."""
    chance, start = random.Random(seed), game.record.now
    shots = [shot.model_copy(update={"force": True}) for shot in (HIT, MISS, REPLY)]

    def earlier():
        return chance.randint(6, max(len(game.draft.entries), 6))

    def typed():
        return Request(dice=chance.choice([{}, {"shell/1/score": chance.randint(1, 100)}]))

    attempts = [
        *[lambda: game.act(chance.choice(shots), typed())] * 2,
        lambda: game.act(NextTurn()),
        lambda: game.correct(earlier(), chance.choice([None, *shots]), typed()),
        lambda: game.withdraw(earlier()),
        game.undo,
        game.redo,
    ]
    with game.together():
        for _ in range(60):
            with contextlib.suppress(RefusalError):
                chance.choice(attempts)()
        assert len(game.draft.entries) > 30
        while game.draft.entry(game.draft.tally.undo - 1).tally.undo:
            game.undo()
    assert game.record.now == start

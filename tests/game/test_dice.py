"""Everybody keeps their dice: no amendment changes a die that an unrelated entry threw."""

import contextlib
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial

import pytest

from game import Game, Request, referee_page
from rules import RULE_SETS, NextTurn, RefusalError, TorpedoContact, rule_set
from rules.sampson.actions import DepthCharge, Launch
from tests.support.evenings import evening_of
from tests.support.games import DART, EMBER, POSES, TIGER, assert_replays, begun, clock, dice, dp


@pytest.mark.parametrize("seed", range(10))
def test_a_torpedos_hit_is_the_same_when_an_earlier_launch_is_withdrawn_or_comes_back(tmp_path, seed):
    with begun(tmp_path / "game.foretop", seed=str(seed)) as game:
        game.place(TIGER, replace(POSES[TIGER], x_in=20, y_in=55), steamed=False)
        first = game.act(Launch(ship=DART, bearing_rad=0.0)).entry
        game.act(Launch(ship=DART, bearing_rad=1.57))
        game.act(NextTurn())
        hit = game.answer(1, True, was=None).entry
        thrown, left = dice(game, hit), dp(game, TIGER)
        assert any(key.startswith("torpedo/") for key in thrown)
        game.withdraw(first)
        assert (dice(game, hit), dp(game, TIGER)) == (thrown, left)
        game.correct(first)
        assert (dice(game, hit), dp(game, TIGER)) == (thrown, left)


def test_a_ruling_stays_with_its_torpedo_whatever_becomes_of_other_launches(game):
    first = game.act(Launch(ship=DART, bearing_rad=0.0)).entry
    game.withdraw(first)
    game.act(Launch(ship=DART, bearing_rad=1.0))
    (torpedo,) = referee_page(game.record).view.torpedoes
    hit = game.act(TorpedoContact(torpedo=torpedo.id, ship=EMBER)).entry
    step = game.record.step(hit)
    game.correct(first)
    assert game.record.step(hit) == step
    assert [
        each.heading_rad for each in referee_page(game.record).view.torpedoes if each.task != "remove"
    ] == [0]


def test_a_question_stays_with_its_depth_charges(game):
    first, _ = (game.act(DepthCharge(ship=DART, taped_in={}, force=True)).entry for _ in range(2))
    game.place(DART, None)
    game.act(DepthCharge(ship=DART, taped_in={}, force=True))
    asked = referee_page(game.record).view.questions
    game.withdraw(first)
    assert referee_page(game.record).view.questions == asked != ()


def test_jutlands_torpedoes_keep_their_dice(tmp_path):
    rules = rule_set("jutland")
    sample = rules.sample()
    blue = [piece for piece in sample.setup.pieces if piece.side == sample.setup.pieces[0].side]
    foe = next(piece for piece in sample.setup.pieces if piece not in blue)
    for seed in range(6):
        with Game.create(tmp_path / f"{seed}.foretop", sample.setup, seed=str(seed), clock=clock()) as game:
            for y_in, piece in enumerate((*blue[:2], foe)):
                game.place(piece.tag, replace(POSES[TIGER], y_in=3 * y_in))
            game.act(NextTurn())
            launch = {"type": "launch_torpedoes", "side": blue[0].side, "target": foe.tag, "force": True}
            first, _ = (game.act(rules.parse_action(launch | {"firer": each.tag})).entry for each in blue[:2])
            game.act(NextTurn())
            run = game.act(NextTurn()).entry
            before = dice(game, run)
            game.withdraw(first)
            assert dice(game, run).items() < before.items()
            assert dice(game, run)


def by_purpose(step):
    """Names dice by what a player would say they are for, and not by the keys that are under test."""
    thrown = defaultdict(Counter)
    for die in step.dice:
        thrown[die.roll.label, die.roll.sides][die.value] += 1
    return thrown


def assert_dice_kept(before, after, amended):
    compared = 0
    for number, (old, new) in enumerate(zip(before, after, strict=False), 1):
        if number not in amended and old.dice and old != new:
            was, now = by_purpose(old), by_purpose(new)
            for purpose in was.keys() & now.keys():
                compared += 1
                assert was[purpose] <= now[purpose] or now[purpose] <= was[purpose], (number, purpose)
    return compared


@pytest.mark.parametrize("name", RULE_SETS)
def test_no_amendment_changes_a_die_that_another_entry_threw(name, tmp_path):
    compared = 0
    for number in range(2):
        with evening_of(name, number, tmp_path / f"{number}.foretop") as evening:
            game, chance, rolled = evening.game, evening.chance, Request(roll_rest=True)
            evening.play_until(150, amending=0)
            played, steps = game.record.now, list(game.record.steps)
            # One of each type of action is withdrawn, besides whatever the referee thinks of.
            actions = [(step.kind, number) for number, step in enumerate(steps, 1) if step.action]
            targets = dict(chance.sample(actions, len(actions))).values()
            attempts = [partial(game.withdraw, each, rolled) for each in targets]
            with game.together():
                for attempt in [*attempts, *[partial(evening.amend, 100)] * 6]:
                    before, count = list(game.draft.steps), game.draft.count
                    with contextlib.suppress(RefusalError):
                        attempt()
                    amended = {each for entry in game.draft.entries[count:] for each in entry.concerns}
                    amended |= {each for earlier in amended for each in game.draft.entry(earlier).concerns}
                    compared += assert_dice_kept(before, game.draft.steps, amended)
                    if attempt in attempts and game.draft.count > count:
                        game.undo()
                        assert (game.draft.now, list(game.draft.steps[: len(steps)])) == (played, steps)
            assert_replays(game.record)
    assert compared

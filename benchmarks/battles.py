"""A Sampson battle of 18 ships that goes on for as long as a benchmark wants.

Ships are given DP enough to fight on, and are raised again if they sink all the same.
"""

import itertools
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from game import Game
from rules import Action, Lift, MoveAction, rule_set
from rules.sampson.actions import Adjust

_DP = 9999


def endless_battle(path: Path, last_turn: int) -> Game:
    sample = rule_set("sampson").sample()
    pieces = tuple(
        replace(piece, card={"dp": str(_DP)}) if piece.is_ship else piece for piece in sample.setup.pieces
    )
    scenario = sample.setup.scenario.model_copy(update={"last_turn": last_turn, "fight_to_finish": False})
    setup = sample.setup.model_copy(update={"pieces": pieces, "scenario": scenario})
    game = Game.create(path, setup, seed="benchmark", clock=itertools.count(0.0).__next__)
    with game.together():
        for tag, fix in sample.floor.items():
            game.observe(MoveAction(tag=tag, end=fix))
    return game


def played(game: Game, chance: random.Random) -> Iterator[tuple[Action, int | None]]:
    """Has the computer play, and yields each action that is not a move, with its entry."""
    rules = game.record.rules
    while actions := rules.captain(game.draft.now.state, game.draft.now.floor, chance):
        for action in actions:
            if isinstance(action, MoveAction | Lift):
                game.observe(action)
            else:
                yield action, game.act(action).entry
        for tag, presence in game.draft.now.presences.items():
            if presence.status == "sunk" and not game.draft.outcome:
                game.act(Adjust(ship=tag, dp=_DP))

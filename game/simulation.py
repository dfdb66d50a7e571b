"""Has computer captains play a whole game through the real rules and the real store."""

import itertools
import random
from pathlib import Path

from game.game import Game
from game.record import Record
from rules import Lift, MoveAction, Sample, rule_set

_ENTRY_S = 5.0
"""The time that each entry is taken to need."""


def simulate(
    rules_name: str, seed: int, path: Path, *, started_s: float = 0.0, sample: Sample | None = None
) -> Record:
    """Plays a battle, by default the rule set's sample, into a new file. The same seed gives the same game.

    Raises `InputError` for unknown rules, or a file that exists or cannot be written.
    """
    rules = rule_set(rules_name)
    sample, chance, times = (
        sample or rules.sample(),
        random.Random(seed),
        itertools.count(started_s, _ENTRY_S),
    )
    with Game.create(path, sample.setup, seed=f"simulation {seed}", clock=times.__next__) as game:
        with game.together():
            for tag, fix in sample.floor.items():
                game.observe(MoveAction(tag=tag, end=fix))
            while actions := rules.captain(game.draft.now.state, game.draft.now.floor, chance):
                for action in actions:
                    if isinstance(action, MoveAction | Lift):
                        game.observe(action)
                    else:
                        game.act(action)
        return game.record

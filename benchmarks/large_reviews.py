"""How a review's cost grows with the size of the fleets, from 18 ships to 180.

Two lines of Sampson ships steam side by side for 10 turns. Each moves and fires in every turn, and every
third launches a torpedo. Times are CPU seconds, the least of 15.
"""

import itertools
import math
import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import click

from foretop.commands.tables import print_table
from game import Game
from game.review import review_of
from game.simulation import suggested_ruling
from rules import MeasuredPose, MoveAction, NextTurn, Scenario, Setup, rule_set
from rules.sampson.actions import Fire, Launch

_TURNS, _APART_IN, _MOVE_IN = 10, 60.0, 4.0


def play(path: Path, count: int) -> None:
    destroyer = next(each for each in rule_set("sampson").sample().setup.pieces if each.type == "destroyer")
    ships = [
        replace(destroyer, tag=tag, name=f"Ship {tag}", side=("Blue", "Red")[tag % 2], card={"dp": "9999"})
        for tag in range(count)
    ]
    setup = Setup(rules="sampson", pieces=tuple(ships), scenario=Scenario(fight_to_finish=False))
    chance = random.Random(1)

    def place(tag: int, turn: int) -> MeasuredPose:
        return MeasuredPose(x_in=tag % 2 * _APART_IN, y_in=tag // 2 * 30 + turn * _MOVE_IN, heading_rad=0)

    with (
        Game.create(path, setup, seed="benchmark", clock=itertools.count(0.0).__next__) as game,
        game.together(),
    ):
        for ship in ships:
            game.observe(MoveAction(tag=ship.tag, end=place(ship.tag, 0)))
        for turn in range(1, _TURNS + 1):
            game.act(NextTurn())
            for tag in range(count):
                game.observe(MoveAction(tag=tag, start=place(tag, turn - 1), end=place(tag, turn)))
                if all(game.draft.now.presences[each].status == "afloat" for each in (tag, tag ^ 1)):
                    game.act(
                        Fire(firer=tag, target=tag ^ 1, estimate_in=chance.gauss(_APART_IN, 3), force=True)
                    )
                    if tag % 3 == 0 and turn == 2:
                        game.act(Launch(ship=tag, bearing_rad=math.pi / 2 * (-1) ** tag, force=True))
                while ruling := suggested_ruling(game.draft):
                    game.act(ruling)


def row(path: Path) -> list[float]:
    times_s = []
    for _ in range(15):
        began_s = time.process_time()
        with Game.open(path, clock=time.time, writable=False) as game:
            review_of(game.record).model_dump_json()
            times_s.append(time.process_time() - began_s)
            entries = game.record.count
    return [entries, min(times_s), 1000 * min(times_s) / entries]


@click.command(help=__doc__)
@click.option(
    "--keep", type=click.Path(path_type=Path), help="A folder in which to keep the games for next time."
)
def main(keep: Path | None) -> None:
    rows = {}
    with tempfile.TemporaryDirectory(prefix="foretop-") as scratch:
        for count in (18, 180):
            path = (keep or Path(scratch)) / f"{count}-ships.foretop"
            if not path.exists():
                play(path, count)
            rows[f"{count} ships"] = row(path)
    rows["Ratio"] = [large / small for small, large in zip(*rows.values(), strict=True)]
    headings = ("Game", "Entries", "File to review, s", "For each entry, ms")
    print_table(
        "Large reviews",
        headings,
        [[name, *(f"{value:.4g}" for value in each)] for name, each in rows.items()],
    )


if __name__ == "__main__":
    main()

"""A small Sampson battle, with ships at ranges that are easy to reckon."""

import itertools
import math

from game import Author, Game, Request
from game.amendments import Terms, terms_in
from game.dice import DiceSource
from game.resolving import resolve
from rules import MeasuredPose, MoveAction, NextTurn, Scenario, Setup
from rules.scenario import Offset
from tabletop import Piece, Pose
from tabletop.fleet.piece_types import PIECE_TYPES
from tabletop.geometry.motion import Leg, Path

LION, DART, OTTER, TIGER, EMBER, MORAY, DOWEL = 1, 2, 3, 4, 5, 6, 100


def _piece(name, kind, tag, side):
    size = PIECE_TYPES[kind]
    mast_in = 1.0 if kind == "torpedo" else size.length_in / 2
    return Piece(
        name, kind, tag, 2.0, 1.0, size.length_in, size.beam_in, mast_in, size.turning_radius_in, side
    )


PIECES = (
    _piece("Lion", "battleship", LION, "Blue"),
    _piece("Dart", "destroyer", DART, "Blue"),
    _piece("Otter", "submarine", OTTER, "Blue"),
    _piece("Tiger", "battleship", TIGER, "Red"),
    _piece("Ember", "destroyer", EMBER, "Red"),
    _piece("Moray", "submarine", MORAY, "Red"),
    _piece("Dowel", "torpedo", DOWEL, ""),
)
POSES = {LION: Pose(0, 0, 0), DART: Pose(0, 50, 0), TIGER: Pose(78, 0, 0), EMBER: Pose(60, 50, 0)}
BLUE, RED = (Request(by=Author(role="side", side=side)) for side in ("Blue", "Red"))


def scenario(moray=(200, 200), **more):
    submerged = {OTTER: Offset(north_in=-100), MORAY: Offset(east_in=moray[0], north_in=moray[1])}
    terms = {"marker_in": (0, 0), "house_rules": {"ignore_spotting": True}, "fight_to_finish": False} | more
    return Scenario(name="The strait", submerged=submerged, **terms)


def clock():
    return itertools.count(1000.0).__next__


def begun(path, *, rules="sampson", seed="seed", settings=None):
    """A game in its first turn, whose ships the camera has seen."""
    setup = Setup(rules=rules, pieces=PIECES, scenario=scenario())
    game = Game.create(path, setup, seed=seed, clock=clock(), settings=settings)
    with game.together():
        for tag, pose in POSES.items():
            game.observe(MoveAction(tag=tag, end=MeasuredPose.at(pose)))
        game.act(NextTurn())
    return game


def steam(game, tag, ahead_in, turn_deg=0.0):
    """The camera sees a piece go on from where it lies. Gives the entry."""
    start = game.record.now.lying[tag].pose
    return game.observe(MoveAction.along(tag, Path(start, (Leg(ahead_in, math.radians(turn_deg)),))))


def shove(game, tag, pose):
    """The camera sees a piece go somewhere by no legal path. Gives the entry."""
    move = MoveAction.along(tag, Path.direct(game.record.now.lying[tag].pose, pose))
    return game.observe(move.model_copy(update={"legal": False}))


def dp(game, tag):
    record = game.record
    (card,) = (card for card in record.rules.referee_view(record.now.state, {}).cards if card.tag == tag)
    return next(stat.value for stat in card.stats if stat.key == "dp")


def dice(game, entry):
    return {die.roll.key: die.value for die in game.record.step(entry).dice}


def assert_replays(record):
    """Checks the saved steps and positions against one pass over the log, on the terms that it ends with."""
    terms, position = terms_in(record.entries), record.position(0)
    dice = DiceSource(record.header.seed, thrown=record.dice_thrown)
    for number, (entry, step) in enumerate(zip(record.entries, record.steps, strict=True), 1):
        again, position, _ = resolve(
            lambda: record.rules, position, number, entry, terms.get(number, Terms()), step, dice
        )
        assert again == step, number
        assert number % 7 or record.position(number) == position, number
    assert record.now == position


def act_with_picture(game, action, jpeg):
    with game.together():
        receipt = game.act(action)
        game.attach_picture(receipt.entry, jpeg)
    return receipt

"""Small Sampson battles with loaded dice."""

import math
from dataclasses import replace

from rules import DiceNeededError, MeasuredPose, MoveAction, NextTurn, Ruling, Scenario, Setup, rule_set
from rules.actions import floor_after
from rules.results import heard_by
from rules.sampson.actions import Adjust, Fire
from tabletop import Piece
from tabletop.fleet.piece_types import PIECE_TYPES
from tabletop.geometry.motion import Leg, Path

RULES = rule_set("sampson")


def piece(tag, kind, side="", **card):
    size = PIECE_TYPES.get(kind, PIECE_TYPES["merchantman"])
    made = Piece(f"{kind.title()} {tag}", kind, tag, 1, 1, size.length_in, size.beam_in, side=side)
    return replace(
        made,
        tag_from_bow_in=size.length_in / 2,
        turning_radius_in=size.turning_radius_in,
        card={key: str(value) for key, value in card.items()},
    )


def at(x_in, y_in, heading_deg=0, **more):
    return MeasuredPose(x_in=x_in, y_in=y_in, heading_rad=math.radians(heading_deg), **more)


class Loaded:
    """Gives the values in order. Spotting fails and splashes are central, unless `chores` says otherwise."""

    def __init__(self, values=(), chores=None, action_id="1"):
        self.values, self.chores, self.asked, self.action_id = list(values), chores, [], action_id

    def roll(self, rolls):
        self.asked += rolls
        if rolls[0].key.startswith(("spot/", "splash")):
            return [self.chores or (50 if roll.key == "splash" else 100) for roll in rolls]
        if len(rolls) > len(self.values):
            raise DiceNeededError(rolls)
        return [self.values.pop(0) for _ in rolls]


class Battle:
    """A game in its first turn."""

    def __init__(self, pieces, floor, house=(), **scenario):
        rules = house if isinstance(house, dict) else dict.fromkeys(house, True)
        scenario = Scenario(**{"fight_to_finish": False, "house_rules": rules, **scenario})
        self.state, self.floor = RULES.start(Setup(pieces=pieces, scenario=scenario)), floor
        self.actions = 0
        self.next_turn()

    def do(self, action, *values, chores=None):
        self.actions += 1
        self.dice = Loaded(values, chores, str(self.actions))
        self.state, self.results = RULES.apply(self.state, action, self.floor, self.dice)
        assert not self.dice.values, "some dice were not rolled"
        self.floor = floor_after(self.floor, action)
        return self

    def accept(self, *values):
        """Accepts the oldest alert. Until then nothing may have been rolled or announced for it."""
        assert not any("torpedo hits" in line for line in self.heard())
        assert not self.facts("damage")
        alert = next(each for each in self.view.questions if each.is_alert)
        return self.do(Ruling(question=alert.id, answer="hit"), *values)

    def next_turn(self, *values, times=1, chores=None):
        for _ in range(times):
            self.do(NextTurn(), *values, chores=chores)
        return self

    def steam(self, tag, *legs, dice=()):
        """Each leg is a distance, or a distance and a turn in radians."""
        legs = tuple(Leg(*leg) if isinstance(leg, tuple) else Leg(leg) for leg in legs)
        return self.do(MoveAction.along(tag, Path(self.floor[tag].pose, legs)), *dice)

    def shell(self, *values, firer=1, target=2):
        return self.do(Fire(firer=firer, target=target, verdict="hit", guns=1), *values)

    def afflict(self, tag, *effects, dice=()):
        return self.do(Adjust(ship=tag, add_effects=effects), *dice)

    def __getitem__(self, tag):
        return self.state.ships[tag]

    def facts(self, kind):
        return [fact for result in self.results for fact in result.facts if fact.fact == kind]

    def heard(self, side=None):
        return heard_by(self.results, side)

    @property
    def warnings(self):
        return " ".join(warning for result in self.results for warning in result.warnings)

    @property
    def verdict(self):
        return self.facts("salvo")[0].verdict

    @property
    def view(self):
        return RULES.referee_view(self.state, self.floor)


def duel(firer=None, target=None, heading_deg=0, **scenario):
    """Battleships 1 and 2, 100 inches apart with a net modifier of 0, and two more enemies."""
    pieces = [
        piece(1, "battleship", "Blue", **(firer or {})),
        piece(2, "battleship", "Red", **(target or {})),
        piece(3, "cruiser", "Red"),
        piece(4, "destroyer", "Red"),
    ]
    floor = {1: at(0, 0), 2: at(100, 0, heading_deg), 3: at(60, 0), 4: at(-50, 0)}
    return Battle(pieces, floor, **scenario)

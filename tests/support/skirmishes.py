"""Small battles with loaded dice, under the rule sets that are played in phases."""

import itertools
import math

from rules import DiceNeededError, EndGo, MoveAction, NextTurn, Scenario, Setup, rule_set
from rules.actions import floor_after
from rules.results import heard_by
from rules.scenario import Area
from tabletop import Piece
from tests.support.battles import at

SIDES = ("Blue", "Red")


def ship(tag, kind, x_in=None, y_in=0, heading_deg=0, *, side=None, length_in=4, **card):
    """With her place. Odd tags are Blue's."""
    cells = {key.rstrip("_"): str(value) for key, value in card.items()}
    piece = Piece(
        f"Ship {tag}", kind, tag, 1, 1, length_in, 1, length_in / 2, 0, side or SIDES[1 - tag % 2], cells
    )
    return piece, None if x_in is None else at(x_in, y_in, heading_deg)


def box(kind, west, south, east, north):
    return Area(kind=kind, corners_in=((west, south), (east, south), (east, north), (west, north)))


class Loaded:
    """Gives the values in order. Ties are broken in the order that ships are listed."""

    ids = itertools.count()

    def __init__(self, values):
        self.values, self.asked, self.action_id = list(values), [], str(next(self.ids))

    def roll(self, rolls):
        if rolls[0].key.startswith("tie/"):
            return [6 - int(rolls[0].key.split("/")[1]) % 6]
        if len(rolls) > len(self.values):
            raise DiceNeededError(rolls)
        self.asked += rolls
        assert len({roll.key for roll in self.asked}) == len(self.asked), "two dice share a key"
        return [self.values.pop(0) for _ in rolls]


class Skirmish:
    """A game in its first turn. Options are given by name."""

    def __init__(self, rules, *ships, dice=(), scenario=None, begun=True, **options):
        terms = {"sides": SIDES, "fight_to_finish": False, "house_rules": options, **(scenario or {})}
        self.rules = rule_set(rules)
        self.state = self.rules.start(
            Setup(rules=rules, pieces=[piece for piece, _ in ships], scenario=Scenario(**terms))
        )
        self.floor = {piece.tag: fix for piece, fix in ships if fix}
        if begun:
            self.next_turn(*dice)

    def apply(self, action, *values):
        dice = Loaded(values)
        self.state, self.results = self.rules.apply(self.state, action, self.floor, dice)
        assert not dice.values, "some dice were not rolled"
        self.floor, self.rolls = floor_after(self.floor, action), dice.asked
        return self

    def do(self, kind, *values, **fields):
        """The side is that of the ship, where the action takes one."""
        model = next(each for each in self.rules.actions if each.model_fields["type"].default == kind)
        if "side" in model.model_fields and "side" not in fields:
            fields["side"] = self[fields.get("ship", fields.get("firer"))].side
        return self.apply(self.rules.parse_action({"type": kind, **fields}), *values)

    def shoot(self, kind, *values, firer=1, target=2, **fields):
        return self.do(kind, *values, firer=firer, target=target, **fields)

    def set(self, tag, **figures):
        return self.do("set_card", ship=tag, figures=figures)

    def end_go(self, *values):
        return self.apply(EndGo(), *values)

    def go_to(self, phase):
        while self.state.phase != phase:
            self.end_go()
        return self

    def next_turn(self, *values):
        return self.apply(NextTurn(), *values)

    def put(self, tag, x_in, y_in=0, heading_deg=0, **more):
        self.floor = {**self.floor, tag: at(x_in, y_in, heading_deg, **more)}
        return self

    def move(self, tag, x_in, y_in, heading_deg=None):
        start = self.floor[tag]
        end = at(x_in, y_in, math.degrees(start.heading_rad) if heading_deg is None else heading_deg)
        return self.apply(MoveAction(tag=tag, start=start, end=end))

    def offers(self, firer=1, target=2):
        return self.rules.aim(self.state, self.floor, firer, target).orders

    def offer(self, title, firer=1, target=2):
        """What it would come to, or else why it is forbidden. None if it is not on offer."""
        return next(
            (each.obstacle or each.note for each in self.offers(firer, target) if each.title == title), None
        )

    def __getitem__(self, tag):
        return self.state.ships[tag]

    def heard(self, side=None):
        return " ".join(heard_by(self.results, side))

    def chart(self, side=None):
        return self.rules.players_chart(self.state, self.floor, side)

    def card(self, tag):
        return next(card for card in self.view.cards if card.tag == tag)

    @property
    def warnings(self):
        return " ".join(warning for result in self.results for warning in result.warnings)

    @property
    def working(self):
        return " ".join(step.text for result in self.results for step in result.steps)

    @property
    def view(self):
        return self.rules.referee_view(self.state, self.floor)

    @property
    def due(self):
        return [order.title for order in self.view.orders if order.due]

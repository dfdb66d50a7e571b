"""At random moments of seeded games, every order that the rules would accept is on offer to somebody."""

import itertools
import random

import pytest

from rules import RULE_SETS, RefusalError, rule_set
from rules.actions import floor_after
from rules.toolkit import PhasedRules
from rules.toolkit.captains import obey

# The camera sends these, or the desk has a button for them in every game.
EVERY_GAMES = {"move", "lift", "report_call", "torpedo_contact", "ruling", "change_fleet"}
EVERY_GAMES |= {"end_go", "next_turn", "end_game"}
NUMBERS = {"dice": 1, "men": 1, "gunport": 1, "point": 3, "from_deck": 1}


class Thrown:
    def __init__(self, chance):
        self.chance, self.action_id = chance, str(chance.random())

    def roll(self, rolls):
        return [self.chance.randint(1, roll.sides) for roll in rolls]


def moments(rules, seed):
    """Yields some states of a game with random house rules, in which players now and then do as they like."""
    chance, sample = random.Random(seed), rules.sample()
    options = {rule.name: True for rule in rules.house_rules if chance.random() < 0.5}
    terms = {"house_rules": options | sample.setup.scenario.house_rules, "last_turn": 6}
    scenario = sample.setup.scenario.model_copy(update=terms)
    state, floor = rules.start(sample.setup.model_copy(update={"scenario": scenario})), sample.floor
    while actions := rules.captain(state, floor, chance):
        if state.turn and chance.random() < 0.25:
            yield state, floor, chance
        chart = rules.players_chart(state, floor, chance.choice(state.book.sides))
        if chart and chart.orders and chance.random() < 0.15:
            actions = [obey(rules, chance.choice(chart.orders))]
        for action in actions:
            state, _ = rules.apply(state, action, floor, Thrown(chance))
            floor = floor_after(floor, action)


def accepts(rules, state, floor, chance, action):
    try:
        rules.apply(state, rules.parse_action(action), floor, Thrown(chance))
    except RefusalError:
        return False
    return True


def candidates(rules, ship, target):
    """Yields every kind of action for one ship and target, with each value of its choices."""
    for model in rules.actions:
        kind, fields = model.model_fields["type"].default, model.model_fields
        known = {"side": ship.side, "ship": ship.tag, "firer": ship.tag, "target": target, **NUMBERS}
        action = {"type": kind} | {key: value for key, value in known.items() if key in fields}
        choices = {key: values for key, values in rules.choices[kind].items() if fields[key].is_required()}
        choices |= {
            key: [True, False]
            for key, each in fields.items()
            if each.annotation is bool and each.is_required()
        }
        choices |= {key: values for key, values in rules.choices[kind].items() if key in ("battery", "dice")}
        for values in itertools.product(*choices.values()) if kind not in EVERY_GAMES else ():
            yield action | dict(zip(choices, values, strict=True))


def offered(rules, state, floor, firer, target):
    """Yields each action that a page could send, with the choices for each of its blanks."""
    view = rules.referee_view(state, floor)
    for order in (*view.orders, *rules.aim(state, floor, firer, target).orders):
        if not order.obstacle:
            yield order.action, {blank.key: [each.value for each in blank.options] for blank in order.blanks}
    boxes = (box for card in view.cards for row in card.boxes for box in row.boxes)
    yield from ((box.action, {}) for box in boxes if box.action)


def is_among(action, offers):
    return any(
        all(
            (not blanks[key] or value in blanks[key]) if key in blanks else fixed.get(key) == value
            for key, value in action.items()
        )
        for fixed, blanks in offers
    )


@pytest.mark.parametrize("name", [name for name in RULE_SETS if not rule_set(name).pages])
@pytest.mark.parametrize("seed", range(3))
def test_rules_that_describe_their_orders_offer_all_that_they_accept(name, seed):
    rules, tried, missing = rule_set(name), set(), {}
    assert isinstance(rules, PhasedRules)
    for state, floor, chance in moments(rules, seed):
        ship = chance.choice(state.afloat())
        if targets := rules.targets(state, ship):
            target = chance.choice(targets)
            offers = list(offered(rules, state, floor, ship.tag, target))
            for action in candidates(rules, ship, target):
                if accepts(rules, state, floor, chance, action):
                    tried.add(action["type"])
                    if not is_among(action, offers):
                        missing[action["type"]] = action, state.turn, state.phase
    assert missing == {}
    assert len(tried) >= 2


@pytest.mark.parametrize("seed", range(2))
def test_sampsons_pages_are_told_that_a_ship_may_fire_whenever_she_may(seed):
    rules, outcomes = rule_set("sampson"), set()
    for state, floor, chance in moments(rules, seed):
        ship = chance.choice(state.afloat())
        for foe in state.foes(ship):
            aim = rules.aim(state, floor, ship.tag, foe.tag)
            for battery, is_offered in (
                ("main", aim.turrets and not aim.obstacle),
                ("secondary", aim.secondary),
            ):
                shot = {
                    "type": "fire",
                    "firer": ship.tag,
                    "target": foe.tag,
                    "battery": battery,
                    "estimate_in": 20,
                }
                is_accepted = accepts(rules, state, floor, chance, shot)
                outcomes.add(is_accepted)
                assert is_offered or not is_accepted, (shot, aim)
    assert outcomes == {True, False}

import random
from collections import Counter

import pytest

from rules import RefusalError, rule_set
from rules.actions import floor_after
from tabletop import InputError
from tests.support.battles import RULES


class Seeded:
    """The same value for the same entry and key, as a store would give."""

    def __init__(self, entry):
        self.entry, self.keys, self.action_id = entry, [], str(entry)

    def roll(self, rolls):
        self.keys += [roll.key for roll in rolls]
        return [random.Random(f"{self.entry}/{roll.key}").randint(1, roll.sides) for roll in rolls]


@pytest.mark.parametrize("varied", [False, True])
def test_captains_play_legally_to_an_end_that_replays_from_json(varied):
    sample, chance = RULES.sample(), random.Random(1)
    setup, floor, log, facts = sample.setup, sample.floor, [], Counter()
    if varied:
        changes = {
            "order_of_play": "move_then_fire",
            "house_rules": {r.name: True for r in RULES.house_rules},
        }
        setup, floor = setup.model_copy(update={"scenario": setup.scenario.model_copy(update=changes)}), {}
    state = RULES.start(setup)
    while actions := RULES.captain(state, floor, chance):
        for action in actions:
            dice = Seeded(len(log))
            state, results = RULES.apply(state, action, floor, dice)
            log.append((action.model_dump(mode="json"), floor, results))
            floor = floor_after(floor, action)
            facts.update(fact.fact for result in results for fact in result.facts)
            warnings = [text for result in results for text in result.warnings]
            assert all("(S5)" in text or "no radio" in text for text in warnings), warnings
            assert len(set(dice.keys)) == len(dice.keys)
        assert len(log) < 5000
    assert RULES.outcome(state)
    assert {"salvo", "track", "torpedo_run", "sinking"} <= set(facts)
    assert len(RULES.referee_view(state, floor).cards) == 18

    again = RULES.start(setup)
    for entry, (data, floor, expected) in enumerate(log):
        again, results = RULES.apply(again, RULES.parse_action(data), floor, Seeded(entry))
        assert results == expected
    assert again == state


def test_unknown_rules_and_malformed_actions_are_refused():
    with pytest.raises(InputError, match="Choose from: sampson"):
        rule_set("tiddlywinks")
    with pytest.raises(RefusalError, match="estimate must be a number"):
        RULES.parse_action({"type": "fire", "firer": 1, "target": 2, "estimate_in": float("nan")})

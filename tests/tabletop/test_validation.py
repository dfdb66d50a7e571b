"""Bad figures and fields are refused in plain sentences."""

import math
import re

import pytest
from pydantic import BaseModel, Field, ValidationError

from rules import RULE_SETS, RefusalError, Scenario, rule_set
from tabletop.validation import explain

ADJUST, CARD = {"type": "adjust", "ship": 1}, {"type": "set_card", "ship": 1}
JARGON = re.compile(r"Input should|Field required|Value error|constrained|\[|cannot be read|\.\.|\d{2},?000")


@pytest.mark.parametrize(
    ("rules", "action", "sentence"),
    [
        ("sampson", ADJUST | {"dp": -5}, "The DP cannot be negative."),
        ("sampson", ADJUST | {"dp": 1e9}, "The DP must be 9,999 or less."),
        ("sampson", ADJUST | {"depth_attacks": 1.5}, "The depth attacks must be a whole number."),
        ("sampson", ADJUST | {"guns": [2, 13]}, "Item 2 of the guns must be 12 or less."),
        ("sampson", ADJUST | {"max_speed_in": -1}, "The max speed cannot be negative."),
        (
            "sampson",
            ADJUST | {"offset": {"east_in": -1e9}},
            "The east cannot be so low. Check the figure and its unit.",
        ),
        ("sampson", ADJUST | {"depth": "deep"}, "The depth must be 'surfaced', 'periscope' or 'submerged'."),
        (
            "sampson",
            ADJUST | {"armour": 1},
            "There is no 'armour' in the action. Check its spelling, or leave it out.",
        ),
        ("sampson", {"type": "adjust"}, "The ship must be given."),
        ("sampson", {}, "The action must have a 'type'."),
        ("jutland", CARD | {"figures": {"protection": -5}}, "The protection cannot be negative."),
        ("jutland", CARD | {"figures": {"speed": "fast"}}, "The speed must be true or false, or a number."),
        (
            "hms",
            CARD | {"figures": {"speed_in": 1e9}},
            "The speed cannot be so large. Check the figure and its unit.",
        ),
    ],
)
def test_a_bad_action_is_refused_in_words(rules, action, sentence):
    with pytest.raises(RefusalError) as refusal:
        rule_set(rules).parse_action(action)
    assert str(refusal.value) == sentence


def test_a_field_in_a_list_is_named_with_its_item():
    with pytest.raises(ValidationError) as error:
        Scenario.model_validate({"divisions": [{"name": "Van", "ships": [1]}, {"name": "Rear", "ships": []}]})
    assert (
        explain(error.value, "scenario") == "The ships in item 2 of the divisions must have at least 1 item."
    )


def test_a_fault_of_any_other_kind_still_gets_a_sentence():
    class Broadside(BaseModel):
        guns: int = Field(multiple_of=2)

    with pytest.raises(ValidationError) as error:
        Broadside(guns=3)
    assert explain(error.value, "broadside") == "The guns cannot be read. Check it, and give it again."


@pytest.mark.parametrize("name", RULE_SETS)
def test_no_field_of_any_action_is_refused_in_jargon_or_in_inches(name):
    rules, refusals = rule_set(name), set()
    for kind in rules.actions:
        needed = {key: 1 for key, field in kind.model_fields.items() if field.is_required()}
        plain = (
            needed
            | {"type": kind.model_fields["type"].default}
            | ({"side": "Blue"} if "side" in needed else {})
        )
        for key in kind.model_fields.keys() - {"type"}:
            for bad in (-5, 1e9, -1e9, 1.5, math.nan, 10**400, "x" * 999, None, [], [1e9] * 3, {"1": -1e9}):
                try:
                    rules.parse_action(plain | {key: bad})
                except RefusalError as refusal:
                    refusals.add(str(refusal))
    assert len(refusals) > 50
    assert [each for each in refusals if JARGON.search(each) or len(each) > 200] == []

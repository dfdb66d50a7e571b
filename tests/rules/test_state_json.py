"""A club's rules supply nothing to have their state saved, whatever plain values it holds."""

import json
import math
import sys
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field, make_dataclass, replace
from decimal import Decimal
from enum import Enum, IntEnum
from fractions import Fraction
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from game.json_patch import patch_between, patched
from game.position import Position, PositionJson
from rules import rule_set
from rules.state_json import Encoded, StateError, StateJson
from rules.views import Go
from tabletop import Pose

JSON = StateJson({__name__.partition(".")[0]})


class Mood(Enum):
    CALM = "calm"


class Rank(IntEnum):
    FIRST = 1


class Berth(NamedTuple):
    row: int
    mood: Mood = Mood.CALM


@dataclass(frozen=True, slots=True)
class Hold:
    cargo: object
    marks: list = field(default_factory=list)


class Plain:
    def __init__(self):
        self.hits = 3


def on_answer():
    pass


def reopened(value):
    return JSON.decode(json.loads(json.dumps(JSON.encode(value), allow_nan=False)))


@pytest.mark.parametrize(
    "value",
    [
        *(None, True, 3, 3.0, math.inf, "$", b"\0", 1j, Fraction(1, 3), Decimal("0.10"), range(1, 9, 2)),
        *((1, (2.0, "a")), [1, [2]], {1, "a"}, frozenset({("port", 1)}), Counter("aab")),
        *({"$": 1, 2: 3, "2": 4, (1, "a"): 5, Mood.CALM: 6, None: 7}, MappingProxyType({"a": ()})),
        *(Mood.CALM, Rank.FIRST, Berth(1), Hold(Hold(Pose(1, 2, 3))), Go(side="Blue"), on_answer),
        shapely.box(0, 0, 1, 2),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_comes_back_equal_and_of_its_own_type(value):
    assert (reopened(value), type(reopened(value))) == (value, type(value))


def test_so_do_arrays_and_objects_of_the_rules_own_classes():
    array, plain, number = reopened((np.eye(2, dtype=np.float32), Plain(), np.float64(2)))
    assert (array.tolist(), array.dtype, type(plain), plain.hits, number) == (
        [[1, 0], [0, 1]],
        "f4",
        Plain,
        3,
        2,
    )


@pytest.mark.parametrize("value", [lambda: 0, sys.stdout, print, json.JSONDecoder()])
def test_what_cannot_be_saved_is_refused_at_once(value):
    with pytest.raises(StateError, match="cannot be saved"):
        JSON.encode(Hold(value))


@pytest.mark.parametrize(
    "name",
    [
        "os:system",
        "subprocess:Popen",
        "tabletop.files.saving:save",
        "rules.catalogue:logging.shutdown",
        "this:s",
    ],
)
def test_a_file_can_name_nothing_but_data_and_the_rules_own_code(name):
    with pytest.raises(StateError):
        JSON.decode({"$": name, "args": "true"})
    assert "this" not in sys.modules


def test_a_class_may_move_gain_a_field_with_a_default_or_lose_one():
    assert JSON.decode({"$": f"{__name__}.elsewhere:Hold", "cargo": 1, "gone": 2}) == Hold(1, [])
    with pytest.raises(StateError, match="before Hold had cargo, which has no default"):
        JSON.decode({"$": f"{__name__}:Hold"})
    assert reopened(made := make_dataclass("Made", ["hits"])(2)) == made


def test_only_what_has_changed_is_encoded_or_saved():
    old = {1: Hold("coal"), 2: Hold("tea")}
    new = old | {2: Hold("rum")}
    tree = JSON.encode(new, Encoded(old, old_tree := JSON.encode(old)))
    assert tree["1"] is old_tree["1"]
    assert patch_between(old_tree, tree) == {"2": {"cargo": ["rum"]}}


def test_rules_migrate_an_older_state_and_refuse_a_newer(monkeypatch):
    rules = rule_set("hms")
    positions, state = PositionJson(rules), rules.start(rules.sample().setup)
    old = positions.encode(Position(state)).tree

    def migrate(saved, version):
        return saved | {"wind": saved["wind"] + version}

    with monkeypatch.context() as patch:
        patch.setattr(rules, "state_version", 2)
        patch.setattr(rules, "migrate_state", migrate)
        opened = positions.decode(old)
        assert opened.position.state == replace(state, wind=state.wind + 1)
        new = positions.encode(replace(opened.position, state=opened.position.state.copy()), opened).tree
        assert positions.decode(new).position == opened.position
    with pytest.raises(StateError, match="newer version"):
        positions.decode(new)


objects = st.dictionaries(
    st.sampled_from("abc"),
    st.recursive(
        st.sampled_from([None, 1, 1.0, True, [], [1]]),
        lambda inner: st.dictionaries(st.sampled_from("abc"), inner),
    ),
)


@given(objects, objects)
def test_a_patch_gives_the_same_values_types_and_order(old, new):
    old, new = {"all": old}, {"all": new}
    before = json.dumps(old)
    assert json.dumps(patched(old, patch_between(old, new))) == json.dumps(new)
    assert json.dumps(old) == before


@dataclass
class Counting:
    hits: int

    def __post_init__(self):
        self.at_first = self.hits


class Loose(BaseModel, extra="allow"):
    _hidden: int = 0


def test_nothing_that_a_value_holds_is_dropped():
    loose, counting = Loose(more=1), Counting(3)
    loose._hidden, counting.hits = 5, 2
    recent, tally, empty, loose, counting = reopened(
        (deque([1], 2), defaultdict(list), np.zeros((0, 2)), loose, counting)
    )
    assert (recent.maxlen, tally["new"], empty.shape) == (2, [], (0, 2))
    assert (loose.more, loose._hidden, counting.hits, counting.at_first) == (1, 5, 2, 3)

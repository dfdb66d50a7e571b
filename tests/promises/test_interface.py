"""A program written against one release works with every later one."""

import json

import pytest

from tests.promises.interface import SNAPSHOT, breaks, today


def test_no_command_route_or_name_has_gone_and_each_new_one_is_listed():
    promised, offered = json.loads(SNAPSHOT.read_text()), today()
    assert list(breaks(promised, offered)) == []
    assert offered == promised, "If it deserves keeping for ever, run: python -m tests.promises.interface"


@pytest.mark.parametrize(
    ("offered", "broken"),
    [
        ({"fire": "ship target? guns? *dice? *seen?", "launch": ""}, []),
        ({"fire": "ship? target? *dice?"}, []),
        ({}, ["fire has gone"]),
        ({"fire": "ship target?"}, ["fire has lost *dice"]),
        ({"fire": "ship target *dice?"}, ["fire now needs target"]),
        ({"fire": "ship target? *dice? *seen"}, ["fire now needs *seen"]),
        ({"fire": "ship guns? target? *dice?"}, ["fire takes its arguments in another order"]),
    ],
)
def test_what_counts_as_a_break(offered, broken):
    assert list(breaks({"fire": "ship target? *dice?"}, offered)) == broken

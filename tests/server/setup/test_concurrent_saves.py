"""Two phones change set-up's files at the same moment, on a slow card."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from server.setup.fleet_in_use import write_fleet
from server.setup.fleet_sheets import Sheet
from server.setup.plan_choices import change_choices, read_choices
from server.setup.saved_items import SavedItems
from tabletop import Fleet, Units, read_fleet
from tests.support.games import PIECES


@pytest.fixture
def at_once(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: time.sleep(0.02))
    with ThreadPoolExecutor(3) as threads:
        yield lambda save, each: list(threads.map(save, each))


def test_no_change_to_the_plan_is_lost(tmp_path, at_once):
    changes = [{"mains_hz": 50}, {"width_in": 300}, {"anchor_count": 9}]
    at_once(lambda change: change_choices(tmp_path, **change), changes)
    choices = read_choices(tmp_path)
    assert (choices.mains_hz, choices.width_in, choices.anchor_count) == (50, 300, 9)


def test_of_two_fleets_saved_under_one_name_the_earlier_is_kept(tmp_path, at_once):
    fleets, sheet = (
        SavedItems(tmp_path, Sheet, tmp_path / "fleet.csv", None),
        Sheet(units=Units.INCHES, rows=[]),
    )
    at_once(lambda summary: fleets.put("Club", summary, sheet), ["Ann's", "Bob's"])
    assert sorted("Ann's" in path.read_text() for path in tmp_path.rglob("*.json")) == [False, True]


def test_of_two_fleets_put_in_use_the_earlier_is_kept(tmp_path, at_once):
    at_once(lambda count: write_fleet(Fleet(PIECES[:count]), Units.INCHES, tmp_path / "fleet.csv"), [1, 2])
    assert sorted(len(read_fleet(path, Units.INCHES)) for path in tmp_path.rglob("*.csv")) == [1, 2]

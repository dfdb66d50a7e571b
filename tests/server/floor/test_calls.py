import io
import math
import os
import shutil
import zipfile
from dataclasses import replace
from types import SimpleNamespace

import pytest

from game import StorageError
from server import close_games, create_app, referee_path
from server.floor.call_routes import MOST_SETTLED
from tabletop import Fleet, Pose
from tests.support.lookouts import FLEET, moved, placed, run_past
from tests.support.routes import post
from vision.tracking import Arrival

HIT, GRAZE, MISS = 5, -10, -11


def calls(referee):
    return referee.get("/api/log").json["calls"]


def answer(referee, word, was=None, number=1, **more):
    return referee.put(f"/api/calls/{number}", json={"answer": word, "was": was, **more}).status_code


@pytest.fixture
def restart(app, lookout, access, tmp_path):
    apps = [app]

    def restart():
        close_games(apps[-1])
        apps.append(create_app(lookout, access, tmp_path))
        client = apps[-1].test_client()
        client.get(referee_path(apps[-1], 60))
        return client

    yield restart
    close_games(apps[-1])


@pytest.mark.parametrize(("x_in", "verdict"), [(HIT, "hit"), (GRAZE, "too_close"), (MISS, "miss")])
def test_only_an_accepted_call_spends_a_torpedo_and_that_can_be_taken_back(referee, lookout, x_in, verdict):
    lookout.tell(*run_past(x_in))
    assert ([each["verdict"] for each in calls(referee)], lookout.spent) == ([verdict], {})
    edition = referee.get("/api/state").json["log_edition"]
    assert answer(referee, "accepted") == 204
    assert lookout.spent == {100: True}
    assert referee.get("/api/state").json["log_edition"] != edition
    assert answer(referee, None, was="accepted") == 204
    assert (calls(referee)[0]["answer"], lookout.spent) == (None, {100: False})


def test_a_second_phone_cannot_unknowingly_overrule_the_first(referee, lookout):
    lookout.tell(*run_past())
    words = ("accepted", "accepted", "dismissed", "maybe")
    assert [answer(referee, word) for word in words] == [204, 204, 409, 422]
    assert answer(referee, "accepted", number=2) == 404
    assert calls(referee)[0]["answer"] == "accepted"


def test_a_late_answer_does_not_spend_a_torpedo_that_was_laid_again(referee, lookout):
    lookout.tell(*run_past(), Arrival(100, placed(100, Pose(50, 30, 2)), 0))
    assert answer(referee, "accepted") == 204
    assert not lookout.spent


def test_an_alert_its_picture_and_its_spent_torpedo_survive_a_restart(referee, lookout, restart):
    lookout.tell(*run_past())
    before, again = calls(referee), restart()
    assert calls(again) == before != []
    assert again.get("/api/calls/1/picture.jpg").data.startswith(b"\xff\xd8")
    answer(again, "accepted")
    lookout.spent.clear()
    restart()
    lookout.tell(Arrival(100, placed(100, Pose(5, 5, 0)), 0))
    assert lookout.spent == {100: True}


def test_a_ship_that_crosses_a_tip_during_a_restart_raises_an_alert(referee, lookout, restart):
    tip = Arrival(100, placed(100, Pose(15, 0, 0)), 0)
    lookout.tell(Arrival(1, placed(1, Pose(0, 0, math.pi / 2)), 0), tip)
    again = restart()
    lookout.tell(Arrival(1, placed(1, Pose(30, 0, math.pi / 2)), 0), tip)
    assert [(each["verdict"], each["doubt"]) for each in calls(again)] == [("too_close", "lost")]


def test_no_number_of_calls_pushes_out_an_alert(referee, lookout):
    lookout.tell(*run_past()[:3] * 105, *run_past(MISS)[:3] * (MOST_SETTLED + 2))
    assert [kept["verdict"] for kept in calls(referee)] == ["hit"] * 105 + ["miss"] * MOST_SETTLED


def test_an_alert_outlasts_a_change_of_fleet_but_not_the_start_of_a_game(referee, lookout):
    lookout.tell(*run_past())
    before = calls(referee)
    lookout.change(watch=replace(lookout.outlook.watch, fleet=Fleet(tuple(p for p in FLEET if p.tag != 3))))
    lookout.tell(Arrival(2, placed(2, Pose(60, 60, 0)), 0))
    assert calls(referee) == before
    assert referee.get("/api/calls/1/picture.jpg").status_code == 200
    old = referee.get("/api/log").json["game"]
    post(referee, "/api/games", rules="measuring")
    assert calls(referee) == []
    lookout.tell(*run_past())
    assert answer(referee, "accepted", game=old) == 409
    assert [each["answer"] for each in calls(referee)] == [None]


def test_a_disk_that_cannot_be_written_says_so_and_the_alert_comes_when_it_can(
    app, referee, lookout, monkeypatch
):
    def refuse(*_):
        raise StorageError("The disk is full.")

    lookout.tell(*run_past()[:2])
    with monkeypatch.context() as patch:
        patch.setattr(app.extensions["foretop"].feed.game._file, "commit", refuse)
        lookout.tell(*run_past()[2:])
        assert "checked for hits" in referee.get("/api/log").json["trouble"]
    lookout.tell(moved(2, Pose(30, 40, 0), Pose(30, 45, 0)))
    assert [each["verdict"] for each in calls(referee)] == ["hit"]
    assert referee.get("/api/calls/1/picture.jpg").status_code == 200


@pytest.mark.parametrize(
    ("name", "aside"),
    [("calls/calls.json", "calls/calls-unreadable-*"), ("floor.foretop", "floor-unreadable-*")],
)
def test_damaged_calls_are_set_aside(restart, lookout, tmp_path, name, aside):
    (tmp_path / "calls").mkdir()
    (tmp_path / name).write_text("rubbish")
    referee = restart()
    assert calls(referee) == []
    assert [path.read_text() for path in tmp_path.glob(aside)] == ["rubbish"]
    lookout.tell(*run_past())
    assert len(calls(referee)) == 1


def test_recording_is_refused_when_the_disk_is_short(referee, lookout, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=90e6))
    assert "90 MB free" in referee.put("/api/recorder", json={"running": True}).json["error"]
    assert not lookout.recorded


@pytest.mark.parametrize("name", ["none", "..", "%2e%2e"])
def test_only_a_recording_can_be_fetched_or_deleted(referee, tmp_path, name):
    (tmp_path / "recordings").mkdir()
    assert {ask(f"/api/recordings/{name}").status_code for ask in (referee.get, referee.delete)} == {404}


def test_a_recording_is_sent_whole_as_a_zip_file_whatever_the_pis_date(referee, tmp_path):
    files = {"first/recording.json": b"{}", "first/frames/0.pgm": bytes(range(256)) * 1000}
    (tmp_path / "recordings/first/frames").mkdir(parents=True)
    for name, data in files.items():
        (tmp_path / "recordings" / name).write_bytes(data)
        os.utime(tmp_path / "recordings" / name, (0, 0))
    with zipfile.ZipFile(io.BytesIO(referee.get("/api/recordings/first").data)) as archive:
        assert {
            each.filename: archive.read(each) for each in archive.infolist() if not each.is_dir()
        } == files

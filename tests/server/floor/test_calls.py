import io
import os
import shutil
import zipfile
from types import SimpleNamespace

import pytest

from server import create_app, referee_path
from server.log import MOST_SETTLED
from tabletop import Placement, Pose
from tabletop.geometry.interceptions import Verdict
from tests.support.lookouts import call
from vision.tracking import Arrival


def calls(referee):
    return referee.get("/api/log").json["calls"]


def answer(referee, word, was=None, number=1):
    return referee.put(f"/api/calls/{number}", json={"answer": word, "was": was}).status_code


def laid(y_in):
    return Arrival(100, Placement(100, Pose(5, y_in, 0)), 0)


@pytest.fixture
def restart(lookout, access, tmp_path):
    def restart():
        app = create_app(lookout, access, tmp_path)
        client = app.test_client()
        client.get(referee_path(app, 60))
        return client

    return restart


@pytest.mark.parametrize(
    ("verdict", "word", "spent"), [(Verdict.HIT, "dismissed", False), (Verdict.TOO_CLOSE, "accepted", True)]
)
def test_an_answer_reaches_the_tracker_and_can_be_taken_back(referee, lookout, verdict, word, spent):
    lookout.tell(call(verdict))
    edition = referee.get("/api/state").json["log_edition"]
    assert answer(referee, word) == 204
    assert lookout.spent == {100: spent}
    assert referee.get("/api/state").json["log_edition"] != edition
    assert answer(referee, None, was=word) == 204
    assert lookout.spent == {100: not spent}


def test_a_second_phone_cannot_unknowingly_overrule_the_first(referee, lookout):
    lookout.tell(call())
    assert [answer(referee, word) for word in ("accepted", "accepted", "dismissed", "maybe")] == [
        204,
        204,
        409,
        422,
    ]
    assert answer(referee, "accepted", number=2) == 404
    assert calls(referee)[0]["answer"] == "accepted"


def test_a_late_answer_does_not_spend_a_torpedo_that_was_laid_again(referee, lookout):
    lookout.tell(call(), laid(30))
    assert answer(referee, "accepted") == 204
    assert not lookout.spent


def test_an_alert_its_picture_and_its_spent_torpedo_survive_a_restart(referee, lookout, restart):
    lookout.tell(call())
    again = restart()
    assert calls(again) == calls(referee) != []
    assert again.get("/api/calls/1/picture.jpg").data.startswith(b"\xff\xd8")
    lookout.tell(laid(5))
    assert lookout.spent == {100: True}


def test_near_misses_never_push_out_an_alert(referee, lookout, tmp_path):
    lookout.tell(call(), *[call(Verdict.MISS)] * (MOST_SETTLED + 2))
    assert [kept["verdict"] for kept in calls(referee)] == ["hit"] + ["miss"] * MOST_SETTLED
    assert len(list(tmp_path.glob("calls/*.jpg"))) == 1 + MOST_SETTLED


def test_a_disk_that_cannot_be_written_still_raises_the_alert(referee, lookout, tmp_path):
    (tmp_path / "calls").touch()
    lookout.tell(call())
    assert "free space" in referee.get("/api/log").json["trouble"]
    assert referee.get("/api/calls/1/picture.jpg").status_code == 200


def test_damaged_calls_are_set_aside(restart, tmp_path):
    (tmp_path / "calls").mkdir()
    (tmp_path / "calls" / "calls.json").write_text("rubbish")
    assert calls(restart()) == []
    assert [path.read_text() for path in tmp_path.glob("calls/calls-unreadable-*")] == ["rubbish"]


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

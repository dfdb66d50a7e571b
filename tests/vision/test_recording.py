import json
import threading

import pytest
from click.testing import CliRunner

from foretop.cli import main
from tabletop import InputError
from tabletop.geometry.interceptions import Verdict
from tests.support.lookouts import FLEET, attack, small_hall
from vision import recording
from vision.cameras import Frame, open_camera
from vision.lookout import recorder
from vision.lookout.messages import StartRecording
from vision.recording import Recording, TrackerCommand
from vision.tracking import Tracker

HIT = [(Verdict.HIT, 100, 1)]


def record(folder, ruling=None, seconds=60):
    """The torpedo's starting place is seen only before the recording begins."""
    tracker = Tracker(small_hall()[0], FLEET)
    for number in range(15):
        report = tracker.update(Frame(attack()["aimed"], number, 500 + number / 10))
    taping = recorder.Recorder(StartRecording(folder, seconds), tracker.calibration, FLEET, report)
    if ruling:
        ruling.apply(tracker)
        taping.note(ruling)
    for number in range(15, 35):
        frame = Frame(attack()["struck"], number, 500 + number / 10)
        taping.offer(frame, tracker.update(frame))
    return taping


def recorded(folder, **options):
    record(folder, **options).stop(wait_s=90)
    return Recording(folder)


def test_a_recorded_hit_replays_to_the_same_call(tmp_path):
    made = recorded(tmp_path / "hit")
    assert made.replayed_calls() == made.live_calls == HIT
    with open_camera(str(tmp_path / "hit"), fps=1) as camera:
        frame = camera.still()
    assert frame.time_s == pytest.approx(0.1)
    assert (frame.pixels == attack()["struck"]).all()
    lines = CliRunner().invoke(main, ["track", str(tmp_path / "hit"), "--json"]).stdout.splitlines()
    assert [event["type"] for line in lines for event in json.loads(line)["events"]].count("torpedo_hit") == 1


def test_the_referees_rulings_are_replayed(tmp_path):
    made = recorded(tmp_path / "spent", ruling=TrackerCommand(100, True))
    assert made.replayed_calls() == made.live_calls == []


def test_it_stops_at_its_time(tmp_path):
    assert len(recorded(tmp_path / "short", seconds=0.55).camera.index) == 5


def test_a_stuck_disk_skips_frames_but_not_the_call(tmp_path, monkeypatch):
    freed, append = threading.Event(), recording.append
    monkeypatch.setattr(recorder, "_BACKLOG_BYTES", 1)
    monkeypatch.setattr(recording, "append", lambda *entry: freed.wait(90) and append(*entry))
    taping = record(tmp_path / "slow")
    freed.set()
    taping.stop(wait_s=90)
    made = Recording(tmp_path / "slow")
    assert made.skipped > 0
    assert made.live_calls == HIT


@pytest.mark.parametrize(
    ("limit", "value", "words"), [("SPARE_BYTES", 1e18, "nearly full"), ("LARGEST_BYTES", 2e6, "limit")]
)
def test_it_stops_before_it_fills_the_disk(tmp_path, monkeypatch, limit, value, words):
    monkeypatch.setattr(recorder, limit, value)
    taping = record(tmp_path / "full")
    taping.stop(wait_s=90)
    assert words in taping.progress.trouble
    assert len(Recording(tmp_path / "full").camera.index) <= 2


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("recording.json", '{"format": "foretop-recording", "version": 2}', "newer Foretop"),
        ("recording.json", '{"format": "foretop-recording", "version": 1}', "damaged"),
        ("frames.jsonl", "[]\n", "line 1"),
        ("frames.jsonl", '{"time_s": 0.1, "skip', "before its first frame"),
    ],
)
def test_a_damaged_recording_is_explained(tmp_path, name, text, words):
    recorded(tmp_path / "bad", seconds=0.15)
    (tmp_path / "bad" / name).write_text(text)
    with pytest.raises(InputError, match=words):
        Recording(tmp_path / "bad").replayed_calls()

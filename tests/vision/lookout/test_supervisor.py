"""Real child processes, with a camera that fails to order."""

import subprocess
import sys
from dataclasses import replace
from functools import partial

import cv2
import numpy as np
import pytest

from tests.support.lookouts import FLEET, POSES, Recording, Script, attack, eventually, is_running, small_hall
from vision.lookout import Lookout, PictureKind, Watch
from vision.tracking import Arrival, Contact, Interception, Move, State


@pytest.fixture
def script(tmp_path):
    _, everything, without_2 = small_hall()
    script = Script(tmp_path, {"all": everything, "hidden": without_2, "small": everything[:300, :400]})
    script.order("all")
    return script


@pytest.fixture
def watch(script):
    return Watch(script, small_hall()[0], FLEET)


def await_rest(lookout):
    def resting():
        report = lookout.outlook.report
        return (
            report and [at.state for at in report.pieces.values()] == [State.RESTING] * len(POSES) and report
        )

    return eventually(resting)


def await_fault(lookout, words):
    return eventually(lambda: words in ((outlook := lookout.outlook).fault or "") and outlook)


def await_hidden(lookout):
    def hidden():
        outlook = lookout.outlook
        return not outlook.fault and outlook.report.pieces[1].seen and not outlook.report.pieces[2].seen

    eventually(hidden)
    return lookout.outlook.report


def test_it_reports_where_pieces_are_and_takes_pictures_on_request(watch, script):
    with Lookout(watch) as lookout:
        report = await_rest(lookout)
        jpeg = lookout.picture(PictureKind.FULL, timeout_s=60)
        script.order("hidden")
        later = await_hidden(lookout)
    assert report.pieces.keys() == POSES.keys()
    for tag, piece in report.pieces.items():
        assert piece.placement.pose.distance_to(POSES[tag]) < 0.3
    assert later.pieces[2].placement.pose.distance_to(POSES[2]) < 0.3
    assert cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE).shape == (648, 1152)
    assert not is_running(*script.pids)
    assert (script.folder / "closed").exists()


@pytest.mark.parametrize(
    ("mischief", "words"),
    [("crash", "stopped unexpectedly"), ("unplug", "Plug it in."), ("hang", "stopped sending pictures")],
)
def test_a_failed_process_is_replaced_and_no_piece_is_forgotten(watch, script, mischief, words):
    with Lookout(watch, stall_s=2 if mischief == "hang" else 60, retry_s=0.2) as lookout:
        await_rest(lookout)
        script.order(mischief)
        assert await_fault(lookout, words).report.pieces.keys() == POSES.keys()
        script.order("hidden")
        report = await_hidden(lookout)
        assert len(script.pids) > 1
        assert not is_running(script.pids[0])
    assert report.pieces[2].placement.pose.distance_to(POSES[2]) < 0.3


def test_listeners_hear_each_event_once_and_rulings_outlast_the_process(watch, script, caplog):
    script.pictures, heard, lookout = attack(), [], Lookout(watch, retry_s=0.2)
    script.order("aimed")
    lookout.subscribe(lambda *_: 1 / 0)
    lookout.subscribe(lambda _, report: heard.extend(report.events))
    with lookout:
        await_rest(lookout)
        script.order("struck")
        eventually(lambda: lookout.outlook.report.spent)
        script.order("crash")
        await_fault(lookout, "stopped unexpectedly")
        lookout.set_spent(100, False)
        script.order("struck")
        eventually(lambda: not lookout.outlook.report.spent)
        await_rest(lookout)
    assert [type(event) for event in heard if not isinstance(event, Contact)] == [Arrival] * 4 + [
        Move,
        Interception,
    ]
    assert "A listener failed" in caplog.text


def test_the_floor_picture_stays_in_place_after_a_knock(watch, script):
    def floor():
        jpeg = lookout.picture(PictureKind.FLOOR, timeout_s=60)
        return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)[200:-200, 200:-200] / 255

    script.pictures = attack()
    script.order("struck")
    with Lookout(watch) as lookout:
        await_rest(lookout)
        before = floor()
        script.order("knocked")
        eventually(lambda: lookout.outlook.report.health.knocks)
        eventually(lambda: (floor() != before).any())
        after = floor()
    assert np.hypot(*cv2.phaseCorrelate(before, after)[0]) < 1


def test_a_frame_of_the_wrong_size_is_explained_and_can_still_be_seen(watch, script):
    script.order("small")
    with Lookout(watch) as lookout:
        assert await_fault(lookout, "400 × 300").report is None
        assert lookout.picture(PictureKind.CAMERA, timeout_s=60).startswith(b"\xff\xd8")
        assert lookout.picture(PictureKind.FLOOR, timeout_s=60) is None


def test_a_camera_in_another_mode_measures_nothing(watch, script):
    script.mode = "cropped"
    with Lookout(replace(watch, calibration=replace(watch.calibration, camera_mode="whole"))) as lookout:
        assert await_fault(lookout, "is cropped, but the hall was calibrated with whole").report is None


def test_new_orders_forget_the_old_places(watch, script):
    with Lookout(watch) as lookout:
        eventually(lambda: lookout.outlook.report)
        lookout.assign(Watch(script))
        eventually(lambda: lookout.outlook.heard_s)
        assert lookout.outlook.report is None


def test_the_end_of_a_recording_keeps_its_last_places_and_picture(watch):
    _, everything, without_2 = small_hall()
    with Lookout(
        replace(watch, open_camera=partial(Recording, [everything] * 15 + [without_2] * 3))
    ) as lookout:
        report = await_fault(lookout, "recording has ended").report
        assert lookout.picture(PictureKind.FLOOR, timeout_s=60)
    assert (report.pieces[1].seen, report.pieces[2].seen) == (True, False)


SERVER = """
import pathlib, sys, time
from tests.support.lookouts import Script
from vision.lookout import Lookout, Watch
with Lookout(Watch(Script(pathlib.Path(sys.argv[1]), {}))):
    time.sleep(600)
"""


def test_a_hung_camera_process_does_not_outlive_a_killed_server(script, pytestconfig):
    script.order("hang")
    with subprocess.Popen([sys.executable, "-c", SERVER, script.folder], cwd=pytestconfig.rootpath) as server:
        try:
            eventually((script.folder / "hung").exists)
            assert is_running(*script.pids)
        finally:
            server.kill()
    eventually(lambda: not is_running(*script.pids))

"""`foretop track` on a filmed hit."""

import json
import math
import subprocess
import sys

import cv2
import pytest
from click.testing import CliRunner

from calibration import write_calibration
from foretop.cli import main
from tabletop import Pose, Units, fleet_csv
from tests.support.films import spans, wipe
from tests.support.halls import surveyed_hall
from vision.simulator import Cover

FRAMES = 32


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A cruiser steams 9 inches onto a tip, while a destroyer is covered."""
    folder, scene = tmp_path_factory.mktemp("film"), surveyed_hall()
    write_calibration(scene.calibration, folder / "hall.json")
    (folder / "fleet.csv").write_text(fleet_csv(scene.fleet, Units.INCHES), encoding="utf-8")
    (folder / "frames").mkdir()
    video = cv2.VideoWriter(
        str(folder / "film.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (1920, 1080), False
    )
    scene.hall.place(100, Pose(-20, 20, 0))
    scene.hall.place(5, Pose(20, -18, 0))
    for frame in range(FRAMES):
        scene.hall.place(3, Pose(-30 + min(max(frame - 8, 0), 12) * 0.75, 20, math.pi / 2))
        scene.hall.people = [Cover((20, -18), 10, 5)] * (frame >= 20)
        cv2.imwrite(str(folder / "frames" / f"{frame}.pgm"), picture := scene.hall.photograph())
        video.write(picture)
    video.release()
    return folder


def track(folder, source, *more):
    files = ("--calibration", f"{folder}/hall.json", "--fleet", f"{folder}/fleet.csv")
    return CliRunner().invoke(
        main, ("track", str(folder / source), "--fps", "10", *files, *more), catch_exceptions=False
    )


@pytest.mark.parametrize("source", ["frames", "film.avi"])
def test_every_frame_gets_a_line_and_the_hit_is_called_once(folder, source):
    lines = [json.loads(line) for line in track(folder, source, "--json").stdout.splitlines()]
    assert [line["frame"] for line in lines] == list(range(FRAMES))
    events = [event for line in lines for event in line["events"] if event["type"] != "arrived"]
    assert [event["type"] for event in events] == ["torpedo_contact", "move", "torpedo_hit"]
    _, move, hit = events
    assert (move["length"], move["tightest_radius"], move["inferred"]) == (
        pytest.approx(9, abs=0.1),
        None,
        False,
    )
    assert (hit["torpedo"], hit["ship"], hit["x"]) == (100, 3, pytest.approx(-20, abs=0.1))
    (destroyer,) = (piece for piece in lines[-1]["pieces"] if piece["tag"] == 5)
    assert (destroyer["seen"], destroyer["state"], destroyer["age"]) == (False, "hidden", 1.2)
    assert (destroyer["x"], destroyer["y"]) == pytest.approx((20, -18), abs=0.1)


def test_a_hit_after_a_spoilt_frame_is_called_and_the_loss_is_told(folder, tmp_path):
    film = tmp_path / "spoilt.avi"
    film.write_bytes((folder / "film.avi").read_bytes())
    wipe(film, *spans(film)[7])
    files = ("--calibration", folder / "hall.json", "--fleet", folder / "fleet.csv")
    # In a process of its own, because pytest takes over the log.
    command = [sys.executable, "-m", "foretop", "track", film, *files, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line["frame"] for line in lines] == [frame for frame in range(FRAMES) if frame != 7]
    assert [event["type"] for line in lines for event in line["events"]].count("torpedo_hit") == 1
    assert done.stderr == f"{film} is damaged: frame 7 (0.7 s) is lost. Check any move made about then.\n"


def test_people_get_sentences_and_pictures(folder, tmp_path):
    told = track(folder, "frames", "--pictures", str(tmp_path)).stdout
    assert 'Exeter moved 9" (seen).' in told
    assert "HIT: Torpedo 1 on Exeter" in told
    (picture,) = tmp_path.glob("*-hit-100-3.png")
    assert min(cv2.imread(str(picture)).shape[:2]) > 200


def test_a_frame_of_the_wrong_size_is_named(folder, tmp_path):
    cv2.imwrite(str(tmp_path / "0.png"), cv2.imread(str(folder / "frames" / "0.pgm"))[:500])
    done = track(folder, tmp_path, "--json")
    assert (done.exit_code, done.stdout) == (2, "")
    assert "is 1920 × 500 pixels" in done.stderr

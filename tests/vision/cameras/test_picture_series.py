import subprocess
import sys

import cv2
import numpy as np
import pytest

from tabletop import InputError
from vision.cameras import open_camera

PLAY = """
import sys, tabletop, vision.cameras
try:
    list(vision.cameras.open_camera(sys.argv[1]).frames())
except tabletop.InputError as error:
    print(error)
"""


def flat(level, shape=(48, 64)):
    return np.full(shape, level, np.uint8)


def film(path, codec):
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*codec), 25, (64, 48))
    noise = np.random.default_rng(1).integers(0, 20, (48, 64, 3), np.uint8)
    for number in range(20):
        writer.write(noise + 10 * number)
    writer.release()
    return str(path)


def test_a_folder_plays_in_the_order_that_people_count(tmp_path):
    for level, name in enumerate(["frame-2.png", "Frame-9.PNG", "frame-10.pgm", "frame-100.png"]):
        cv2.imwrite(str(tmp_path / name), flat(level))
    for name in ["._frame-2.png", "notes.txt", "Thumbs.db"]:
        (tmp_path / name).write_text("not a picture")
    (tmp_path / "old.png").mkdir()
    with open_camera(str(tmp_path), fps=4) as camera:
        assert not camera.live
        seen = [(frame.number, frame.time_s, frame.pixels[0, 0]) for frame in camera.frames()]
    assert seen == [(number, number / 4, number) for number in range(4)]


def test_a_picture_is_a_recording_of_one_frame(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), flat(7))
    with open_camera(str(tmp_path / "a.png")) as camera:
        assert camera.still().pixels[0, 0] == 7
        assert len(list(camera.frames())) == 1


@pytest.mark.parametrize(
    ("data", "message"), [(b"P5 2 2 255\nabcd", "is 2 × 2"), (b"P5 2 2 255\na", "truncated")]
)
def test_a_bad_picture_is_named_not_skipped(tmp_path, data, message):
    cv2.imwrite(str(tmp_path / "1.pgm"), flat(0))
    (tmp_path / "2.pgm").write_bytes(data)
    with open_camera(str(tmp_path)) as camera, pytest.raises(InputError, match=f"2.pgm.*{message}"):
        list(camera.frames())


@pytest.mark.parametrize(("name", "codec"), [("a.avi", "MJPG"), ("a.mp4", "mp4v")])
@pytest.mark.parametrize("fps", [None, 5])
def test_a_video_gives_every_frame(tmp_path, name, codec, fps):
    with open_camera(film(tmp_path / name, codec), fps=fps) as camera:
        assert camera.still().pixels.shape == (48, 64)
        frames = list(camera.frames())
    assert [frame.pixels.mean() for frame in frames] == pytest.approx(np.arange(20) * 10 + 9, abs=4.5)
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(20) / (fps or 25))


@pytest.mark.parametrize(("name", "codec"), [("a.avi", "MJPG"), ("a.mp4", "mp4v")])
def test_a_truncated_video_is_refused_quietly(tmp_path, name, codec):
    path = tmp_path / name
    film(path, codec)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    # In a process of its own, because FFmpeg's log level was fixed when this one wrote the film.
    played = subprocess.run([sys.executable, "-c", PLAY, path], capture_output=True, text=True, check=True)
    assert "is truncated" in played.stdout or "is damaged" in played.stdout
    assert played.stderr == ""


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("", {}, "holds no pictures"),
        ("nothing.mp4", {}, "no camera, file or folder"),
        ("notes.txt", {}, "not a video"),
        ("", {"fps": 0}, "frame rate"),
        ("", {"fps": float("nan")}, "frame rate"),
        ("", {"mains_hz": 55}, "50 or 60"),
    ],
)
def test_bad_sources(tmp_path, name, options, message):
    (tmp_path / "notes.txt").write_text("The fleet sails at dawn.\n" * 200)
    with pytest.raises(InputError, match=message):
        open_camera(str(tmp_path / name), **options)

import subprocess
import sys
from fractions import Fraction

import av
import numpy as np
import pytest
from av.stream import Disposition
from av.video.reformatter import ColorRange

from tabletop import InputError
from tests.support.films import FRAMES, RATE, add_sound, cut, number_of, numbered, spans, wipe, write_film
from vision.cameras import open_camera

KINDS = [
    ("a.mp4", "libx264"),
    ("a.mov", "libx265"),
    ("a.mkv", "libx264"),
    ("a.webm", "libvpx"),
    ("a.avi", "mjpeg"),
    ("a.avi", "mpeg4"),
    ("a.avi", "libx264"),
    ("a.ts", "libx264"),
    ("a.flv", "libx264"),
    ("a.h264", "libx264"),
    ("a.hevc", "libx265"),
]


def play(path, fps=None):
    with open_camera(str(path), fps=fps) as camera:
        return list(camera.frames())


def assert_in_place(frames, numbers, fps=RATE):
    assert [frame.number for frame in frames] == list(numbers)
    assert [number_of(frame.pixels) for frame in frames] == list(numbers)
    assert [frame.time_s for frame in frames] == pytest.approx([n / fps for n in numbers], abs=0.001)


@pytest.mark.parametrize(("name", "codec"), KINDS)
@pytest.mark.parametrize("fps", [None, 5])
def test_a_whole_film_plays_in_order_at_its_own_speed(tmp_path, caplog, name, codec, fps):
    assert_in_place(play(write_film(tmp_path / name, codec), fps), range(FRAMES), fps or RATE)
    assert not caplog.messages


def test_a_stream_without_a_rate_is_timed_by_fps_or_says_what_was_assumed(tmp_path, caplog):
    path = write_film(tmp_path / "a.mjpeg", "mjpeg")
    assert_in_place(play(path, 4), range(FRAMES), 4)
    assert not caplog.messages
    assert_in_place(play(path), range(FRAMES), 10)
    assert "states no frame rate, so 10 frames a second" in caplog.text


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.mkv", "libx264"), ("a.avi", "mjpeg")])
def test_a_variable_frame_rate_keeps_its_times(tmp_path, caplog, name, codec):
    ticks = [*range(10), *range(40, 100, 3)]
    frames = play(write_film(tmp_path / name, codec, ticks=ticks))
    assert [frame.number for frame in frames] == list(range(FRAMES))
    assert [frame.time_s for frame in frames] == pytest.approx(np.divide(ticks, RATE), abs=0.001)
    assert not caplog.messages


def test_a_trimmed_film_starts_where_its_edit_list_says(tmp_path, caplog):
    frames = play(write_film(tmp_path / "a.mp4", ticks=range(-14, FRAMES - 14)))
    assert [number_of(frame.pixels) for frame in frames] == list(range(14, FRAMES))
    assert (frames[0].number, frames[0].time_s) == (0, 0)
    assert not caplog.messages


def test_a_trimmed_film_ends_where_its_edit_list_says(tmp_path, caplog):
    path = write_film(tmp_path / "a.mp4")
    data = path.read_bytes()
    length_at = data.index(b"elst") + 12
    path.write_bytes(data[:length_at] + (1000).to_bytes(4) + data[length_at + 4 :])
    assert_in_place(play(path), range(RATE))
    assert not caplog.messages


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi", "a.ts", "a.flv"])
def test_sound_may_outlast_the_picture(tmp_path, caplog, name):
    assert [number_of(frame.pixels) for frame in play(write_film(tmp_path / name, sound_s=8))] == [
        *range(FRAMES)
    ]
    assert not caplog.messages


def test_time_runs_on_where_two_recordings_were_joined(tmp_path):
    path = write_film(tmp_path / "a.ts")
    path.write_bytes(path.read_bytes() * 2)
    assert [frame.time_s for frame in play(path)] == pytest.approx(np.arange(2 * FRAMES) / RATE)


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_turned_film_is_shown_as_a_player_shows_it(tmp_path, quarters, mirrored):
    stored = np.zeros((48, 64), np.uint8)
    stored[:16, :32] = 255
    path = write_film(
        tmp_path / "a.mp4",
        pictures=[stored] * 3,
        prepare=lambda stream: stream.set_display_rotation(90 * quarters, hflip=mirrored),
    )
    shown = np.rot90(stored, quarters)[:, :: -1 if mirrored else 1]
    assert [np.array_equal(frame.pixels > 127, shown > 127) for frame in play(path)] == [True] * 3


@pytest.mark.parametrize("pixel_format", ["yuv420p", "yuv420p10le", "yuv444p"])
@pytest.mark.parametrize("levels", [ColorRange.UNSPECIFIED, ColorRange.MPEG, ColorRange.JPEG])
def test_grey_runs_from_0_to_255(tmp_path, pixel_format, levels):
    def prepare(stream):
        stream.pix_fmt, stream.color_range = pixel_format, levels

    greys = [0, 30, 128, 225, 255]
    path = write_film(
        tmp_path / "a.mp4", pictures=[np.full((48, 64), g, np.uint8) for g in greys], prepare=prepare
    )
    frames = play(path)
    assert {frame.pixels.dtype.name for frame in frames} == {"uint8"}
    assert [frame.pixels.mean() for frame in frames] == pytest.approx(greys, abs=1.5)


@pytest.mark.parametrize(
    ("aspect", "degrees", "shape"),
    [(Fraction(3, 2), 0, (48, 96)), (Fraction(1, 2), 0, (96, 64)), (Fraction(3, 2), 90, (96, 48))],
)
def test_oblong_pixels_are_stretched_square(tmp_path, aspect, degrees, shape):
    def prepare(stream):
        stream.codec_context.sample_aspect_ratio = aspect
        stream.set_display_rotation(degrees)

    assert {frame.pixels.shape for frame in play(write_film(tmp_path / "a.mp4", prepare=prepare))} == {shape}


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.mp4", "mjpeg"), ("a.avi", "mjpeg")])
@pytest.mark.parametrize("fps", [None, 5])
def test_a_spoilt_frame_is_named_and_later_frames_keep_their_times(tmp_path, caplog, name, codec, fps):
    path = write_film(tmp_path / name, codec)
    wipe(path, *spans(path)[12])
    assert_in_place(play(path, fps), [n for n in range(FRAMES) if n != 12], fps or RATE)
    (warning,) = caplog.messages
    assert f"frame 12 ({12 / (fps or RATE):.1f} s) is lost" in warning


@pytest.mark.parametrize(("first", "last"), [(0, 2), (10, 19), (27, 29)])
def test_a_run_of_spoilt_frames_is_named_once(tmp_path, caplog, first, last):
    path = write_film(tmp_path / "a.mp4", "mjpeg")
    where = spans(path)
    wipe(path, where[first][0], where[last][1])
    assert_in_place(play(path), [n for n in range(FRAMES) if not first <= n <= last])
    (warning,) = caplog.messages
    assert f"frames {first} to {last} " in warning


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp4", "libx264"), ("a.mp4", "libx265"), ("a.h264", "libx264")]
)
@pytest.mark.parametrize("key_frame", [0, 10])
def test_a_film_recovers_from_a_spoilt_key_frame(tmp_path, caplog, name, codec, key_frame):
    path = write_film(tmp_path / name, codec)
    start, end = spans(path)[key_frame]
    wipe(path, (start + end) // 2 if name == "a.h264" else start, end)
    assert_in_place(play(path)[-8:], range(FRAMES - 8, FRAMES))
    assert "lost" in caplog.text


@pytest.mark.parametrize(("name", "codec"), [("a.mkv", "mjpeg"), ("a.ts", "libx264"), ("a.avi", "mjpeg")])
def test_frames_that_go_with_a_spoilt_part_of_the_file_are_counted(tmp_path, caplog, name, codec):
    path = write_film(
        tmp_path / name, codec, muxer={"cluster_time_limit": "200"} if name == "a.mkv" else None
    )
    where = sorted(spans(path))
    wipe(path, where[11][1] - 50, where[13][1])
    assert_in_place(play(path, 5)[-8:], range(FRAMES - 8, FRAMES), 5)
    assert "lost" in caplog.text


@pytest.mark.parametrize(
    ("name", "codec"), [*(kind for kind in KINDS if "265" not in kind[1]), ("a.mjpeg", "mjpeg")]
)
def test_a_film_cut_in_mid_frame_gives_what_it_has_and_then_fails(tmp_path, name, codec):
    path = write_film(tmp_path / name, codec)
    cut(path, sum(sorted(spans(path))[20]) // 2)
    frames = []
    with open_camera(str(path)) as camera, pytest.raises(InputError, match="is truncated: it breaks off at"):
        frames.extend(camera.frames())
    assert [number_of(frame.pixels) for frame in frames[:18]] == list(range(18))


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi"])
@pytest.mark.parametrize("sound_s", [0, 8])
def test_a_film_cut_between_frames_fails(tmp_path, name, sound_s):
    path = write_film(tmp_path / name, "mjpeg", sound_s=sound_s)
    cut(path, spans(path)[-3][1])
    with pytest.raises(InputError, match="is truncated"):
        play(path)


@pytest.mark.parametrize("name", ["a.h264", "a.ts", "a.mkv"])
@pytest.mark.parametrize("packet", [1, 2, 3, 12])
def test_a_cut_is_noticed_whichever_kind_of_frame_it_falls_in(tmp_path, name, packet):
    path = write_film(tmp_path / name)
    cut(path, sum(sorted(spans(path))[packet]) // 2)
    with pytest.raises(InputError, match="is truncated"):
        play(path)


def test_a_raw_jpeg_that_lacks_only_its_end_is_a_cut(tmp_path):
    path = write_film(tmp_path / "a.mjpeg", "mjpeg")
    cut(path, path.stat().st_size - 2)
    with pytest.raises(InputError, match="is truncated"):
        play(path)


def test_a_change_of_size_is_named(tmp_path):
    path = write_film(tmp_path / "a.h264")
    larger = write_film(tmp_path / "b.h264", pictures=numbered(shape=(96, 128)))
    path.write_bytes(path.read_bytes() + larger.read_bytes())
    with pytest.raises(InputError, match="from 64 × 48 to 128 × 96 pixels at frame 30"):
        play(path)


@pytest.mark.parametrize("cover", [False, True])
def test_sound_is_not_a_film_even_with_cover_art(tmp_path, cover):
    with av.open(str(tmp_path / "a.mp4"), "w") as file:
        packets = add_sound(file, 1)
        if cover:
            art = file.add_stream("mjpeg")
            art.width, art.height, art.pix_fmt, art.disposition = 64, 48, "yuvj420p", Disposition.attached_pic
            packets += art.encode(av.VideoFrame.from_ndarray(numbered()[0], "gray"))
        file.mux(packets)
    with pytest.raises(InputError, match="holds sound but no video"):
        open_camera(str(tmp_path / "a.mp4"))


@pytest.mark.parametrize("name", ["a.mp4", "a.h264", "a.mjpeg", "a.nfo", "a.bin"])
@pytest.mark.parametrize("lines", [0, 160])
def test_text_and_empty_files_are_not_films(tmp_path, caplog, name, lines):
    (tmp_path / name).write_text("The fleet sails at dawn.\n" * lines)
    with pytest.raises(InputError, match="is not a video"):
        play(tmp_path / name)
    assert not caplog.messages


def test_closing_ends_the_film(tmp_path):
    with open_camera(str(write_film(tmp_path / "a.mp4"))) as camera:
        frames = camera.frames()
        assert next(frames).number == 0
    assert [*frames, *camera.frames()] == []


def test_ffmpeg_is_loaded_only_for_a_video():
    code = "import sys, foretop.commands.track; print('av' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"

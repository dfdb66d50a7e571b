import sys
from itertools import islice

import numpy as np
import pytest

from tests.support.fake_picamera2 import FakePi, held_to, real_picamera2
from vision.cameras import CameraError, open_camera
from vision.cameras.exposure import locked_exposure


@pytest.fixture(scope="module")
def real():
    return real_picamera2()


@pytest.fixture
def pi(real, monkeypatch):
    fake = FakePi(real)
    monkeypatch.setitem(sys.modules, "picamera2", fake)
    yield fake
    fake.unwedge.set()
    assert all(request.releases == 1 for request in fake.requests)
    assert fake.wedged or all(device.closed for device in fake.devices)


def test_the_fake_refuses_what_the_real_package_would(real):
    class Lax:
        def stop(self, **_):
            return "stopped"

        halt = stop

    device = held_to(real.Picamera2, Lax())
    assert device.stop() == "stopped"
    with pytest.raises(TypeError):
        device.stop(timeout=1)
    with pytest.raises(AttributeError):
        device.halt()


def test_frames_are_the_mapped_grey_plane_without_its_padding(pi):
    with open_camera("pi") as camera:
        for number, frame in enumerate(islice(camera.frames(), 3)):
            assert (frame.number, frame.time_s) == (number, pi.clock_ns / 1e9)
            assert frame.pixels.shape == (400, 704)
            assert (frame.pixels == 100).all()
            assert np.shares_memory(frame.pixels, pi.requests[-1].buffer)
        assert camera.mode == "imx708_wide 704x400 crop 704x400+0+0"
    camera.close()
    configuration = pi.devices[0].configuration
    assert configuration["sensor"] == {"output_size": (704, 400), "bit_depth": 10}
    assert (configuration["main"]["format"], configuration["queue"]) == ("YUV420", False)
    assert (configuration["buffer_count"], pi.devices[0].controls["Sharpness"]) == (3, 0)


def test_a_still_is_exposed_after_the_call_and_can_be_kept(pi):
    with open_camera("pi", half_size=True) as camera:
        still = camera.still()
    assert pi.devices[0].flushes == [True]
    assert still.pixels.shape == (200, 352)
    assert (still.pixels == 100).all()


def test_a_slow_rate_skips_frames(pi):
    with open_camera("pi", fps=1) as camera:
        assert np.diff([frame.time_s for frame in islice(camera.frames(), 3)]) == pytest.approx([1, 1])


@pytest.mark.parametrize(("saved", "position", "cycles"), [(None, 0.75, 1), (4.0, 4.0, 0), (0.0, 0.0, 0)])
def test_focus_is_found_once_and_survives_a_stall(pi, saved, position, cycles):
    with open_camera("pi", lens_position=saved) as camera:
        frames = camera.frames()
        next(frames)
        pi.stalls, pi.sharp_at = 2, 9.0
        assert next(frames).number == 1
        assert camera.lens_position == position
    assert [device.focus_cycles for device in pi.devices] == [cycles, 0, 0]
    assert all(
        (each.controls["AfMode"], each.controls["LensPosition"]) == (0, position) for each in pi.devices
    )


def test_a_focus_that_was_not_found_is_locked_but_not_offered_for_saving(pi, caplog):
    pi.sharp_at = None
    with open_camera("pi") as camera:
        assert (camera.lens_position, pi.devices[0].controls["AfMode"]) == (None, 0)
    assert "nothing to focus on" in caplog.text


def test_a_second_camera_with_a_fixed_lens(pi):
    pi.cameras.append({"Model": "imx219", "Id": "/base/i2c/imx219@10", "Num": 1})
    pi.fixed_focus = True
    with open_camera("pi:1", lens_position=2) as camera:
        assert (camera.mode.split()[0], camera.lens_position) == ("imx219", None)


@pytest.mark.parametrize(
    ("metered", "mains_hz", "locked"),
    [
        ((23_000, 2), 50, (20_000, 2.3)),
        ((23_000, 2), 60, (16_667, 2.76)),
        ((24_990, 2), 60, (25_000, 2)),
        ((6000, 2), 50, (10_000, 1.2)),
        ((4000, 1), 50, (4000, 1)),
        ((80_000, 2), None, (40_000, 4)),
        ((100_000, 16), 50, (100_000, 16)),
    ],
)
def test_exposure_is_whole_flickers_unless_that_would_saturate(metered, mains_hz, locked):
    assert locked_exposure(*metered, (1, 16), mains_hz) == pytest.approx(locked, rel=1e-3)


def test_exposure_holds_through_a_shadow_but_follows_dusk(pi):
    with open_camera("pi", mains_hz=50) as camera:
        frames, device = camera.frames(), pi.devices[0]
        next(frames)
        pi.level, pi.metered = 30, (40_000, 4.0)
        list(islice(frames, 10))
        assert (device.controls["ExposureTime"], device.controls["AnalogueGain"]) == (20_000, 2.3)
        list(islice(frames, 25))
        assert (device.controls["ExposureTime"], device.controls["AnalogueGain"]) == (40_000, 4)


def test_short_of_memory_it_takes_fewer_buffers_of_the_same_size(pi):
    pi.most_buffers = 2
    with open_camera("pi") as camera:
        assert camera.still().pixels.shape == (400, 704)
    assert pi.devices[0].configuration["buffer_count"] == 2


@pytest.mark.parametrize(
    ("source", "fault", "message"),
    [
        ("pi", {"cameras": []}, "No Pi camera.*ribbon cable"),
        ("pi", {"cameras": [{"Model": "C920", "Id": "/base/usb@0"}]}, "No Pi camera"),
        ("pi:1", {}, r"has pi:0 \(imx708_wide\)"),
        ("pi", {"busy": True}, "is busy"),
        ("pi", {"most_buffers": 0}, "too little camera memory"),
        ("pi", {"substitute_px": (320, 200)}, "instead of its full-field mode"),
        ("pi", {"crop": (100, 50, 504, 300)}, "only part of its field"),
        ("pi", {"stalls": 1}, "timed out"),
    ],
)
def test_each_failure_to_open_has_its_own_message(pi, source, fault, message):
    vars(pi).update(fault)
    with pytest.raises(CameraError, match=message):
        open_camera(source)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"stalls": 99}, "gives no pictures"),
        ({"stalls": 1, "cameras": []}, "No Pi camera"),
        ({"stalls": 1, "crop": (2, 0, 702, 400)}, "recalibrate"),
        ({"stalls": 1, "wedged": True}, "will not shut down"),
    ],
)
def test_a_camera_that_cannot_be_brought_back(pi, fault, message):
    with open_camera("pi", timeout_s=0.05 if "wedged" in fault else 30.0) as camera:
        vars(pi).update(fault)
        with pytest.raises(CameraError, match=message):
            next(camera.frames())


@pytest.mark.parametrize(
    ("error", "message"),
    [
        ("ValueError('numpy.dtype size changed')", "broken.*numpy.dtype"),
        ("ModuleNotFoundError('no libcamera', name='libcamera')", "broken.*libcamera"),
        ("ModuleNotFoundError(name='picamera2')", "not installed"),
    ],
)
def test_a_bad_installation_is_not_called_a_missing_camera(tmp_path, monkeypatch, error, message):
    (tmp_path / "picamera2.py").write_text(f"raise {error}")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CameraError, match=message):
        open_camera("pi")

"""A Pi camera that fails as real ones are reported to, held to the real picamera2's signatures."""

import importlib
import importlib.util
import os
import sys
import threading
from types import SimpleNamespace
from unittest.mock import MagicMock, create_autospec

import numpy as np
import pytest

SENSOR_PX = (704, 400)
STRIDE = 768
JUNK = 255
_PI_ONLY = [
    "libcamera",
    "videodev2",
    "prctl",
    "piexif",
    "simplejpeg",
    "pidng",
    "pidng.camdefs",
    "pidng.core",
    "pykms",
    "kms",
    "av",
]


class _Anything:
    def __init__(self, *_, **__):
        pass

    def __str__(self):
        return "anything"


def real_picamera2():
    """The real package, imported over stand-ins for the modules that only a Pi has."""
    if importlib.util.find_spec("picamera2") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("picamera2 is not installed")
    stand_ins = {name: MagicMock() for name in _PI_ONLY}
    for name in ("Transform", "ColorSpace", "Size", "Rectangle"):
        spaces = dict.fromkeys(("Sycc", "Smpte170m", "Rec709"), _Anything)
        setattr(stand_ins["libcamera"], name, type(name, (_Anything,), spaces))
    with pytest.MonkeyPatch.context() as patch:
        for name, module in stand_ins.items():
            patch.setitem(sys.modules, name, module)
        package = importlib.import_module("picamera2")
    for name in [name for name in sys.modules if name.partition(".")[0] == "picamera2"]:
        del sys.modules[name]
    return package


def held_to(real, fake):
    """Wraps a fake so that a method or an argument that the real class lacks is an error."""

    class Held:
        def __getattr__(self, name):
            if not callable(value := getattr(fake, name)):
                return value
            return create_autospec(
                getattr(real, name), side_effect=lambda _, *a, **k: value(*a, **k)
            ).__get__(self)

    return Held()


class FakePi:
    """Stands in for the package. Tests set its fields to arrange the hall and the faults."""

    def __init__(self, real):
        self.real = real
        self.cameras = [{"Model": "imx708_wide", "Id": "/base/i2c/imx708@1a", "Num": 0}]
        self.busy = self.wedged = self.fixed_focus = False
        self.most_buffers = 6
        self.substitute_px = None
        self.crop = (0, 0, *SENSOR_PX)
        self.stalls = 0
        self.sharp_at = 0.75
        self.metered = (23_000, 2.0)
        self.level = 100
        self.clock_ns = 5 * 10**9
        self.devices, self.requests = [], []
        self.unwedge = threading.Event()
        self.Picamera2 = create_autospec(real.Picamera2.__init__.__get__(self), side_effect=self._open)
        self.Picamera2.global_camera_info = create_autospec(
            real.Picamera2.global_camera_info, side_effect=lambda: self.cameras
        )
        self.MappedArray = create_autospec(real.MappedArray.__init__.__get__(self), side_effect=_Mapping)

    def _open(self, camera_num):
        self.cameras[camera_num]
        if self.busy or any(not device.closed for device in self.devices):
            cause = RuntimeError("Failed to acquire camera: Device or resource busy")
            raise RuntimeError("Camera __init__ sequence did not complete.") from cause
        self.devices.append(_Device(self, camera_num))
        return held_to(self.real.Picamera2, self.devices[-1])


class _Mapping:
    def __init__(self, request, stream, write):
        assert (stream, write) == ("main", False)
        self.request = request

    def __enter__(self):
        return SimpleNamespace(array=self.request.buffer)

    def __exit__(self, *_):
        assert not self.request.releases, "unmapped after its release"


class _Request:
    def __init__(self, size_px, level, metadata):
        width, height = size_px
        self.buffer = np.full((height * 3 // 2, STRIDE), JUNK, np.uint8)
        self.buffer[:height, :width] = level
        self.metadata = metadata
        self.releases = 0

    def get_metadata(self):
        return self.metadata

    def release(self):
        self.releases += 1
        self.buffer[:] = JUNK


class _Device:
    sensor_resolution = SENSOR_PX
    sensor_format = "SRGGB10_CSI2P"

    def __init__(self, pi, number):
        self.pi = pi
        self.camera_properties = pi.cameras[number]
        names = "FrameDurationLimits Sharpness NoiseReductionMode AeFlickerMode AeFlickerPeriod ExposureTime"
        names += "" if pi.fixed_focus else " AfMode LensPosition"
        self.camera_controls = dict.fromkeys(names.split(), (0, 32, 1)) | {"AnalogueGain": (1.0, 16.0, 1.0)}
        self.controls, self.flushes = {}, []
        self.started = self.closed = self.job_queued = False
        self.focus_cycles = 0

    def create_still_configuration(self, **arguments):
        # The real method, so that it checks the streams and supplies its own defaults.
        real = self.pi.real.Picamera2
        camera = MagicMock(
            sensor_resolution=SENSOR_PX,
            sensor_format=self.sensor_format,
            camera_controls=self.camera_controls,
            _make_initial_stream_config=real._make_initial_stream_config,
            _raw_stream_ignore_list=[],
            align_stream=real.align_stream,
        )
        return real.create_still_configuration(camera, **arguments)

    def configure(self, configuration):
        if configuration["buffer_count"] > self.pi.most_buffers:
            raise OSError(12, "Cannot allocate memory")
        self.set_controls(configuration["controls"])
        self.configuration = configuration
        configuration["main"]["stride"] = STRIDE
        if self.pi.substitute_px:
            configuration["sensor"]["output_size"] = self.pi.substitute_px

    def camera_configuration(self):
        return self.configuration

    def set_controls(self, controls):
        if unknown := controls.keys() - self.camera_controls.keys():
            raise RuntimeError(f"Control {unknown} is not advertised by libcamera")
        self.controls |= controls

    def start(self):
        self.started = True

    def autofocus_cycle(self, wait):
        self.capture_metadata(wait)
        self.focus_cycles += 1
        self.controls |= {"AfMode": 1, "LensPosition": self.pi.sharp_at or 1.0}
        return self.pi.sharp_at is not None

    def capture_metadata(self, wait):
        assert type(wait) is float, "an untimed capture can block for ever"
        assert self.started
        if self.pi.stalls:
            self.pi.stalls -= 1
            self.job_queued = True
            raise TimeoutError
        self.pi.clock_ns += self.controls["FrameDurationLimits"][0] * 1000
        return {
            "SensorTimestamp": self.pi.clock_ns,
            "ScalerCrop": self.pi.crop,
            "ExposureTime": self.controls.get("ExposureTime") or self.pi.metered[0],
            "AnalogueGain": self.controls.get("AnalogueGain") or self.pi.metered[1],
        } | ({} if self.pi.fixed_focus else {"LensPosition": self.controls.get("LensPosition", 1.0)})

    def capture_request(self, wait, flush):
        assert all(request.releases for request in self.pi.requests), "a held request starves capture"
        self.flushes.append(flush)
        request = _Request(self.configuration["main"]["size"], self.pi.level, self.capture_metadata(wait))
        self.pi.requests.append(request)
        return held_to(self.pi.real.CompletedRequest, request)

    def cancel_all_and_flush(self):
        self.job_queued = False

    def stop(self):
        if self.job_queued or self.pi.wedged:
            self.pi.unwedge.wait()
        self.started = False

    def close(self):
        self.closed = True

"""Reads frames from a Raspberry Pi camera."""

import contextlib
import logging
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from vision.cameras.camera import Camera, CameraError, Frame
from vision.cameras.exposure import LightWatch, flicker_period_us, locked_exposure
from vision.cameras.pi_device import CABLE_CURE, configure, import_picamera2, open_device, shut
from vision.cameras.settings import CameraSettings

_log = logging.getLogger(__name__)

# libcamera's enumerations, as numbers, so that only picamera2 need be imported.
_FOCUS_MANUAL, _FLICKER_MANUAL, _DENOISE_OFF, _DENOISE_FAST = 0, 1, 0, 1

_SENSOR_FPS = 10.0
"""What every full-field mode can reach."""
_SLOWEST_SENSOR_FPS = 5.0
"""Focusing and metering take a number of frames, so slower rates come from skipping frames instead."""
_FOCUS_TIMEOUT_S = 15.0
_SETTLING_FRAMES = 30
_CONTROL_LAG_FRAMES = 8
_REOPENINGS = 2
# What picamera2 raises when a camera stops answering. TimeoutError is an OSError.
_FAULTS = (OSError, RuntimeError)


class PiCamera(Camera):
    """A camera on the Pi's ribbon cable, with its focus and exposure locked. Use it from one thread."""

    live = True

    def __init__(self, number: int, settings: CameraSettings) -> None:
        self._picamera2 = import_picamera2()
        self._number = number
        self._settings = settings
        self._lens_position = settings.lens_position
        self._is_sharp = True
        self._mode: str | None = None
        self._device: Any = None
        self._loan = contextlib.ExitStack()
        self._light = LightWatch()
        self._count = 0
        self._due_ns = 0
        self._closed = False
        try:
            self._start()
        except BaseException as error:
            self.close()
            if isinstance(error, _FAULTS) and not isinstance(error, CameraError):
                raise _stalled(error) from error
            raise

    @property
    def mode(self) -> str | None:
        return self._mode

    @property
    def lens_position(self) -> float | None:
        # A failed search leaves the lens locked all the same, but nowhere worth saving.
        return self._lens_position if self._is_sharp else None

    def frames(self) -> Iterator[Frame]:
        while not self._closed:
            yield self._next_frame(fresh=False)

    def still(self) -> Frame:
        frame = self._next_frame(fresh=True)
        kept = replace(frame, pixels=frame.pixels.copy())
        self._loan.close()
        return kept

    def close(self) -> None:
        self._closed = True
        if not self._stop():
            _log.warning("The Pi camera would not shut down. It will be free when this process ends.")

    def _stop(self) -> bool:
        with contextlib.suppress(*_FAULTS):
            self._loan.close()
        device, self._device = self._device, None
        return device is None or shut(device, self._settings.timeout_s)

    def _next_frame(self, *, fresh: bool) -> Frame:
        if self._closed:
            raise CameraError("The Pi camera is closed. Open it again.")
        for _ in range(1 + _REOPENINGS):
            try:
                self._loan.close()
                if self._device is None:
                    self._start()
                elif self._settings.lock_exposure and self._light.has_changed:
                    self._device.set_controls({"ExposureTime": 0, "AnalogueGain": 0})
                    self._lock_exposure()
                return self._borrow_frame(fresh=fresh)
            except _FAULTS as error:
                fault = error
                _log.warning("The Pi camera failed: %r", error)
                if not self._stop():
                    raise CameraError(
                        f"The Pi camera has stalled and will not shut down. Restart Foretop. {CABLE_CURE}"
                    ) from error
        if isinstance(fault, CameraError):
            raise fault
        raise _stalled(fault) from fault

    def _borrow_frame(self, *, fresh: bool) -> Frame:
        while True:
            request = self._device.capture_request(wait=self._settings.timeout_s, flush=fresh or None)
            self._loan.callback(request.release)
            stamp_ns = request.get_metadata()["SensorTimestamp"]
            if fresh or stamp_ns >= self._due_ns:
                break
            self._loan.close()
        if (fps := self._settings.fps) and fps < _SLOWEST_SENSOR_FPS:
            self._due_ns = stamp_ns + round(1e9 / fps - 0.5e9 / _SLOWEST_SENSOR_FPS)
        mapped = self._loan.enter_context(self._picamera2.MappedArray(request, "main", write=False))
        # Rows are padded out to the stride, and the colour planes lie below the grey one.
        width, height = self._size_px
        pixels = mapped.array[:height, :width]
        pixels.flags.writeable = False
        self._light.see(pixels)
        self._count += 1
        return Frame(pixels, self._count - 1, stamp_ns / 1e9)

    def _start(self) -> None:
        self._device = device = open_device(self._picamera2, self._number)
        if "LensPosition" not in device.camera_controls:
            self._lens_position = None
        self._size_px = configure(device, self._controls(), half_size=self._settings.half_size)
        device.start()
        self._check_mode()
        if self._lens_position is not None:
            self._await("LensPosition", self._lens_position)
        elif "LensPosition" in device.camera_controls:
            self._focus()
        if self._settings.lock_exposure:
            self._lock_exposure()

    def _controls(self) -> dict[str, Any]:
        settings = self._settings
        frame_us = round(1e6 / max(settings.fps or _SENSOR_FPS, _SLOWEST_SENSOR_FPS))
        controls: dict[str, Any] = {
            "FrameDurationLimits": (frame_us, frame_us),
            # Sharpening puts haloes round a tag's edges.
            "Sharpness": 0.0,
            "NoiseReductionMode": _DENOISE_FAST if settings.denoise else _DENOISE_OFF,
        }
        if settings.mains_hz:
            period_us = round(flicker_period_us(settings.mains_hz))
            controls |= {"AeFlickerMode": _FLICKER_MANUAL, "AeFlickerPeriod": period_us}
        if self._lens_position is not None:
            controls |= {"AfMode": _FOCUS_MANUAL, "LensPosition": self._lens_position}
        offered = self._device.camera_controls
        return {name: value for name, value in controls.items() if name in offered}

    def _metadata(self) -> dict[str, Any]:
        return dict(self._device.capture_metadata(wait=self._settings.timeout_s))

    def _check_mode(self) -> None:
        left, top, crop_width, crop_height = self._metadata()["ScalerCrop"]
        width, height = self._size_px
        model = self._device.camera_properties["Model"]
        mode = f"{model} {width}x{height} crop {crop_width}x{crop_height}+{left}+{top}"
        if crop_width * crop_height < 0.97 * math.prod(self._device.sensor_resolution):
            raise CameraError(f"The Pi camera sees only part of its field ({mode}). Run it at full size.")
        if self._mode not in (None, mode):
            raise CameraError(f"The Pi camera changed from {self._mode} to {mode}. Restart and recalibrate.")
        self._mode = mode

    def _focus(self) -> None:
        self._is_sharp = self._device.autofocus_cycle(wait=_FOCUS_TIMEOUT_S)
        if not self._is_sharp:
            _log.warning("The Pi camera found nothing to focus on. Lay the anchors, then start it again.")
        self._lens_position = float(self._metadata()["LensPosition"])
        self._device.set_controls({"AfMode": _FOCUS_MANUAL, "LensPosition": self._lens_position})

    def _lock_exposure(self) -> None:
        lights: list[float] = []
        for _ in range(_SETTLING_FRAMES):
            metered = self._metadata()
            lights.append(metered["ExposureTime"] * metered["AnalogueGain"])
            if len(lights) > _CONTROL_LAG_FRAMES and max(lights[-4:]) <= 1.03 * min(lights[-4:]):
                break
        gains = self._device.camera_controls["AnalogueGain"][:2]
        exposure_us, gain = locked_exposure(
            metered["ExposureTime"], metered["AnalogueGain"], gains, self._settings.mains_hz
        )
        self._device.set_controls({"ExposureTime": exposure_us, "AnalogueGain": gain})
        self._await("ExposureTime", exposure_us)
        self._light = LightWatch()

    def _await(self, control: str, wanted: float) -> None:
        """Passes over the frames that were under way before a control took effect."""
        for _ in range(2 * _CONTROL_LAG_FRAMES):
            if math.isclose(self._metadata().get(control, math.nan), wanted, rel_tol=0.02, abs_tol=0.02):
                return
        _log.warning("The Pi camera did not confirm %s = %g.", control, wanted)


def _stalled(error: BaseException) -> CameraError:
    reason = "it timed out" if isinstance(error, TimeoutError) else error
    return CameraError(f"The Pi camera gives no pictures ({reason}). {CABLE_CURE}")

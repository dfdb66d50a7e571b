"""Opens a USB or built-in camera, in the way that each system needs."""

import os
import sys
from pathlib import Path

import cv2

from vision.cameras.camera import Camera, CameraError
from vision.cameras.captures import open_capture
from vision.cameras.finding import linux_cameras
from vision.cameras.live import LiveCapture
from vision.cameras.settings import CameraSettings

_BUSY = "Close any other program that is using it, and plug it in again."
_CURES = {
    "darwin": "If the Mac asks, let the terminal use the camera; or allow that in System Settings, under "
    f"Privacy & Security. {_BUSY}",
    "win32": f"{_BUSY} In Settings, under Privacy, let desktop apps use the camera.",
}
_BACKENDS = {"darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}
# USB 2 carries full-size frames only as JPEGs. The driver answers a huge size with its largest.
_JPEGS = [(cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little"))]
_LARGEST = [(cv2.CAP_PROP_FRAME_WIDTH, 10_000), (cv2.CAP_PROP_FRAME_HEIGHT, 10_000)]


def usb_device(number: int, devices: Path = Path("/dev")) -> Path | int:
    """Returns the device of the USB camera with that number, counted from 0."""
    if sys.platform != "linux":
        return number
    cameras = linux_cameras(devices)
    if cameras and number >= len(cameras):
        raise CameraError(f"There is no usb:{number}. The last USB camera is usb:{len(cameras) - 1}.")
    return cameras[number] if cameras else devices / f"video{number}"


def _identity(device: Path | int) -> str:
    """Returns what tells this camera from the computer's others, by whichever path it was named."""
    if isinstance(device, int):
        return str(device)
    by_id = next((each for each in linux_cameras() if each.resolve() == device.resolve()), device)
    return by_id.name.removeprefix("usb-").removesuffix("-video-index0")[:80]


def open_usb(device: Path | int, settings: CameraSettings, system: str = sys.platform) -> Camera:
    """On a Mac, call it from the main thread."""
    if isinstance(device, Path):
        if not device.exists():
            raise CameraError(f"There is no USB camera at {device}. Plug it in, or try another socket.")
        if not os.access(device, os.R_OK | os.W_OK):
            raise CameraError(f"This user may not open {device}. Add the user to the group called video.")
    source = device if isinstance(device, int) else str(device)
    backend = cv2.CAP_V4L2 if isinstance(device, Path) else _BACKENDS.get(system, cv2.CAP_ANY)
    # DirectShow forgets the format whenever it is given a size. V4L2 picks the size to suit the format.
    wanted = _LARGEST + _JPEGS if backend == cv2.CAP_DSHOW else _JPEGS + _LARGEST

    def connect() -> cv2.VideoCapture:
        capture = open_capture(source, backend)
        for name, value in wanted:
            capture.set(name, value)
        if settings.lens_position is not None:
            capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
            capture.set(cv2.CAP_PROP_FOCUS, settings.lens_position)
        return capture

    if backend == cv2.CAP_AVFOUNDATION:
        # The Mac asks for permission only if the main thread opens the camera, and the capture has its own.
        open_capture(source, backend).release()
    return LiveCapture(
        connect,
        f"USB camera {device}",
        _CURES.get(system, _BUSY),
        settings,
        mode=f"USB camera {_identity(device)}",
        grab_waits=backend != cv2.CAP_DSHOW,
    )

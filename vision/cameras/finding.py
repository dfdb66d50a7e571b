"""Finds what cameras this computer has, without switching any of them on."""

import importlib.util
import json
import platform
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

_PROFILER = ("/usr/sbin/system_profiler", "-json", "SPCameraDataType")


@dataclass(frozen=True)
class UsbCamera:
    source: str
    """What `open_camera` takes for it."""
    name: str


def may_be_pi(root: Path = Path("/")) -> bool:
    """Returns False on a computer that is plainly no Raspberry Pi."""
    try:
        return b"Raspberry Pi" in (root / "proc/device-tree/model").read_bytes()
    except OSError:
        # A container may hide the model's name.
        is_arm_linux = sys.platform == "linux" and platform.machine().startswith(("arm", "aarch"))
        return is_arm_linux and importlib.util.find_spec("picamera2") is not None


def linux_cameras(devices: Path = Path("/dev")) -> list[Path]:
    # A Pi has a dozen video devices of its own, and a name by id survives being plugged in again.
    return sorted(devices.glob("v4l/by-id/usb-*-video-index0"))


def usb_cameras(system: str = sys.platform, root: Path = Path("/")) -> list[UsbCamera]:
    """Returns the USB and built-in cameras. If the system will not name them, it guesses at two."""
    if system == "linux":
        return [UsbCamera(str(each), _linux_name(each, root)) for each in linux_cameras(root / "dev")]
    names = _windows_names() if system == "win32" else _mac_names()
    if names is None:
        names = ["The first camera, if there is one", "The second camera, if there is one"]
    return [UsbCamera(f"usb:{number}", name) for number, name in enumerate(names)]


def _linux_name(device: Path, root: Path) -> str:
    try:
        told = (root / "sys/class/video4linux" / device.resolve().name / "name").read_bytes()
    except OSError:
        return re.sub("^usb-|-video-index0$", "", device.name).replace("_", " ")
    # The driver often repeats the name after a colon, and cuts it short.
    return told.decode(errors="replace").partition(":")[0].strip()


def _windows_names() -> list[str] | None:
    """FFmpeg and OpenCV both count DirectShow's devices in the order in which Windows lists them."""
    import av

    try:
        devices = av.enumerate_input_devices("dshow")
    except (ValueError, av.FFmpegError):
        return None
    return [each.description for each in devices if "video" in each.media_types]


def _mac_names() -> list[str] | None:
    """OpenCV counts a Mac's cameras in the order of their ids."""
    try:
        said = subprocess.run(_PROFILER, capture_output=True, timeout=6, check=True).stdout
        cameras = sorted(json.loads(said)["SPCameraDataType"], key=lambda each: each["spcamera_unique-id"])
        return [each["_name"] for each in cameras]
    except (OSError, subprocess.SubprocessError, ValueError, KeyError):
        return None

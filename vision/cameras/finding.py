"""Finds what cameras this computer has, without switching any of them on."""

import importlib.util
import platform
import sys
from pathlib import Path


def may_be_pi(root: Path = Path("/")) -> bool:
    """Returns False on a computer that is plainly no Raspberry Pi."""
    try:
        return b"Raspberry Pi" in (root / "proc/device-tree/model").read_bytes()
    except OSError:
        # A container may hide the model's name.
        is_arm_linux = sys.platform == "linux" and platform.machine().startswith(("arm", "aarch"))
        return is_arm_linux and importlib.util.find_spec("picamera2") is not None

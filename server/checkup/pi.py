"""Reads the Pi's hotspot settings, and asks the Pi to shut down or restart. See deploy/."""

import time
from pathlib import Path
from typing import Literal

from tabletop import InputError
from tabletop.files.json_store import JsonStore, StoredModel

Power = Literal["poweroff", "reboot"]
_PATIENCE_S = 4.0


class Hotspot(StoredModel):
    name: str
    password: str
    address: str


def read_hotspot(path: Path | None) -> Hotspot | None:
    try:
        return JsonStore(path, Hotspot).read() if path else None
    except InputError:
        return None


def ask_for_power(folder: Path | None, wanted: Power, patience_s: float = _PATIENCE_S) -> None:
    """Asks for a shutdown or restart, by leaving a file that systemd watches for and takes away."""
    if folder is None:
        raise InputError("Only an installed Foretop can shut its computer down. Stop this one with Ctrl-C.")
    request, deadline_s = folder / wanted, time.monotonic() + patience_s
    try:
        request.touch()
    except OSError as error:
        raise InputError(f"The Pi cannot be asked ({error.strerror}). Run the installer again.") from None
    while request.exists():
        if time.monotonic() > deadline_s:
            # Left lying, it might be obeyed in the middle of a game.
            request.unlink(missing_ok=True)
            raise InputError(f"The Pi did not answer. Log in to it, and run: sudo {wanted}")
        time.sleep(0.05)

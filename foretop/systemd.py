"""Tells systemd that the server is up, and that it still answers."""

import contextlib
import os
import socket
import sys
import threading
from collections.abc import Callable, Iterator


def _tell(message: str) -> None:
    if sys.platform == "win32":
        return
    address = os.environ["NOTIFY_SOCKET"]
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as notify:
        notify.settimeout(1)  # A full queue must not keep the server from stopping.
        notify.sendto(message.encode(), "\0" + address[1:] if address.startswith("@") else address)


@contextlib.contextmanager
def reporting(is_well: Callable[[], bool]) -> Iterator[None]:
    """Pings systemd's watchdog, if any, while `is_well`. A camera's faults should not count against that."""
    if not os.environ.get("NOTIFY_SOCKET"):
        yield
        return
    every_s, stopping = int(os.environ.get("WATCHDOG_USEC", 60_000_000)) / 4e6, threading.Event()

    def report() -> None:
        while not stopping.is_set():
            if is_well():
                _tell("READY=1\nWATCHDOG=1")
            stopping.wait(every_s)

    threading.Thread(target=report, name="watchdog", daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        _tell("STOPPING=1")

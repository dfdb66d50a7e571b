"""The real server in a process of its own, watching the demo's hall."""

import contextlib
import multiprocessing
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from benchmarks.devices import LOOPBACK, Device
from foretop.demo.hall import DemoHall
from foretop.demo.staged_attacks import StagedAttacks
from foretop.serving import run_server
from server import Access, Host


@dataclass(frozen=True)
class Server:
    pid: int
    folder: Path
    referee: Device


def _serve(hall: DemoHall, folder: Path, pipe: Connection) -> None:
    access = Access(folder)
    with (
        Host(LOOPBACK, 0) as host,
        run_server(host, access, folder, hall.watch(), hall),
        hall.running(StagedAttacks(hall).script()),
    ):
        pipe.send((host.port, f"{access.cookie_name}={access.open_session()}"))
        with contextlib.suppress(EOFError):
            pipe.recv()


@contextlib.contextmanager
def serving(hall: DemoHall) -> Iterator[Server]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    with tempfile.TemporaryDirectory(prefix="foretop-") as folder:
        process = context.Process(target=_serve, args=(hall, Path(folder), theirs))
        process.start()
        theirs.close()
        try:
            yield Server(process.pid or 0, Path(folder), Device(*ours.recv()))
        finally:
            ours.close()
            process.join(20)
            process.kill()

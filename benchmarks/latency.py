"""How long the referee waits: `python -m benchmarks.latency`.

A simulated hall is watched by the real lookout, and a client follows the real event stream on loopback.
Each wait runs from the change in the hall, so it includes waiting for a frame and drawing that frame.
"""

import http.cookiejar
import json
import math
import multiprocessing
import random
import statistics
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

import vision
from foretop.demo.staged_attacks import FLEET, STATIONS
from foretop.serving import run_server
from server import Access, Host, referee_path
from tabletop import Pose
from vision.cameras import Camera
from vision.lookout import FloorWatcher, Watch
from vision.simulator import Cover, Hall, Optics, SimulatedCamera

OPTICS = Optics(position_in=(108.0, 60.0, 92.0), tilt_deg=(1.0, -1.0, 0.5), size_px=(2304, 1296))
TORPEDO, NEWCOMER = 100, 9
_PATIENCE_S = 10.0
State = dict[str, Any]


class Stage:
    """A hall in the camera's process, arranged from this one."""

    def __init__(self, fps: float) -> None:
        self._fps = fps
        self.run_in = multiprocessing.RawValue("d", 0.0)
        self.newcomer_x_in = multiprocessing.RawValue("d", math.nan)
        self.covered = multiprocessing.RawValue("b", False)

    def open_camera(self) -> Camera:
        hall = Hall(OPTICS, FLEET, seed=1)
        for tag, pose in STATIONS.items():
            hall.place(tag, pose)

        def set_out(_: float) -> None:
            x_in, run_in = self.newcomer_x_in.value, self.run_in.value
            hall.remove(NEWCOMER)
            hall.remove(TORPEDO)
            if not math.isnan(x_in):
                hall.place(NEWCOMER, Pose(x_in, 75, 1))
            if not math.isnan(run_in):
                hall.place(TORPEDO, Pose(95, 28.5, math.pi).ahead(run_in))
            hall.people[:] = [Cover((x_in, 75), height_in=6)] if self.covered.value else []

        return SimulatedCamera(hall, self._fps, set_out)


class Client:
    def __init__(self, origin: str, path: str) -> None:
        cookies = urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
        self._origin, self._web = (
            origin,
            urllib.request.build_opener(cookies, urllib.request.ProxyHandler({})),
        )
        self.get(path)
        self._states = self._stream()
        self._edition, self._hits = "", 0
        self.state = next(self._states)

    def get(self, path: str) -> bytes:
        with self._web.open(self._origin + path) as response:
            return bytes(response.read())

    def _stream(self) -> Iterator[State]:
        while True:
            with self._web.open(self._origin + "/api/events") as stream:
                yield from (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))

    def await_that(self, condition: Callable[[], bool], patience_s: float = _PATIENCE_S) -> float:
        began_s = time.monotonic()
        while not condition():
            if time.monotonic() - began_s > patience_s:
                raise click.ClickException(f"Nothing was reported within {patience_s:g} s.")
            self.state = next(self._states)
        return time.monotonic() - began_s

    def idle(self, seconds: float) -> None:
        """Ends out of step with the frames."""
        until_s = time.monotonic() + seconds
        self.await_that(lambda: time.monotonic() > until_s)
        time.sleep(random.uniform(0, 0.1))

    def doing(self, tag: int) -> str | None:
        return next((piece["state"] for piece in self.state["pieces"] if piece["tag"] == tag), None)

    def has_new_hit(self) -> bool:
        """Fetches the log and the picture, as the page does."""
        if self.state["log_edition"] == self._edition:
            return False
        self._edition, before = self.state["log_edition"], self._hits
        hits = [call["id"] for call in json.loads(self.get("/api/log"))["calls"] if call["verdict"] == "hit"]
        self._hits = max(hits, default=0)
        return self._hits > before and bool(self.get(f"/api/calls/{self._hits}/picture.jpg"))


def trial(stage: Stage, client: Client, lookout: FloorWatcher) -> dict[str, float]:
    waits_s = {}
    stage.newcomer_x_in.value, stage.run_in.value = random.uniform(80, 130), 0.0
    waits_s["Tag placed, to reported"] = client.await_that(lambda: client.doing(NEWCOMER) is not None)
    client.await_that(lambda: client.doing(NEWCOMER) == client.doing(TORPEDO) == "resting")
    stage.covered.value = True
    client.await_that(lambda: client.doing(NEWCOMER) == "hidden")
    client.idle(0.5)
    stage.covered.value = False
    waits_s["Tag uncovered, to reported"] = client.await_that(lambda: client.doing(NEWCOMER) != "hidden")
    client.idle(0.3)
    stage.run_in.value = 12.0
    waits_s["Torpedo at rest, to alert and picture"] = client.await_that(client.has_new_hit)
    client.idle(0.3)
    stage.newcomer_x_in.value = stage.run_in.value = math.nan
    client.await_that(lambda: client.doing(NEWCOMER) == client.doing(TORPEDO) == "hidden")
    lookout.clear(NEWCOMER)
    lookout.clear(TORPEDO)
    client.await_that(lambda: client.doing(NEWCOMER) is client.doing(TORPEDO) is None)
    client.idle(0)
    return waits_s


@click.command(help=__doc__)
@click.option("--trials", type=click.IntRange(1), default=12, show_default=True)
@click.option("--fps", type=click.FloatRange(1), default=14.0, show_default=True)
def main(trials: int, fps: float) -> None:
    random.seed(1)
    hall, stage = Hall(OPTICS, FLEET, seed=1), Stage(fps)
    survey = vision.calibrate([hall.photograph()], hall.floor(gridded=True, taped_height=True))
    with (
        tempfile.TemporaryDirectory() as folder,
        Host("127.0.0.1", 0) as host,
        run_server(
            host, Access(Path(folder)), Path(folder), Watch(stage.open_camera, survey.calibration, FLEET)
        ) as live,
    ):
        client = Client(host.local_origin, referee_path(live.app, 60))
        client.await_that(lambda: client.doing(TORPEDO) == "resting", patience_s=60)
        results = [trial(stage, client, live.lookout) for _ in range(trials)]
        rate = client.state["camera"]["frames_per_second"]
    click.echo(
        f"{trials} trials at {OPTICS.size_px[0]} × {OPTICS.size_px[1]}, measuring {rate} frames a second"
    )
    for name in results[0]:
        waits_s = [result[name] for result in results]
        click.echo(f"{name}: median {statistics.median(waits_s):.2f} s, longest {max(waits_s):.2f} s")


if __name__ == "__main__":
    main()

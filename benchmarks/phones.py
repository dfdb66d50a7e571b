"""How long an action takes with phones listening and the tracker running: `python -m benchmarks.phones`.

The server runs in a process of its own on loopback, watching the demo's hall while its hands move pieces.
Each wait runs from sending a request to reading its whole answer, and includes syncing it to the disk.
"""

import contextlib
import itertools
import json
import multiprocessing
import os
import random
import selectors
import socket
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from http.client import HTTPConnection
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import click
import numpy as np

from foretop.demo_battle import DemoBattle
from foretop.serving import station
from server import Access, Host

TARGET_MS = 100
_LOOPBACK = "127.0.0.1"
_PATIENCE_S = 120.0
_PAUSE_S = 0.1


def serve(folder: Path, pipe: Connection) -> None:
    battle, access = DemoBattle(playing=True), Access(folder)
    with Host(_LOOPBACK, 0) as host, station(host, access, folder, battle.watch(), battle):
        pipe.send((host.port, f"{access.cookie_name}={access.open_session()}"))
        with contextlib.suppress(EOFError):
            pipe.recv()


class Device:
    def __init__(self, port: int, cookie: str = "") -> None:
        self.port, self.cookie = port, cookie

    def ask(self, path: str, body: dict[str, Any] | None = None) -> tuple[int, Any]:
        with contextlib.closing(HTTPConnection(_LOOPBACK, self.port, timeout=_PATIENCE_S)) as connection:
            headers = {"Cookie": self.cookie, "Content-Type": "application/json"}
            sent = None if body is None else json.dumps(body)
            connection.request("POST" if sent else "GET", path, sent, headers)
            response = connection.getresponse()
            self.cookie = response.getheader("Set-Cookie", self.cookie).partition(";")[0]
            return response.status, json.load(response)

    def listen(self, path: str) -> socket.socket:
        stream = socket.create_connection((_LOOPBACK, self.port), _PATIENCE_S)
        # As the pages ask for it.
        stream.sendall(f"GET {path}?form=stored HTTP/1.0\r\nCookie: {self.cookie}\r\n\r\n".encode())
        if b" 200 " not in stream.recv(16):
            raise click.ClickException(f"{path} was refused.")
        return stream


def drain(streams: list[tuple[Device, str]], ready: threading.Event, done: threading.Event) -> None:
    """Reads every stream, and reconnects any that ends."""
    with selectors.DefaultSelector() as selector:
        for device, path in streams:
            selector.register(device.listen(path), selectors.EVENT_READ, (device, path))
        ready.set()
        while not done.is_set():
            for key, _ in selector.select(0.2):
                assert isinstance(key.fileobj, socket.socket)
                if not key.fileobj.recv(1 << 20):
                    selector.unregister(key.fileobj)
                    key.fileobj.close()
                    selector.register(key.data[0].listen(key.data[1]), selectors.EVENT_READ, key.data)


def requests(referee: Device, phones: dict[str, Device]) -> Iterator[tuple[str, Device, str, dict[str, Any]]]:
    """Turn after turn: each ship seals an estimate and fires it, and some shots are taken back."""
    chance = random.Random(1)
    while True:
        yield "next turn", referee, "/api/game/actions", {"action": {"type": "next_turn"}}
        game = referee.ask("/api/game")[1]["game"]
        placed = {place["tag"] for place in game["floor"]}
        ships = [c for c in game["view"]["cards"] if c["tag"] in placed and c["mounts"]]
        for count, firer in enumerate(ships):
            target = chance.choice([ship for ship in ships if ship["side"] != firer["side"]])
            range_in = referee.ask(f"/api/game/aim/{firer['tag']}/{target['tag']}")[1]["range"] or 50
            shot = {
                "firer": firer["tag"],
                "target": target["tag"],
                "estimate_in": max(chance.gauss(range_in, 4), 1),
            }
            yield (
                "estimate",
                phones[firer["side"]],
                "/api/side/actions",
                {"action": {"type": "seal_estimate", **shot}},
            )
            yield "shot", referee, "/api/game/actions", {"action": {"type": "fire", "force": True, **shot}}
            if count % 4 == 3:
                yield "undo", referee, "/api/game/undo", {}


def measure(referee: Device, phones: int, actions: int) -> None:
    deadline_s = time.monotonic() + _PATIENCE_S
    while len(referee.ask("/api/state")[1]["pieces"]) < 12:
        if time.monotonic() > deadline_s:
            raise click.ClickException("The tracker never found the fleet.")
        time.sleep(0.2)
    options = referee.ask("/api/games/options")[1]
    # Ships that are hard to sink keep every action a real one.
    cards = {card["tag"]: {"dp": "5000"} for card in options["rules"][0]["cards"]}
    scenario = {"fight_to_finish": False, "house_rules": {"ignore_spotting": True}}
    referee.ask("/api/games", {"rules": "sampson", "scenario": scenario, "cards": cards})
    streams, by_side = [(referee, "/api/events"), (referee, "/api/game/events")], {}
    for number, side in zip(range(phones), itertools.cycle(options["sides"])):
        by_side[side] = phone = Device(referee.port)
        key = referee.ask("/api/phones/invitations", {"side": side})[1]["key"]
        phone.ask("/api/side", {"key": key, "name": f"Player {number}"})
        streams.append((phone, "/api/side/events"))
    ready, done = threading.Event(), threading.Event()
    threading.Thread(target=drain, args=(streams, ready, done), daemon=True).start()
    ready.wait(_PATIENCE_S)

    waits_ms: dict[str, list[float]] = defaultdict(list)
    for kind, device, path, body in itertools.islice(requests(referee, by_side), actions):
        time.sleep(_PAUSE_S)
        began_s = time.perf_counter()
        status, _ = device.ask(path, body)
        waits_ms[kind if status == 200 else "refused"].append(1000 * (time.perf_counter() - began_s))
    state, camera = referee.ask("/api/game")[1], referee.ask("/api/state")[1]["camera"]
    done.set()

    taken = [wait for kind, waits in waits_ms.items() if kind != "refused" for wait in waits]
    listening = sum(phone["listening"] for phone in state["phones"])
    click.echo(f"{listening} phones listening. The camera, {camera['frames_per_second']} frames a second,")
    click.echo(
        f"added {state['game']['entries'] - len(taken)} entries. Load average {os.getloadavg()[0]:.1f}."
    )
    for kind, waits in [*waits_ms.items(), ("all taken", taken)]:
        median, high, most = np.percentile(waits, [50, 95, 100])
        click.echo(
            f"{kind:10} {len(waits):4}: median {median:4.0f} ms, 95% {high:4.0f} ms, most {most:4.0f} ms"
        )
    if np.percentile(taken, 95) > TARGET_MS:
        raise click.ClickException(f"The 95th percentile is over {TARGET_MS} ms.")


@click.command()
@click.option("--phones", type=click.IntRange(2, 48), default=30, show_default=True)
@click.option("--actions", type=click.IntRange(10, 2000), default=300, show_default=True)
def main(phones: int, actions: int) -> None:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    with tempfile.TemporaryDirectory(prefix="foretop-") as folder:
        server = context.Process(target=serve, args=(Path(folder), theirs))
        server.start()
        theirs.close()
        try:
            measure(Device(*ours.recv()), phones, actions)
        finally:
            ours.close()
            server.join(20)
            server.kill()


if __name__ == "__main__":
    main()

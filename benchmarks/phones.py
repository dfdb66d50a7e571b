"""How long an action takes with phones listening and the tracker running: `python -m benchmarks.phones`.

The server runs in a process of its own on loopback, watching the demo's hall while its hands move pieces.
Each wait runs from sending a request to reading its whole answer, and includes syncing it to the disk.
"""

import itertools
import os
import time
from collections import defaultdict

import click
import numpy as np

from benchmarks.devices import Device, begin_battle, listening, requests
from benchmarks.serving import serving
from foretop.demo.staged_attacks import staged_hall

TARGET_MS = 100
_PAUSE_S = 0.1


def measure(referee: Device, phones: int, actions: int) -> None:
    players = begin_battle(referee, phones)
    waits_ms: dict[str, list[float]] = defaultdict(list)
    with listening(referee, [phone for _, phone in players]):
        for kind, device, path, body in itertools.islice(requests(referee, dict(players)), actions):
            time.sleep(_PAUSE_S)
            began_s = time.perf_counter()
            status, _ = device.ask(path, body)
            waits_ms[kind if status == 200 else "refused"].append(1000 * (time.perf_counter() - began_s))
        state, camera = referee.ask("/api/game")[1], referee.ask("/api/state")[1]["camera"]

    taken = [wait for kind, waits in waits_ms.items() if kind != "refused" for wait in waits]
    heard = sum(phone["listening"] for phone in state["phones"])
    click.echo(f"{heard} phones listening. The camera, {camera['frames_per_second']} frames a second,")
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
    with serving(staged_hall()) as server:
        measure(server.referee, phones, actions)


if __name__ == "__main__":
    main()

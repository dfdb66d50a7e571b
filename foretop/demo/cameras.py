"""Runs the demo's further cameras. Each is a real node in its own process, heard through a real broker."""

import contextlib
import threading
from collections.abc import Iterator
from pathlib import Path

from foretop.demo.hall import DemoHall
from tabletop import InputError
from vision.network.broker import NOT_INSTALLED, mosquitto
from vision.network.node import Node, own_password
from vision.network.paired_nodes import PairedNodes, node_id


def pair(folder: Path, count: int) -> dict[str, str]:
    """Pairs that many cameras, and no others. Returns their passwords by id."""
    if count and not mosquitto():
        raise InputError(NOT_INSTALLED)
    passwords = {
        node_id(each): each for each in (own_password(folder / f"camera-{n}") for n in range(2, count + 2))
    }
    paired = PairedNodes(folder / "nodes.json")
    paired.waiting()
    for node in paired.nodes.keys() - passwords.keys():
        paired.unpair(node)
    for number, (node, password) in enumerate(passwords.items(), 2):
        paired.ask_to_pair(password, "", "")
        paired.pair(node, f"Camera {number}")
    return passwords


@contextlib.contextmanager
def watching(hall: DemoHall, origin: str, passwords: dict[str, str]) -> Iterator[None]:
    stopping = threading.Event()
    with contextlib.ExitStack() as stack:
        for index, password in enumerate(passwords.values(), 1):
            node = stack.enter_context(Node(origin, password, hall.opener(index)))
            thread = threading.Thread(target=node.serve, args=(stopping,), name="demo node")
            thread.start()
            stack.callback(thread.join)
        stack.callback(stopping.set)
        yield

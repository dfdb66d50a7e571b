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


def pair(folder: Path, count: int) -> dict[str, Path]:
    """Pairs that many cameras, and no others. Returns their folders by id."""
    if count and not mosquitto():
        raise InputError(NOT_INSTALLED)
    homes = [folder / f"camera-{number}" for number in range(2, count + 2)]
    folders = {node_id(own_password(home)): home for home in homes}
    paired = PairedNodes(folder / "nodes.json")
    paired.waiting()
    for node in paired.nodes.keys() - folders.keys():
        paired.unpair(node)
    for number, (node, home) in enumerate(folders.items(), 2):
        paired.ask_to_pair(own_password(home), "", "")
        paired.pair(node, f"Camera {number}")
    return folders


@contextlib.contextmanager
def watching(hall: DemoHall, origin: str, folders: dict[str, Path]) -> Iterator[None]:
    stopping = threading.Event()
    with contextlib.ExitStack() as stack:
        for index, folder in enumerate(folders.values(), 1):
            node = stack.enter_context(Node(origin, folder, hall.opener(index)))
            thread = threading.Thread(target=node.serve, args=(stopping,), name="demo node")
            thread.start()
            stack.callback(thread.join)
        stack.callback(stopping.set)
        yield

"""Keeps the nodes that the referee has paired in nodes.json, and lists those that are asking to be."""

import base64
import hashlib
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field

from tabletop import InputError
from tabletop.files.json_store import JsonStore, StoredModel
from tabletop.files.versions import keep_version
from vision.tracking.sources.node_reader import Message

MOST_NODES = 15
_OPEN_S, _REQUEST_LASTS_S, _MOST_REQUESTS = 30.0, 8.0, 20
_ROUNDS = 101  # Mosquitto's own. The passwords are random, so more would add nothing.


def node_id(password: str) -> str:
    """Returns a node's id, which follows from its password so that no other node can claim it."""
    return hashlib.sha256(password.encode()).hexdigest()[:24]


def code_of(node: str) -> str:
    """Returns the short code by which the referee tells one node from another."""
    return node[:6].upper()


def broker_key(password: str) -> str:
    """Returns a password's hash, as Mosquitto's password file holds it."""
    salt = secrets.token_bytes(12)
    digest = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, _ROUNDS)
    return f"$7${_ROUNDS}${base64.b64encode(salt).decode()}${base64.b64encode(digest).decode()}"


class PairedNode(Message):
    name: str
    key: Annotated[str, Field(pattern=r"^[\w$+/=]+$")]


class _StoredNodes(StoredModel):
    nodes: dict[Annotated[str, Field(pattern="^[0-9a-f]+$")], PairedNode] = Field(default_factory=dict)


@dataclass(frozen=True)
class PairingRequest:
    camera: PairedNode
    address: str
    time_s: float


class PairedNodes:
    """The paired nodes, and the requests to be paired. Any thread may call it."""

    def __init__(self, path: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._store = JsonStore(path, _StoredNodes, cure="Pair the cameras again.")
        self._clock, self._lock = clock, threading.Lock()
        self._requests: dict[str, PairingRequest] = {}
        self._open_until_s = 0.0
        self.nodes: dict[str, PairedNode] = {}
        """The paired nodes, by id. It is replaced whole when it changes."""
        self.trouble: str | None = None
        try:
            self.nodes = (self._store.read() or _StoredNodes()).nodes
        except InputError as error:
            self.trouble = str(error)

    def ask_to_pair(self, password: str, name: str, address: str) -> bool:
        """Returns whether a node is paired. If not, it is listed, but only while the referee looks."""
        node, now_s = node_id(password), self._clock()
        with self._lock:
            self._requests = {
                each: asked
                for each, asked in self._requests.items()
                if now_s - asked.time_s < _REQUEST_LASTS_S
            }
            has_room = node in self._requests or len(self._requests) < _MOST_REQUESTS
            if node not in self.nodes and now_s < self._open_until_s and has_room:
                self._requests[node] = PairingRequest(
                    PairedNode(name=name, key=broker_key(password)), address, now_s
                )
            return node in self.nodes

    def waiting(self) -> dict[str, PairingRequest]:
        """Returns the nodes that are asking to be paired, and accepts new requests for a while."""
        now_s = self._clock()
        self._open_until_s = now_s + _OPEN_S
        with self._lock:
            return {
                node: asked
                for node, asked in self._requests.items()
                if now_s - asked.time_s < _REQUEST_LASTS_S
            }

    def pair(self, node: str, name: str) -> None:
        """Pairs a node that is asking, or renames one that is paired. Raises `InputError`."""
        with self._lock:
            camera = self.nodes.get(node) or (self._requests[node].camera if node in self._requests else None)
            if camera is None:
                raise InputError("That camera has stopped asking to be paired. Check that it is switched on.")
            if node not in self.nodes and len(self.nodes) >= MOST_NODES:
                raise InputError(f"Foretop takes {MOST_NODES} further cameras. Remove one first.")
            self._replace(self.nodes | {node: camera.model_copy(update={"name": name})})
            self._requests.pop(node, None)

    def unpair(self, node: str) -> None:
        with self._lock:
            self._replace({each: camera for each, camera in self.nodes.items() if each != node})

    def _replace(self, nodes: dict[str, PairedNode]) -> None:
        if self.trouble:
            keep_version(self._store.path)
        self._store.write(_StoredNodes(nodes=nodes))
        self.nodes, self.trouble = nodes, None

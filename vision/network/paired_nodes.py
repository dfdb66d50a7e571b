"""The nodes that the referee has paired, and those that are asking to be."""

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
from tabletop.files.saving import keep_previous
from vision.tracking.sources.node_reader import Message

MOST_NODES = 15
_OPEN_S, _KNOCK_LASTS_S, _MOST_KNOCKS = 30.0, 8.0, 20
_ROUNDS = 101  # Mosquitto's own. The passwords are random, so more would add nothing.


def node_id(password: str) -> str:
    """It follows from the password, so no other node can claim it."""
    return hashlib.sha256(password.encode()).hexdigest()[:24]


def code_of(node: str) -> str:
    """For the referee to tell one node from another."""
    return node[:6].upper()


def broker_key(password: str) -> str:
    """As Mosquitto's password file holds it."""
    salt = secrets.token_bytes(12)
    digest = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, _ROUNDS)
    return f"$7${_ROUNDS}${base64.b64encode(salt).decode()}${base64.b64encode(digest).decode()}"


class Member(Message):
    name: str
    key: Annotated[str, Field(pattern=r"^[\w$+/=]+$")]


class _StoredNodes(StoredModel):
    nodes: dict[Annotated[str, Field(pattern="^[0-9a-f]+$")], Member] = Field(default_factory=dict)


@dataclass(frozen=True)
class Knock:
    member: Member
    address: str
    time_s: float


class PairedNodes:
    """Any thread may call it."""

    def __init__(self, path: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._store = JsonStore(path, _StoredNodes, cure="Pair the cameras again.")
        self._clock, self._lock = clock, threading.Lock()
        self._knocks: dict[str, Knock] = {}
        self._open_until_s = 0.0
        self.members: dict[str, Member] = {}
        """By id. It is replaced whole when it changes."""
        self.trouble: str | None = None
        try:
            self.members = (self._store.read() or _StoredNodes()).nodes
        except InputError as error:
            self.trouble = str(error)

    def knock(self, password: str, name: str, address: str) -> bool:
        """Whether it is paired. If not, it is listed, but only while the referee is looking for it."""
        node, now_s = node_id(password), self._clock()
        with self._lock:
            self._knocks = {
                each: knock for each, knock in self._knocks.items() if now_s - knock.time_s < _KNOCK_LASTS_S
            }
            has_room = node in self._knocks or len(self._knocks) < _MOST_KNOCKS
            if node not in self.members and now_s < self._open_until_s and has_room:
                self._knocks[node] = Knock(Member(name=name, key=broker_key(password)), address, now_s)
            return node in self.members

    def knocking(self) -> dict[str, Knock]:
        """Asking also opens the door for a while."""
        now_s = self._clock()
        self._open_until_s = now_s + _OPEN_S
        with self._lock:
            return {
                node: knock for node, knock in self._knocks.items() if now_s - knock.time_s < _KNOCK_LASTS_S
            }

    def pair(self, node: str, name: str) -> None:
        """Or renames one that is paired. Raises `InputError`."""
        with self._lock:
            member = self.members.get(node) or (self._knocks[node].member if node in self._knocks else None)
            if member is None:
                raise InputError("That camera has stopped asking to be paired. Check that it is switched on.")
            if node not in self.members and len(self.members) >= MOST_NODES:
                raise InputError(f"Foretop takes {MOST_NODES} further cameras. Remove one first.")
            self._replace(self.members | {node: member.model_copy(update={"name": name})})
            self._knocks.pop(node, None)

    def unpair(self, node: str) -> None:
        with self._lock:
            self._replace({each: member for each, member in self.members.items() if each != node})

    def _replace(self, members: dict[str, Member]) -> None:
        if self.trouble:
            keep_previous(self._store.path)
        self._store.write(_StoredNodes(nodes=members))
        self.members, self.trouble = members, None

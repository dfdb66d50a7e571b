"""What the routes work with."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from flask import current_app, request

from server import models, referee_view
from server.access import Access, Attempts, Invitations
from server.log import Log
from server.shelf import Shelf
from tabletop import Pose
from vision.lookout import Lookout, Outlook


class Demo(Protocol):
    """A simulated floor."""

    @property
    def playing(self) -> bool:
        """Whether its own players are moving pieces."""

    def play(self, playing: bool) -> None: ...

    def move(self, tag: int, pose: Pose) -> None: ...


@dataclass(frozen=True)
class Services:
    lookout: Lookout
    access: Access
    invitations: Invitations
    attempts: Attempts
    clock: Callable[[], float]
    stream_slots: threading.BoundedSemaphore
    log: Log
    shelf: Shelf
    demo: Demo | None
    phone_origin: Callable[[], str | None]
    """Where a phone on the network can reach this server, if it can. A hotspot may come up late."""

    def state(self, outlook: Outlook) -> models.State:
        hands = self.demo.playing if self.demo else None
        return referee_view.state(outlook, self.clock(), self.log.edition, hands)


def services() -> Services:
    found: Services = current_app.extensions["foretop"]
    return found


def session_token() -> str:
    return request.cookies.get(services().access.cookie_name, "")

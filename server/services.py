"""What the routes work with."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from flask import current_app, request

from server.access import Access, Attempts, Invitations
from tabletop import Pose
from vision.lookout import Lookout


@dataclass(frozen=True)
class Services:
    lookout: Lookout
    access: Access
    invitations: Invitations
    attempts: Attempts
    clock: Callable[[], float]
    stream_slots: threading.BoundedSemaphore
    move_piece: Callable[[int, Pose], None] | None
    """The demo's hand on the simulated floor."""
    phone_origin: Callable[[], str | None]
    """Where a phone on the network can reach this server, if it can. A hotspot may come up late."""


def services() -> Services:
    found: Services = current_app.extensions["foretop"]
    return found


def session_token() -> str:
    return request.cookies.get(services().access.cookie_name, "")

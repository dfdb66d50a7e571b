"""The keys in links that sign a referee in or join a side. A restart withdraws them all."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from server.auth.access import digest

GrantT = TypeVar("GrantT")


@dataclass(frozen=True)
class _Link(Generic[GrantT]):
    grant: GrantT
    expires_s: float
    once: bool


class LinkKeys(Generic[GrantT]):
    """Issues keys that each grant something for a time, such as a place on a side."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._links: dict[str, _Link[GrantT]] = {}

    def issue(self, grant: GrantT, lasts_s: float, *, once: bool = False) -> str:
        key, now_s = secrets.token_urlsafe(16), self._clock()
        with self._lock:
            self._links = {hashed: link for hashed, link in self._links.items() if link.expires_s > now_s}
            self._links[digest(key)] = _Link(grant, now_s + lasts_s, once)
        return key

    def redeem(self, key: str) -> GrantT | None:
        """Returns what a key grants, or None if it is unknown, used up or expired."""
        with self._lock:
            link = self._links.get(digest(key))
            if link and link.once:
                del self._links[digest(key)]
        return link.grant if link and self._clock() < link.expires_s else None

    def cancel(self, key: str) -> None:
        with self._lock:
            self._links.pop(digest(key), None)

    def withdraw(self, grant: GrantT) -> None:
        with self._lock:
            self._links = {hashed: link for hashed, link in self._links.items() if link.grant != grant}

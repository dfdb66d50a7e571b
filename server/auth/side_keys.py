"""Keys for the links that players join a side by. They live only in memory."""

import secrets
import threading
from collections.abc import Callable

from server.auth.keys import digest

Berth = tuple[str, str]
"""A game's id and a side."""


class SideKeys:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._open: dict[str, tuple[float, Berth]] = {}

    def issue(self, berth: Berth, lasts_s: float) -> str:
        """One key admits all of a side's players."""
        key, now_s = secrets.token_urlsafe(16), self._clock()
        with self._lock:
            self._open = {hashed: terms for hashed, terms in self._open.items() if terms[0] > now_s}
            self._open[digest(key)] = (now_s + lasts_s, berth)
        return key

    def find(self, key: str) -> Berth | None:
        terms = self._open.get(digest(key))
        return terms[1] if terms and self._clock() < terms[0] else None

    def withdraw(self, berth: Berth) -> None:
        with self._lock:
            self._open = {hashed: terms for hashed, terms in self._open.items() if terms[1] != berth}

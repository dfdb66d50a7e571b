"""Keys for sign-in links. They live only in memory, so a restart withdraws them all and makes its own."""

import secrets
import threading
from collections.abc import Callable

from server.auth.keys import digest


class Invitations:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._open: dict[str, tuple[float, bool]] = {}

    def issue(self, lasts_s: float, *, once: bool) -> str:
        key, now_s = secrets.token_urlsafe(16), self._clock()
        with self._lock:
            self._open = {hashed: terms for hashed, terms in self._open.items() if terms[0] > now_s}
            self._open[digest(key)] = (now_s + lasts_s, once)
        return key

    def redeem(self, key: str) -> bool:
        with self._lock:
            if digest(key) not in self._open:
                return False
            expires_s, once = self._open[digest(key)]
            if once:
                del self._open[digest(key)]
            return self._clock() < expires_s

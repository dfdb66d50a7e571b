"""Limits how often the passphrase may be guessed."""

import threading
from collections.abc import Callable

WINDOW_S = 120.0
EACH_ADDRESS = 5
ALL_ADDRESSES = 30
"""A phone can change its address, so there is a limit for everybody too. Links still work beyond it."""


class Attempts:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._recent: list[tuple[float, str]] = []

    def claim(self, address: str) -> float:
        """Counts an attempt and returns 0, or returns the seconds until one will be allowed.

        It counts before the guess is checked, so that guesses sent together gain nothing.
        """
        now_s = self._clock()
        with self._lock:
            self._recent = [attempt for attempt in self._recent if attempt[0] + WINDOW_S > now_s]
            own = [attempt for attempt in self._recent if attempt[1] == address]
            for attempts, limit in ((own, EACH_ADDRESS), (self._recent, ALL_ADDRESSES)):
                if len(attempts) >= limit:
                    return attempts[0][0] + WINDOW_S - now_s
            self._recent.append((now_s, address))
            return 0.0

    def forgive(self, address: str) -> None:
        with self._lock:
            self._recent = [attempt for attempt in self._recent if attempt[1] != address]

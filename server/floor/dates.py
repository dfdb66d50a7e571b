"""Tells the date, and how long ago it told one, even if the computer's clock has jumped since."""

import threading
import time

_MOST_KEPT = 20_000


class Dates:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._told: dict[float, float] = {}

    def now(self) -> float:
        """Returns Unix time."""
        date_s = time.time()
        with self._lock:
            self._told[date_s] = time.monotonic()
            if len(self._told) > _MOST_KEPT:
                del self._told[next(iter(self._told))]
        return date_s

    def as_now_reckoned(self, date_s: float) -> float:
        """Returns an earlier date as the clock would now put it. One from an earlier run is left as it is."""
        told_s = self._told.get(date_s)
        jump_s = 0.0 if told_s is None else time.time() - date_s - (time.monotonic() - told_s)
        return date_s + jump_s if abs(jump_s) > 1 else date_s

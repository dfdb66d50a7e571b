"""Caches each role's view, so that it is made once for all devices, and streams it when it changes."""

import threading
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar, cast

from game.storage.library import Library
from server.web.streams import HEARTBEAT_S, event

ViewT = TypeVar("ViewT")


class ViewCache:
    def __init__(self, library: Library, clock: Callable[[], float]) -> None:
        self._library, self._clock = library, clock
        self._lock = threading.Lock()
        self._made: dict[Hashable, tuple[object, object]] = {}

    def get(self, audience: Hashable, source: object, make: Callable[[], ViewT]) -> ViewT:
        """Returns what `make` gave for this audience, until `source` changes."""
        with self._lock:
            if audience not in self._made or self._made[audience][0] != source:
                self._made[audience] = source, make()
            return cast(ViewT, self._made[audience][1])

    def follow(
        self, name: str, read: Callable[[], str | None], convert: Callable[[str], str]
    ) -> Iterator[str]:
        """Yields an event when what `read` gives changes, and a `beat` each second. None ends it."""
        sent = None

        def changes() -> Iterator[str | None]:
            nonlocal sent
            if (view := read()) is None:
                yield None
            elif view != sent:
                sent = view
                yield event(name, convert(view))

        return self.with_beats(changes)

    def with_beats(self, events: Callable[[], Iterable[str | None]]) -> Iterator[str]:
        """Yields `events` at once and after every change, and a `beat` each second. None ends it.

        The library wakes this for secrets too, so a wake that changes nothing must not move the next beat.
        """
        beat_s = self._clock() + HEARTBEAT_S
        while True:
            edition = self._library.edition
            for each in events():
                if each is None:
                    return
                yield each
            if self._clock() >= beat_s:
                beat_s += HEARTBEAT_S * (1 + (self._clock() - beat_s) // HEARTBEAT_S)
                yield event("beat", "{}")
            self._library.wait(edition, beat_s - self._clock())

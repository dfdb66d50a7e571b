"""Sends event streams. Each holds a thread, so every role has its own few and none lasts long."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from flask import Response, abort

from server.auth.roles import Caller, Role

MOST_STREAMS = {Role.REFEREE: 32, Role.SIDE: 48, Role.TOKEN: 4, Role.ANYBODY: 4}
MOST_EACH_PHONE = 2
HEARTBEAT_S = 1.0
LIFETIME_S = 120.0
"""A phone that sleeps never hangs up, so streams end by themselves and the wakeful reconnect."""

EVENT_STREAM: dict[str, Any] = {"content": {"text/event-stream": {}}}
"""This describes a stream in a route's `responses`."""


@dataclass(eq=False)
class _Stream:
    caller: Caller
    replaced: bool = False


def event(name: str, data: str, event_id: str | None = None) -> str:
    """A client that reconnects sends the last id that it had, as `Last-Event-ID`."""
    resume = f"id: {event_id}\n" if event_id else ""
    return f"retry: 250\nevent: {name}\n{resume}data: {data}\n\n"


class Streams:
    def __init__(self, clock: Callable[[], float], is_admitted: Callable[[Caller], bool]) -> None:
        self._clock, self._is_admitted = clock, is_admitted
        self._lock = threading.Lock()
        self._open: list[_Stream] = []

    def listening(self) -> frozenset[str]:
        """Returns the ids of the passes that have a stream."""
        with self._lock:
            return frozenset(each.caller.holds.id for each in self._open if each.caller.holds)

    def open(self, caller: Caller, events: Iterator[str], instead: str) -> Response:
        """Sends the events while the caller is admitted. They must include a heartbeat."""
        stream = _Stream(caller)
        with self._lock:
            if sum(each.caller.role is caller.role for each in self._open) >= MOST_STREAMS[caller.role]:
                abort(503, f"Every event stream is in use. Poll {instead} instead.")
            self._open.append(stream)
            if caller.role is Role.SIDE:
                for older in [each for each in self._open if each.caller == caller][:-MOST_EACH_PHONE]:
                    older.replaced = True
        response = Response(self._send(stream, events), mimetype="text/event-stream")
        response.call_on_close(lambda: self._close(stream))
        return response

    def _send(self, stream: _Stream, events: Iterator[str]) -> Iterator[str]:
        ends_s = self._clock() + LIFETIME_S
        for each in events:
            # Checked only when there is something to send, so that not even the end is timed by a secret.
            if stream.replaced or not self._is_admitted(stream.caller) or self._clock() >= ends_s:
                return
            yield each

    def _close(self, stream: _Stream) -> None:
        with self._lock:
            if stream in self._open:
                self._open.remove(stream)

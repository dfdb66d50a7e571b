"""The server's side of the lookout: it starts the camera's process, hears it, and replaces it at need."""

import contextlib
import multiprocessing
import signal
import sys
import threading
import time
from dataclasses import dataclass, replace
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any, Self

from vision.lookout.child import CLOSING_S, keep_watch
from vision.lookout.messages import Fault, Picture, Report, View, Watch

_STALLED = (
    "The camera has stopped sending pictures, and is being restarted. If this goes on, check its cable."
)
_DIED = "The camera's process stopped unexpectedly, and is being restarted."
_LONGEST_RETRY_S = 15.0
_PICTURE_KEEPS_S = 0.5


@dataclass(frozen=True)
class Outlook:
    """All that the lookout knows at one moment."""

    watch: Watch
    number: int = 0
    """Rises with every change."""
    report: Report | None = None
    """The latest, however old."""
    fault: str | None = None
    """Why no newer report is coming, and the cure."""
    frames_per_second: float = 0.0


class Lookout:
    """Keeps one camera process running for the length of a `with` block. Any thread may call it."""

    def __init__(
        self, watch: Watch, *, start_s: float = 60.0, stall_s: float = 20.0, retry_s: float = 1.0
    ) -> None:
        """A process is replaced after `start_s` without a first word, or `stall_s` without another.

        The default outlasts the cameras' own attempts to recover. The pause before the next process starts
        at `retry_s`, and doubles while they keep failing.
        """
        self._start_s, self._stall_s, self._retry_s = start_s, stall_s, retry_s
        self._outlook = Outlook(watch)
        self._changed = threading.Condition()
        self._closing = False
        self._heard_at_s: float | None = None
        self._orders: Connection | None = None
        self._pictures: dict[View, tuple[float, bytes | None]] = {}
        self._asked: set[View] = set()
        self._supervisor = threading.Thread(target=self._supervise, name="lookout", daemon=True)

    def __enter__(self) -> Self:
        self._supervisor.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify_all()
        self._supervisor.join()

    @property
    def outlook(self) -> Outlook:
        return self._outlook

    def wait(self, after: int, timeout_s: float) -> Outlook:
        """The first outlook whose number is not `after`, or the same one when the time is up."""
        with self._changed:
            self._changed.wait_for(lambda: self._outlook.number != after, timeout_s)
            return self._outlook

    def assign(self, watch: Watch) -> None:
        """Starts again under new orders. Places measured under the old ones are forgotten."""
        with self._changed:
            self._outlook = Outlook(watch, self._outlook.number + 1)
            self._orders = None
            self._pictures.clear()
            self._changed.notify_all()

    def picture(self, view: View, timeout_s: float = 5.0) -> bytes | None:
        """A fresh JPEG, or None if there is none to be had. Callers at the same moment share one."""
        since_s = time.monotonic() - _PICTURE_KEEPS_S

        def arrived() -> bool:
            return view in self._pictures and self._pictures[view][0] >= since_s

        with self._changed:
            orders = self._orders
            if orders is None or self._heard_at_s is None:
                return None
            if not arrived() and view not in self._asked:
                self._asked.add(view)
                with contextlib.suppress(OSError):
                    orders.send(view)
            self._changed.wait_for(lambda: arrived() or self._orders is not orders, timeout_s)
            return self._pictures[view][1] if arrived() else None

    def _supervise(self) -> None:
        if sys.platform != "win32":
            # Children inherit this thread's mask, so Ctrl-C cannot break into one that is still importing.
            # Starting the resource tracker clears the mask, so that comes first.
            resource_tracker.ensure_running()
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        pause_s = self._retry_s
        while not self._closing:
            before = self._outlook
            self._run_child(before.watch)
            if self._outlook.report is not before.report:
                pause_s = self._retry_s
            self._pause(before.watch, pause_s)
            pause_s = min(pause_s * 2, _LONGEST_RETRY_S)

    def _relieved(self, watch: Watch) -> bool:
        return self._closing or self._outlook.watch is not watch

    def _pause(self, watch: Watch, pause_s: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._relieved(watch), pause_s)

    def _run_child(self, watch: Watch) -> None:
        # A forked process would inherit libcamera's state and the server's threads.
        context = multiprocessing.get_context("spawn")
        their_orders, orders = context.Pipe(duplex=False)
        reports, their_reports = context.Pipe(duplex=False)
        with orders, reports:
            arguments = (watch, self._outlook.report, their_orders, their_reports)
            process = context.Process(target=keep_watch, args=arguments, name="lookout", daemon=True)
            try:
                with their_orders, their_reports:
                    process.start()
            except OSError as error:
                self._publish(watch, fault=f"The camera's process could not be started: {error}.")
                return
            with self._changed:
                self._orders, self._heard_at_s = orders, None
                self._asked.clear()
            # Reading has its own thread, because a process can freeze halfway through a message.
            listener = threading.Thread(target=self._listen, args=(watch, reports), daemon=True)
            listener.start()
            stalled = self._await_end(watch, listener)
            with self._changed:
                self._orders = None
                self._changed.notify_all()
            orders.close()
            process.join(0 if stalled else CLOSING_S)
            process.kill()
            process.join()
            listener.join(CLOSING_S)
            if stalled:
                self._publish(watch, fault=_STALLED)
            elif process.exitcode != 0 or self._outlook.fault is None:
                self._publish(watch, fault=_DIED)
            process.close()

    def _await_end(self, watch: Watch, listener: threading.Thread) -> bool:
        """Returns once the process has ended, is no longer wanted, or (with True) has stalled."""
        started_s = time.monotonic()
        while listener.is_alive() and not self._relieved(watch):
            heard_at_s = self._heard_at_s
            deadline_s = started_s + self._start_s if heard_at_s is None else heard_at_s + self._stall_s
            if time.monotonic() > deadline_s:
                return True
            listener.join(0.1)
        return False

    def _listen(self, watch: Watch, reports: Connection) -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                self._hear(watch, reports.recv())

    def _hear(self, watch: Watch, message: Report | Fault | Picture) -> None:
        with self._changed:
            self._heard_at_s = time.monotonic()
            if isinstance(message, Report):
                self._publish(watch, report=message, fault=None, frames_per_second=self._rate(message))
            elif isinstance(message, Fault):
                self._publish(watch, fault=message.message)
            elif not self._relieved(watch):
                self._pictures[message.view] = (self._heard_at_s, message.jpeg)
                self._asked.discard(message.view)
                self._changed.notify_all()

    def _rate(self, report: Report) -> float:
        before = self._outlook
        if before.report is None or before.fault or report.time_s <= before.report.time_s:
            return 0.0
        gap_s = report.time_s - before.report.time_s
        return 1 / (0.8 / before.frames_per_second + 0.2 * gap_s if before.frames_per_second else gap_s)

    def _publish(self, watch: Watch, **changes: Any) -> None:
        with self._changed:
            if not self._relieved(watch):
                self._outlook = replace(self._outlook, number=self._outlook.number + 1, **changes)
                self._changed.notify_all()

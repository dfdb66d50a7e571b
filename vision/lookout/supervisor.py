"""The server's side of the lookout: it starts the camera's process, hears it, and replaces it at need."""

import contextlib
import itertools
import logging
import multiprocessing
import signal
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Self

from tabletop import InputError
from vision.lookout.camera_process import CLOSING_S, keep_watch
from vision.lookout.messages import (
    Bulletin,
    Fault,
    Order,
    Picture,
    PictureKind,
    Post,
    Progress,
    Rig,
    StartRecording,
    StopRecording,
    Subject,
    Watch,
)
from vision.recording import TrackerCommand
from vision.tracking import Report

_STALLED = (
    "The camera has stopped sending pictures, and is being restarted. If this goes on, check its cable."
)
_DIED = "The camera's process stopped unexpectedly, and is being restarted."
_LONGEST_RETRY_S = 15.0
_PICTURE_KEEPS_S, _PART_KEEPS_S = 0.5, 2.0

Listener = Callable[[Watch, Report], None]
"""Hears each report that has events, with the orders that it was measured under."""


@dataclass(frozen=True)
class Outlook:
    """All that the lookout knows at one moment."""

    watch: Watch
    number: int = 0
    """Rises with every change."""
    report: Report | None = None
    """The latest, however old, and without its events: those go to listeners."""
    fault: str | None = None
    """Why no newer report is coming, and the cure."""
    frames_per_second: float = 0.0
    heard_s: float | None = None
    """When the latest frame was heard of, on the monotonic clock. A report's times are the camera's own."""
    recording: Progress | None = None
    rig: Rig | None = None
    """None until the camera has opened."""
    posts: tuple[Post, ...] = ()
    """Each camera, if there are several."""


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
        self._closing = self._worked = self._faulted = False
        self._heard_at_s: float | None = None
        self._orders: Connection | None = None
        self._pictures: dict[Subject, tuple[float, bytes | None]] = {}
        self._asked: set[Subject] = set()
        self._listeners: list[Listener] = []
        self._numbers = itertools.count(1)
        self._unobeyed: dict[int, Order] = {}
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

    def subscribe(self, listener: Listener) -> None:
        """From now on, `listener` hears every event once and in order. Subscribe before the `with` block.

        It is called on the lookout's thread, before `outlook` shows the report, and may call the lookout.
        While it works the camera's process waits and drops frames, so nothing piles up. What it raises is
        logged, and the other listeners still hear.
        """
        self._listeners.append(listener)

    def announce(self) -> None:
        """Wakes everybody in `wait`, for a change that is not the camera's."""
        self._publish(self._outlook.watch)

    def set_spent(self, torpedo: int, spent: bool) -> None:
        """As the tracker's. If the camera's process is down, the next one is told."""
        self._order(TrackerCommand(torpedo, spent))

    def clear(self, tag: int) -> None:
        """The referee's word that a hidden piece has left the floor."""
        self._order(TrackerCommand(tag, None))

    def record(self, folder: Path, seconds: float) -> None:
        """Raises `InputError` if nothing is being measured, or a recording is under way."""
        with self._changed:
            outlook = self._outlook
            if outlook.fault or outlook.report is None:
                raise InputError("There is nothing to record until the camera is measuring.")
            if outlook.recording and outlook.recording.running:
                raise InputError("A recording is already under way. Stop it first.")
            self._order(StartRecording(folder, seconds))
            self._publish(outlook.watch, recording=Progress(folder.name, seconds))

    def stop_recording(self) -> None:
        self._order(StopRecording())

    def _order(self, order: Order) -> None:
        with self._changed:
            number = next(self._numbers)
            self._unobeyed = {n: old for n, old in self._unobeyed.items() if old != order} | {number: order}
            self._send((number, order))

    def _send(self, message: Subject | tuple[int, Order]) -> None:
        if self._orders is not None:
            with contextlib.suppress(OSError):
                self._orders.send(message)

    def assign(self, watch: Watch) -> None:
        """Starts again under new orders. Places measured under the old ones are forgotten."""
        with self._changed:
            self._outlook = Outlook(watch, self._outlook.number + 1)
            self._orders = None
            self._pictures.clear()
            self._unobeyed.clear()
            self._changed.notify_all()

    def picture(self, view: Subject, timeout_s: float = 5.0) -> bytes | None:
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
                self._send(view)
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
            before, self._worked, self._faulted = self._outlook, False, False
            self._run_child(before.watch)
            if self._worked:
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
                self._unobeyed = {
                    n: old for n, old in self._unobeyed.items() if isinstance(old, TrackerCommand)
                }
                for numbered in self._unobeyed.items():
                    self._send(numbered)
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
            # The next process resumes from the last report heard, so every one must be heard first.
            listener.join()
            if stalled:
                self._fail(watch, _STALLED)
            elif process.exitcode != 0 or not self._faulted:
                self._fail(watch, _DIED)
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

    def _hear(self, watch: Watch, message: Bulletin | Fault | Picture | Rig) -> None:
        if isinstance(message, Rig):
            self._publish(watch, rig=message)
            return
        self._heard_at_s = heard_s = time.monotonic()
        if self._outlook.watch is not watch:
            return
        if isinstance(message, Fault):
            self._faulted = True
            self._fail(watch, message.message)
        elif isinstance(message, Picture):
            with self._changed:
                # Parts of a frame are kept only until whoever asked for them has had time to wake.
                self._pictures = {
                    view: kept
                    for view, kept in self._pictures.items()
                    if isinstance(view, PictureKind) or heard_s - kept[0] < _PART_KEEPS_S
                }
                self._pictures[message.view] = (heard_s, message.jpeg)
                self._asked.discard(message.view)
                self._changed.notify_all()
        else:
            self._worked, self._faulted = True, False
            self._pass_on(watch, message, heard_s)

    def _pass_on(self, watch: Watch, bulletin: Bulletin, heard_s: float) -> None:
        report = bulletin.report
        if report and report.events:
            for listener in self._listeners:
                try:
                    listener(watch, report)
                except Exception:
                    logging.getLogger(__name__).exception("A listener failed on frame %d.", report.frame)
            report = replace(report, events=())
        with self._changed:
            self._unobeyed = {n: order for n, order in self._unobeyed.items() if n > bulletin.obeyed}
            starting = any(isinstance(order, StartRecording) for order in self._unobeyed.values())
            self._publish(
                watch,
                report=report,
                fault=None,
                frames_per_second=bulletin.frames_per_second,
                heard_s=heard_s,
                recording=(None if starting else bulletin.recording) or self._outlook.recording,
            )

    def _fail(self, watch: Watch, fault: str) -> None:
        with self._changed:
            recording = self._outlook.recording
            if recording and recording.running:
                recording = replace(recording, running=False, trouble="The recording ended with the camera.")
            self._publish(watch, fault=fault, recording=recording)

    def _publish(self, watch: Watch, **changes: Any) -> None:
        with self._changed:
            if not self._relieved(watch):
                self._outlook = replace(self._outlook, number=self._outlook.number + 1, **changes)
                self._changed.notify_all()

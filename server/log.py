"""Keeps recent torpedo calls, with their pictures and the referee's answers, and ships' wakes."""

import contextlib
import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from secrets import token_hex

from pydantic import Field

from server.floor import chart_shapes
from server.floor.call_models import Answer, Call, LogJson, Wake
from tabletop import Fleet, InputError, Units
from tabletop.files.json_store import JsonStore, StoredModel
from tabletop.files.saving import save
from tabletop.geometry.interceptions import Verdict
from vision.lookout import FloorWatcher, Watch
from vision.lookout.page_pictures import close_up
from vision.tracking import Arrival, Departure, Interception, Move, Report

MOST_ALERTS, MOST_SETTLED = 100, 40
WAKES_EACH = 2
_SAME_PLACE_IN = 0.5


class _StoredCalls(StoredModel):
    """The contents of calls.json. Lengths are in inches."""

    last_id: int = 0
    calls: dict[int, Call] = Field(default_factory=dict)
    running: set[int] = Field(default_factory=set)
    """Calls whose torpedo has not been laid again since, so that their answers still bear on it."""


def _is_alert(call: Call) -> bool:
    return call.verdict is not Verdict.MISS and call.answer is None


def _spends(call: Call) -> bool:
    return call.answer == "accepted" or (call.answer is None and call.verdict is Verdict.HIT)


class Log:
    """Holds calls in memory and on disk, so a failed disk loses them only at a restart. It is thread-safe."""

    def __init__(self, folder: Path, lookout: FloorWatcher) -> None:
        self._folder, self._lookout = folder, lookout
        self._store = JsonStore(folder / "calls.json", _StoredCalls, indent=None)
        self._lock = threading.RLock()
        self._trouble: str | None = None
        self._kept = self._read()
        self._unsaved_pictures: dict[int, bytes] = {}
        self._watch: Watch | None = None
        self._wakes: dict[int, deque[Wake]] = {}
        self._met: set[int] = set()
        self.edition = token_hex(4)

    def hear(self, watch: Watch, report: Report) -> list[Call]:
        """Takes in a report's events, and gives the call for each of its interceptions."""
        assert watch.fleet is not None
        made = []
        with self._lock:
            if watch is not self._watch:
                self._watch, self._wakes, self._met = watch, {}, set()
            before = self._kept.last_id, len(self._kept.running)
            for event in report.events:
                match event:
                    case Interception():
                        made.append(self._enter(event, watch.fleet))
                    case Move() if watch.fleet[event.tag].is_ship:
                        wakes = self._wakes.setdefault(event.tag, deque(maxlen=WAKES_EACH))
                        wakes.append(chart_shapes.wake(event))
                    case Arrival():
                        self._arrive(event)
                    case Departure():
                        self._wakes.pop(event.tag, None)
            if before != (self._kept.last_id, len(self._kept.running)):
                self._save()
            self.edition = token_hex(4)
        return made

    def view(self, watch: Watch, units: Units) -> LogJson:
        with self._lock:
            edition, calls = self.edition, [call for _, call in sorted(self._kept.calls.items())]
            wakes = [wake for each in self._wakes.values() for wake in each] if watch is self._watch else []
        return LogJson(
            edition=edition,
            units=units,
            now=time.time(),
            calls=[chart_shapes.call_in(units, call) for call in calls],
            wakes=[chart_shapes.wake_in(units, wake) for wake in wakes],
            trouble=self._trouble,
        )

    def picture(self, number: int) -> bytes | None:
        with self._lock, contextlib.suppress(OSError):
            if number in self._kept.calls:
                return self._unsaved_pictures.get(number) or self._picture_path(number).read_bytes()
        return None

    def answer(
        self,
        number: int,
        answer: Answer | None,
        was: Answer | None,
        agree: Callable[[Call], None],
    ) -> None:
        """Answers a call. Raises `KeyError` if it is unknown, and `InputError` if it is not as `was` says.

        `agree` is told first, and by raising leaves the call as it was.
        """
        with self._lock:
            call = self._kept.calls[number]
            if call.answer not in (was, answer):
                raise InputError(f"That call has just been {call.answer or 'reopened'} on another device.")
            agree(call)
            # The latest answered goes last, so that it is the last to be forgotten and can be undone.
            del self._kept.calls[number]
            self._kept.calls[number] = call.model_copy(update={"answer": answer})
            if number in self._kept.running:
                self._tell_tracker(call.torpedo)
            self._save()
            self.edition = token_hex(4)
        self._lookout.announce()

    def amend(self, number: int, answer: Answer | None, is_meant: Callable[[Call], bool]) -> None:
        """Follows a change that was made in the game. A game from elsewhere has calls of the same numbers."""
        with self._lock:
            call = self._kept.calls.get(number)
            if call is None or call.answer == answer or not is_meant(call):
                return
            self.answer(number, answer, call.answer, lambda _: None)

    def _run_of(self, torpedo: int) -> list[Call]:
        return [c for c in self._kept.calls.values() if c.torpedo == torpedo and c.id in self._kept.running]

    def _tell_tracker(self, torpedo: int) -> None:
        self._lookout.set_spent(torpedo, any(map(_spends, self._run_of(torpedo))))

    def _arrive(self, arrival: Arrival) -> None:
        tag, run = arrival.tag, self._run_of(arrival.tag)
        self._wakes.pop(tag, None)
        place_in = arrival.placement.pose.point_in.tolist()
        unmoved = any(math.dist(call.sketch.dowel[1], place_in) < _SAME_PLACE_IN for call in run)
        if unmoved and (arrival.put_back or tag not in self._met):
            # Put back, or found by a new tracker: it is the same run, and as spent as it was.
            self._tell_tracker(tag)
        else:
            self._kept.running -= {call.id for call in run}
        self._met.add(tag)

    def _enter(self, made: Interception, fleet: Fleet) -> Call:
        kept = self._kept
        kept.last_id += 1
        kept.calls[kept.last_id] = call = chart_shapes.call(kept.last_id, made, fleet, time.time())
        kept.running.add(call.id)
        if made.picture:
            self._unsaved_pictures[call.id] = close_up(made.picture, call.sketch.bounds)
        alerts = [c.id for c in kept.calls.values() if _is_alert(c)]
        settled = [c.id for c in kept.calls.values() if not _is_alert(c)]
        for number in alerts[:-MOST_ALERTS] + settled[:-MOST_SETTLED]:
            del kept.calls[number]
            kept.running.discard(number)
            self._unsaved_pictures.pop(number, None)
            with contextlib.suppress(OSError):
                self._picture_path(number).unlink()
        return call

    def _picture_path(self, number: int) -> Path:
        return self._folder / f"{number}.jpg"

    def _save(self) -> None:
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for number in list(self._unsaved_pictures):
                save(self._picture_path(number), self._unsaved_pictures[number], mode=0o600)
                del self._unsaved_pictures[number]
            self._store.write(self._kept)
        except (InputError, OSError):
            self._trouble = f"Check the permissions and free space of {self._folder}."
        else:
            self._trouble = None

    def _read(self) -> _StoredCalls:
        path = self._store.path
        try:
            return self._store.read() or _StoredCalls()
        except InputError:
            # Old alerts are no reason to keep a game from starting.
            aside = path.with_name(f"calls-unreadable-{token_hex(2)}.json")
            with contextlib.suppress(OSError):
                path.rename(aside)
            logging.getLogger(__name__).warning(
                "%s is damaged, or comes from a newer Foretop. It is set aside as %s.", path, aside.name
            )
        return _StoredCalls()

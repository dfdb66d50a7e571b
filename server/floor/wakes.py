"""Keeps each ship's latest moves, for the chart."""

from collections import deque

from server.floor import chart_shapes
from server.floor.call_models import Wake
from vision.lookout import Watch
from vision.tracking import Arrival, Departure, Move, Report

WAKES_EACH = 2


class Wakes:
    def __init__(self) -> None:
        self._watch: Watch | None = None
        self._by_tag: dict[int, deque[Wake]] = {}
        self.edition = 0

    def hear(self, watch: Watch, report: Report) -> None:
        if watch is not self._watch:
            self._watch, self._by_tag = watch, {}
        for event in report.events:
            if isinstance(event, Move) and watch.fleet and watch.fleet[event.tag].is_ship:
                self._by_tag.setdefault(event.tag, deque(maxlen=WAKES_EACH)).append(chart_shapes.wake(event))
            elif isinstance(event, Arrival | Departure):
                self._by_tag.pop(event.tag, None)
        self.edition += 1

    def under(self, watch: Watch) -> list[Wake]:
        """Returns those that were measured under a watch. Any thread may ask."""
        kept = list(self._by_tag.values()) if watch is self._watch else []
        return [wake for each in kept for wake in list(each)]

"""Plays a simulated hall to a tracker, frame by frame, with hands that move the pieces."""

import time
from typing import TypeVar

from calibration import Calibration
from vision import calibrate
from vision.cameras import Frame
from vision.simulator import Hall
from vision.simulator.handling import Grip, Habit, Route, grips
from vision.simulator.people import Occluder
from vision.tracking import Event, Report, Tracker

_Event = TypeVar("_Event")


def surveyed(hall: Hall) -> Calibration:
    """On a taped grid, so that the calibration's frame is the hall's."""
    return calibrate([hall.photograph()], hall.floor(gridded=True)).calibration


class Film:
    def __init__(self, hall: Hall, calibration: Calibration, fps: float = 14.0) -> None:
        self.hall, self.fps = hall, fps
        self.tracker = Tracker(calibration, hall.fleet)
        self.events: list[Event] = []
        self.frames = 0
        self.cpu_s = 0.0
        """Spent in the tracker alone."""
        self.report: Report

    def shoot(self) -> Report:
        self.hall.time_s = self.frames / self.fps
        frame = Frame(self.hall.photograph(), self.frames, self.frames / self.fps)
        start_s = time.process_time()
        self.report = self.tracker.update(frame)
        self.cpu_s += time.process_time() - start_s
        self.frames += 1
        self.events += self.report.events
        return self.report

    def wait(self, seconds: float) -> Report:
        for _ in range(max(1, int(seconds * self.fps))):
            self.shoot()
        return self.report

    def take(self, kind: type[_Event]) -> list[_Event]:
        """The events of one kind so far, which are then forgotten."""
        taken: list[_Event] = [event for event in self.events if isinstance(event, kind)]
        self.events = [event for event in self.events if not isinstance(event, kind)]
        return taken

    def move(self, tag: int, route: Route, habit: Habit, seconds: float = 1.2) -> None:
        """Takes a piece along a route, through anything in its way, and lets go."""
        others = self.hall.people
        for grip in grips(route, habit, self.fps, seconds):
            self.hall.people = [*others, *self.hold(tag, grip)]
            self.shoot()
        self.hall.people = others

    def hold(self, tag: int, grip: Grip) -> list[Occluder]:
        """Puts a piece where a hand has it, and returns what the hand hides."""
        if grip.pose:
            self.hall.place(tag, grip.pose, grip.lift_in)
        elif tag in self.hall.poses:
            self.hall.remove(tag)
        return grip.occluders(self.hall.fleet[tag])

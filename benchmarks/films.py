"""Plays a simulated hall to a tracker, frame by frame, with hands that move the pieces."""

import math
import time
from collections.abc import Callable
from typing import Literal, TypeVar

from calibration import Calibration
from tabletop import Pose
from vision import calibrate
from vision.cameras import Frame
from vision.simulator import Cover, Hall, Hand
from vision.tracking import Event, Report, Tracker

Manner = Literal["slid", "hidden", "lifted"]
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

    def move(self, tag: int, route: Callable[[float], Pose], manner: Manner, seconds: float = 1.2) -> None:
        """Takes a piece along a route from 0 to 1, holding it by the stern, and lets go."""
        piece, others, count = self.hall.fleet[tag], self.hall.people, round(seconds * self.fps)
        for step in range(count + 1):
            share = (1 - math.cos(math.pi * step / count)) / 2
            pose = route(share)
            lift_in = 8 * min(1, 5 * share, 5 - 5 * share) if manner == "lifted" else 0
            self.hall.place(tag, pose, lift_in)
            stern_in = piece.length_in - (0 if piece.is_torpedo else piece.tag_from_bow_in)
            palm = pose.ahead(-stern_in - 3)
            self.hall.people = [*others, Hand((palm.x_in, palm.y_in), pose.heading_rad, 1.2 + lift_in)]
            if manner == "hidden":
                self.hall.people.append(Cover((pose.x_in, pose.y_in), 12, 6))
            self.shoot()
        self.hall.people = others

"""Fetches live pictures of the places where tags are not being measured. None may reach a player."""

import threading

from vision.lookout import FloorWatcher
from vision.lookout.messages import CloseUp
from vision.problems import lasting_problems

MOST_AT_ONCE = 4
"""Each close-up holds one of the server's threads while it waits for the camera."""
_WAIT_S = 2.0
_LEAST_REACH_IN, _REACH_IN_TAGS = 7.0, 2.0


class CloseUps:
    def __init__(self, lookout: FloorWatcher) -> None:
        self._lookout = lookout
        self._places = threading.BoundedSemaphore(MOST_AT_ONCE)

    def view_of(self, tag: int, place: int) -> CloseUp | None:
        """Returns the square round one of the places of a tag's problem, or None if there is none."""
        outlook = self._lookout.outlook
        problem = lasting_problems(outlook.report).get(tag) if outlook.report else None
        if problem is None or not 0 <= place < len(problem.places_in):
            return None
        fleet = outlook.watch.fleet
        size_in = fleet[tag].tag_size_in if fleet and tag in fleet else 0.0
        x_in, y_in = problem.places_in[place]
        return CloseUp(x_in, y_in, max(_LEAST_REACH_IN, _REACH_IN_TAGS * size_in))

    def jpeg(self, view: CloseUp) -> bytes | None:
        """Returns a close-up, or None if the camera is slow or too many are waiting for it already."""
        if self._lookout.outlook.fault or not self._places.acquire(blocking=False):
            return None
        try:
            return self._lookout.picture(view, _WAIT_S)
        finally:
            self._places.release()

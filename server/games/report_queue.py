"""Takes the camera's reports to another thread, so that the camera never waits for the disk."""

from concurrent import futures

from vision.lookout import Watch
from vision.lookout.interface import Listener, tell_listeners
from vision.tracking import Report


class ReportQueue:
    """Gives each report to its listeners, one at a time and in order. What they raise is logged."""

    def __init__(self, *listeners: Listener) -> None:
        self._listeners = listeners
        self._thread = futures.ThreadPoolExecutor(1, thread_name_prefix="saving")
        self._latest: list[futures.Future[Report]] = []

    def put(self, watch: Watch, report: Report) -> None:
        self._latest = [self._thread.submit(tell_listeners, self._listeners, watch, report)]

    def wait(self, timeout_s: float | None = None) -> None:
        """Waits until every report so far has been heard. Hold no lock that a listener may need."""
        futures.wait(self._latest, timeout_s)

    def close(self) -> None:
        """Returns once the last report has been heard."""
        self._thread.shutdown()

"""Records frames on a thread of its own, as many as the disk can take."""

import queue
import threading
from dataclasses import replace

from calibration import Calibration
from tabletop import Fleet, InputError
from tabletop.files.saving import has_room
from vision import recording
from vision.cameras import Frame
from vision.lookout.messages import RecordingProgress, StartRecording
from vision.recording import TrackerCommand
from vision.tracking import Interception, Report

LONGEST_S = 120.0
LARGEST_BYTES = 4 * 10**9
SPARE_BYTES = 500 * 10**6
"""This much is always left free, for the game's own files."""
_BACKLOG_BYTES = 40 * 10**6
_KEPT_FOR_EVENTS = 2
"""Further places in the backlog, for frames in which something was settled."""

_Entry = tuple[Frame, int, list[TrackerCommand], list[Interception]]


class Recorder:
    """Writes one recording. The tracker's thread only copies a frame, or skips it if the disk is behind."""

    def __init__(
        self, command: StartRecording, calibration: Calibration, fleet: Fleet, known: Report
    ) -> None:
        """Starts the recording from `known`, the tracker's latest report."""
        self.progress = RecordingProgress(command.folder.name, command.seconds)
        self._folder, self._began_s = command.folder, known.time_s
        self._backlog: queue.SimpleQueue[_Entry | None] = queue.SimpleQueue()
        self._stopped = False
        self._taken = self._skipped = 0
        self._commands: list[TrackerCommand] = []
        self._calls: list[Interception] = []
        self._writer = threading.Thread(target=self._write, args=(calibration, fleet, known), daemon=True)
        self._writer.start()

    def note(self, command: TrackerCommand) -> None:
        if not self._stopped:
            self._commands.append(command)

    def offer(self, frame: Frame, report: Report) -> None:
        time_s = frame.time_s - self._began_s
        if time_s > self.progress.limit_s:
            self.stop()
        if self._stopped:
            return
        self._calls += [replace(e, picture=None) for e in report.events if isinstance(e, Interception)]
        places = max(_BACKLOG_BYTES // frame.pixels.size, 1) + (_KEPT_FOR_EVENTS if report.events else 0)
        if self._backlog.qsize() >= places:
            self._skipped += 1
            return
        kept = Frame(frame.pixels.copy(), self._taken, time_s)
        self._backlog.put((kept, self._skipped, self._commands, self._calls))
        self._taken, self._skipped, self._commands, self._calls = self._taken + 1, 0, [], []

    def stop(self, wait_s: float = 0.0) -> None:
        """Stops taking frames. The backlog is still written."""
        if not self._stopped:
            self._stopped = True
            self._backlog.put(None)
        self._writer.join(wait_s)

    def _write(self, calibration: Calibration, fleet: Fleet, known: Report) -> None:
        trouble = None
        try:
            recording.begin(self._folder, calibration, fleet, known)
            trouble = self._write_frames()
        except InputError as error:
            trouble = str(error)
        except OSError as error:
            trouble = f"The recording could not be written ({error.strerror}). Check the disk."
        finally:
            self._stopped, self._backlog = True, queue.SimpleQueue()
            self.progress = replace(self.progress, running=False, trouble=trouble)

    def _write_frames(self) -> str | None:
        while entry := self._backlog.get():
            frame = entry[0]
            if (frame.number + 1) * frame.pixels.size > LARGEST_BYTES:
                return f"The recording stopped at its limit of {LARGEST_BYTES / 1e9:g} GB."
            if not has_room(self._folder, SPARE_BYTES + frame.pixels.size):
                return "The recording stopped because the disk is nearly full. Delete old recordings."
            recording.append(self._folder, *entry)
            self.progress = replace(self.progress, elapsed_s=frame.time_s)
        return None

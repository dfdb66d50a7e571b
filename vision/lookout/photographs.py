"""Watches the floor through the photographs that the referee sends. It has no camera and no process."""

import threading
from dataclasses import replace
from pathlib import Path
from typing import Self

from tabletop import InputError
from vision.lookout.interface import Listener, Outlook
from vision.lookout.messages import Subject, Watch


class PhotographWatcher:
    """It is a `FloorWatcher`, which describes its methods. It never opens the watch's camera."""

    def __init__(self, watch: Watch) -> None:
        self._outlook = Outlook(watch)
        self._changed = threading.Condition()
        self._listeners: list[Listener] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    @property
    def outlook(self) -> Outlook:
        return self._outlook

    def wait(self, after: int, timeout_s: float) -> Outlook:
        with self._changed:
            self._changed.wait_for(lambda: self._outlook.number != after, timeout_s)
            return self._outlook

    def announce(self) -> None:
        with self._changed:
            self._outlook = replace(self._outlook, number=self._outlook.number + 1)
            self._changed.notify_all()

    def subscribe(self, listener: Listener) -> None:
        self._listeners.append(listener)

    def assign(self, watch: Watch) -> None:
        with self._changed:
            self._outlook = Outlook(watch, self._outlook.number + 1)
            self._changed.notify_all()

    def set_spent(self, torpedo: int, spent: bool) -> None:
        pass

    def clear(self, tag: int) -> None:
        pass

    def picture(self, view: Subject, timeout_s: float = 5.0) -> bytes | None:
        return None

    def record(self, folder: Path, seconds: float) -> None:
        raise InputError("Photographs cannot be recorded. Choose a live camera first.")

    def stop_recording(self) -> None:
        pass

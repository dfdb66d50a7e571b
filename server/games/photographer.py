"""Attaches pictures to a game's entries in the background, so that no answer waits for the camera."""

import contextlib
import threading

from game import Game
from game.entries import TorpedoCall
from game.review.close_ups import close_ups
from tabletop import InputError
from vision.lookout import FloorWatcher, PictureKind
from vision.lookout.messages import CloseUp


class Photographer:
    def __init__(self, lookout: FloorWatcher) -> None:
        self._lookout, self._changed = lookout, threading.Condition()
        self._wanted: list[tuple[Game, int]] = []

    def take(self, game: Game, entry: int) -> None:
        if (
            self._lookout.outlook.report is not None
            and game.record.settings.camera
            and entry not in game.pictured
        ):
            with self._changed:
                self._wanted.append((game, entry))
                if len(self._wanted) == 1:
                    threading.Thread(target=self._work, name="evidence", daemon=True).start()

    def wait(self, game: Game, entry: int, timeout_s: float) -> None:
        """Waits for an entry's picture, if one is being taken."""
        with self._changed:
            self._changed.wait_for(lambda: (game, entry) not in self._wanted, timeout_s)

    def _work(self) -> None:
        while True:
            wanted, floor = list(self._wanted), None
            for game, entry in wanted:
                with contextlib.suppress(InputError):
                    call = game.record.entry(entry).deed
                    if isinstance(call, TorpedoCall) and call.bounds_in:
                        jpeg = self._lookout.picture(
                            CloseUp(*call.place_in, call.bounds_in[2] - call.place_in[0])
                        )
                    else:
                        floor = floor or self._lookout.picture(PictureKind.FLOOR)
                        cut = close_ups(game.record, entry, floor) if floor else None
                        jpeg = cut[0] if cut else None
                    if jpeg:
                        game.attach_picture(entry, jpeg)
            with self._changed:
                del self._wanted[: len(wanted)]
                self._changed.notify_all()
                if not self._wanted:
                    return

"""Keeps the game that only measures, which takes the camera's moves whenever no other game is in play."""

import contextlib
import logging
import secrets
from collections.abc import Callable
from pathlib import Path

from game import Game, calls
from game.storage.folders import remove_game
from rules import Setup
from tabletop import Fleet, InputError, Units

FILE_NAME = "floor.foretop"
_MOST_ENTRIES = 5000
"""A longer one is started afresh when the server next starts, unless an alert is waiting."""


class FloorGame:
    """It is not among the saved games, and no player can join it. The feed's lock guards it."""

    def __init__(self, folder: Path, date: Callable[[], float]) -> None:
        self._path, self._date = folder / FILE_NAME, date
        self.game: Game | None = None
        try:
            if self._path.exists():
                self.game = Game.open(self._path, clock=self._date)
                if self.game.record.count > _MOST_ENTRIES and not calls.recent(self.game.record, 0):
                    self.end()
        except InputError as error:
            aside = self._path.with_name(f"floor-unreadable-{secrets.token_hex(2)}.foretop")
            logging.getLogger(__name__).warning("%s It is set aside as %s.", error, aside.name)
            self.close()
            with contextlib.suppress(OSError):
                self._path.rename(aside)

    def of(self, fleet: Fleet, units: Units) -> Game:
        """Returns the game, started afresh if the fleet or the units have changed. Raises `InputError`."""
        old = self.game
        if old and (old.record.header.setup.pieces, old.record.header.setup.units) == (tuple(fleet), units):
            return old
        waiting = [
            (
                each.call.model_copy(update={"made_s": old.record.entry(each.entry).time_s}),
                old.picture(each.entry),
            )
            for each in (calls.recent(old.record, 0) if old else ())
            if old and each.call.torpedo in fleet and each.call.ship in fleet
        ]
        self.end()
        setup = Setup(rules="measuring", pieces=tuple(fleet), units=units)
        self.game = Game.create(self._path, setup, seed=secrets.token_hex(), clock=self._date)
        for call, jpeg in waiting:
            self.game.carry_over(call, jpeg)
        return self.game

    def end(self) -> None:
        """Forgets the game and its alerts."""
        self.close()
        with contextlib.suppress(OSError):
            remove_game(self._path)

    def close(self) -> None:
        if self.game:
            self.game.close()
        self.game = None

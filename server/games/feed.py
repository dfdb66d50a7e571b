"""Enters the camera's moves in the open game, and tells the tracker which torpedoes that has as spent."""

import contextlib
import threading
from collections.abc import Iterable
from pathlib import Path

from game import Game, Receipt, StorageError
from game.storage.library import Library
from rules import Result
from server.floor.referee_view import units_of
from server.floor.wakes import Wakes
from server.games import stored_calls
from server.games.floor_game import FloorGame
from server.games.observing import Settled, calls_after, observe, resting_in, settled_in
from server.games.photographer import Photographer
from server.games.report_queue import ReportQueue
from tabletop import InputError
from vision.lookout import FloorWatcher, Watch
from vision.tracking import Report


class Feed:
    """Listens to the lookout on behalf of the open game. Any thread may call it."""

    def __init__(self, library: Library, lookout: FloorWatcher, data_folder: Path) -> None:
        self._library, self._lookout, self._old_calls = library, lookout, data_folder / "calls"
        self._lock = threading.RLock()
        self._floor = FloorGame(data_folder)
        self.trouble: str | None = None
        self._unsaved: list[tuple[Game | None, Settled]] = []
        self._heard: tuple[Watch, Report] | None = None
        self._told_spent: frozenset[int] = frozenset()
        self._last_in_play = self._in_play()
        self.wakes, self.photographer = Wakes(), Photographer(lookout)
        # The announcement tells the pages at once that the calls have changed.
        self.reports = ReportQueue(self.wakes.hear, self._hear, lambda *_: lookout.announce())
        lookout.subscribe(self.reports.put)
        if (self._old_calls / stored_calls.FILE_NAME).exists():
            self._enter(())

    @property
    def game(self) -> Game | None:
        """The open game: the one in play or, with none, the floor's own. That needs a fleet."""
        return self._in_play() or self._floor.game

    def close(self) -> None:
        """Saves all that the camera has reported. Call it once the lookout has stopped."""
        self.reports.close()
        with contextlib.suppress(StorageError):
            self.catch_up()
        self._floor.close()

    def take_stock(self, *, carried: bool = True) -> None:
        """Tells a game that has just been taken up where the pieces rest."""
        outlook = self._lookout.outlook
        self.reports.wait()
        with self._lock:
            report = outlook.report
            # A later report may have been heard meanwhile.
            if self._heard and self._heard[0] is outlook.watch:
                report = max(filter(None, [report, self._heard[1]]), key=lambda each: each.time_s)
            self._enter(resting_in(report, carried=carried))
        self._lookout.announce()

    def catch_up(self) -> None:
        """Saves any moves that the disk refused, since nothing may be ruled ahead of them."""
        if self._unsaved:
            with self._lock:
                self._enter(())
                if self.trouble:
                    raise StorageError(self.trouble)

    def follow(self, game: Game, receipt: Receipt) -> None:
        """Updates the tracker and the pages after a request, and has pictures taken for its entries."""
        if receipt.entry is not None:
            with self._lock:
                self._tell_tracker(game)
                if any(result.kind == "turn" or _is_measured(result) for result in receipt.results):
                    self.photographer.take(game, receipt.entry)
                for entry in calls_after(game.record, receipt.entry):
                    self.photographer.take(game, entry)
            # The game has ended, or its end has been undone and the pieces may have moved meanwhile.
            if self._in_play() is not self._last_in_play:
                self.take_stock(carried=False)
            self._lookout.announce()

    def _in_play(self) -> Game | None:
        game = self._library.current
        return game if game and not game.record.outcome else None

    def _hear(self, watch: Watch, report: Report) -> None:
        with self._lock:
            # The tracker spends a torpedo at a sure hit, but a game waits for the referee.
            self._told_spent = report.spent
            settled = settled_in(report.events)
            # A tracker that resumes, as for a recording, knows places of which it tells nothing.
            if not (self._heard and self._heard[0] is watch):
                told = {each.action.tag for each in settled}
                settled[:0] = (
                    each for each in resting_in(report, carried=False) if each.action.tag not in told
                )
            self._enter(settled)
            self._heard = watch, report

    def _open_game(self) -> Game | None:
        watch = self._lookout.outlook.watch
        if game := self._in_play():
            if self._floor.game:
                self._floor.end()
        elif watch.fleet:
            before, game = self._floor.game, self._floor.of(watch.fleet, units_of(watch))
            if game is not before and self._heard and self._heard[0] is watch:
                self._unsaved[:0] = ((None, each) for each in resting_in(self._heard[1]))
        if game and (self._old_calls / stored_calls.FILE_NAME).exists():
            stored_calls.carry_into(game, self._old_calls)
        return game

    def _enter(self, settled: Iterable[Settled]) -> None:
        in_play = self._last_in_play = self._in_play()
        self._unsaved.extend((in_play, each) for each in settled)
        try:
            if (game := self._open_game()) is None:
                self._unsaved.clear()
                return
            with game.together():
                numbers = [
                    observe(game, each) for meant_for, each in self._unsaved if _is_same(meant_for, in_play)
                ]
        except InputError as error:
            self.trouble = f"The camera's moves are waiting to be saved, and to be checked for hits. {error}"
            return
        except Exception:
            self._unsaved.clear()  # or one bad move would hold up every later one
            raise
        self._unsaved.clear()
        self.trouble = None
        self._tell_tracker(game)
        for number in filter(None, numbers):
            for entry in calls_after(game.record, number):
                self.photographer.take(game, entry)
            results = game.record.step(number).results if in_play else ()
            if any(
                result.warnings or (result.announcements and result.kind != "question") for result in results
            ):
                self.photographer.take(game, number)

    def _tell_tracker(self, game: Game) -> None:
        fleet, record = self._lookout.outlook.watch.fleet, game.record
        spent = frozenset(
            tag for tag in record.rules.spent_dowels(record.now.state) if fleet and tag in fleet
        )
        for tag in spent ^ self._told_spent:
            if fleet and tag in fleet:
                self._lookout.set_spent(tag, tag in spent)
        self._told_spent = spent


def _is_same(one: Game | None, other: Game | None) -> bool:
    """A game that is resumed afresh is still the same game."""
    return (one and one.path) == (other and other.path)


def _is_measured(result: Result) -> bool:
    return result.kind != "move" and any(step.kind == "measurement" for step in result.steps)

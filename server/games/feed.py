"""Enters the camera's moves and calls in the game, and tells the tracker which torpedoes are spent."""

import contextlib
import math
import threading
from collections.abc import Iterable

import rules
from game import Game, Receipt, Record, Request, StorageError
from game.entries import Act, TorpedoCall
from game.storage.library import Library
from game.storage.tables import Key
from rules import MeasuredPose, OutOfTurnError, RefusalError, Result, TorpedoContact
from rules.results import TorpedoRun
from server.floor.call_models import Answer, Call
from server.games.report_queue import ReportQueue
from server.games.ruling_pictures import circles_for, close_ups
from server.log import Log
from tabletop import InputError
from vision.lookout import FloorWatcher, PictureKind, Watch
from vision.tracking import Arrival, Departure, Interception, Move, Report, State

_SAME_HIT_IN = 1.5

Sighted = tuple[rules.MoveAction | rules.Lift | TorpedoCall, bytes | None]


class Feed:
    """Listens to the lookout on behalf of the game in play. Any thread may call it."""

    def __init__(self, library: Library, lookout: FloorWatcher, log: Log) -> None:
        self._library, self._lookout, self._log = library, lookout, log
        self._lock = threading.RLock()
        self.trouble: str | None = None
        self._unsaved: list[tuple[str, Sighted]] = []
        self._heard: tuple[Watch, Report] | None = None
        self._spent: set[int] = set()
        self._unpictured: list[tuple[Game, int]] = []
        # The announcement tells the pages at once that the log of calls has changed.
        self.reports = ReportQueue(self._hear, lambda *_: lookout.announce())
        lookout.subscribe(self.reports.put)

    def close(self) -> None:
        """Saves all that the camera has reported. Call it once the lookout has stopped."""
        self.reports.close()
        with contextlib.suppress(StorageError):
            self.catch_up()

    def _hear(self, watch: Watch, report: Report) -> None:
        calls = iter(self._log.hear(watch, report))
        sighted: list[Sighted] = []
        for event in report.events:
            match event:
                case Move():
                    sighted.append((rules.MoveAction.tracked(event.start, event.end, event.paths), None))
                case Arrival():
                    sighted.append(
                        (rules.MoveAction(tag=event.tag, end=MeasuredPose.of(event.placement)), None)
                    )
                case Departure():
                    sighted.append((rules.Lift(tag=event.tag), None))
                case Interception():
                    call = next(calls)
                    sighted.append((_torpedo_call(call), self._log.picture(call.id)))
        with self._lock:
            self._heard = watch, report
            self._enter(sighted)

    def take_stock(self) -> None:
        """Tells a game that has just been taken up where the pieces rest."""
        outlook = self._lookout.outlook
        self.reports.wait()
        with self._lock:
            report = outlook.report
            # A later report may have been heard meanwhile.
            if self._heard and self._heard[0] is outlook.watch:
                report = max(filter(None, [report, self._heard[1]]), key=lambda each: each.time_s)
            self._enter(
                (rules.MoveAction(tag=tag, end=MeasuredPose.of(piece.placement)), None)
                for tag, piece in (report.pieces.items() if report else ())
                if piece.state in (State.RESTING, State.HIDDEN)
            )

    def catch_up(self) -> None:
        """Saves any moves that the disk refused, since nothing may be ruled ahead of them."""
        if self._unsaved:
            with self._lock:
                self._enter(())
                if self.trouble:
                    raise StorageError(self.trouble)

    def follow(self, game: Game, receipt: Receipt) -> None:
        """Updates the tracker and the alerts after a request, and has a picture taken for its entry."""
        if receipt.entry is not None:
            with self._lock:
                self._tell_tracker(game.record)
                if any(result.kind == "turn" or _is_measured(result) for result in receipt.results):
                    self._photograph(game, receipt.entry)
            for change in receipt.changes:
                self._match_alert(game.record, change.entry)

    def _match_alert(self, record: Record, entry: int) -> None:
        """An answer that is undone reopens its alert, and one that is restored closes it again."""
        content = record.entry(entry).deed
        if isinstance(content, Act) and (evidence := content.call) and evidence.alert is not None:
            ruling = _ruling_on(record, evidence)
            action = record.step(ruling).action if ruling else None
            answer: Answer | None = None
            if action and "hit" in action:
                answer = "accepted" if action["hit"] else "dismissed"
            self._log.amend(evidence.alert, answer, lambda call: _torpedo_call(call) == evidence)

    def answer(self, call: Call, answer: Answer | None, request: Request) -> None:
        """Makes the game agree with the referee's answer to an alert. Raises what `Game.act` does."""
        game = self._library.current
        if (
            game is None
            or game.record.outcome
            or not all(t in game.record.fleet for t in (call.torpedo, call.ship))
        ):
            return
        self.catch_up()
        hit, evidence = answer == "accepted", _torpedo_call(call)
        contact = TorpedoContact(torpedo=call.torpedo, ship=call.ship, hit=hit, place_in=evidence.place_in)
        with game.together():
            earlier = _ruling_on(game.draft, evidence)
            if earlier and answer and game.draft.step(earlier).action == contact.model_dump(mode="json"):
                return
            if earlier:
                game.withdraw(earlier, Request(by=request.by))
            if answer == "dismissed" and (struck := _struck_in(game.draft, evidence)):
                raise OutOfTurnError(
                    f"The rules gave that hit in entry {struck}. First correct it, or rule it a kick."
                )
            if answer:
                # The rules need not know a torpedo for its alert to be dismissed.
                with contextlib.nullcontext() if hit else contextlib.suppress(RefusalError):
                    game.act(contact, request, call=evidence, jpeg=self._log.picture(call.id))
        with self._lock:
            self._tell_tracker(game.record)

    def _enter(self, sighted: Iterable[Sighted]) -> None:
        game = self._library.current
        if game is None:
            return
        self._unsaved.extend((game.path.stem, each) for each in sighted)
        try:
            with game.together():
                numbers = [
                    game.observe(*each) for meant_for, each in self._unsaved if meant_for == game.path.stem
                ]
        except StorageError as error:
            self.trouble = f"The camera's moves are waiting to be saved. {error}"
            return
        except Exception:
            self._unsaved.clear()  # or one bad move would hold up every later one
            raise
        self._unsaved.clear()
        self.trouble = None
        self._tell_tracker(game.record)
        for number in filter(None, numbers):
            if any(result.warnings or result.announcements for result in game.record.step(number).results):
                self._photograph(game, number)

    def _tell_tracker(self, record: Record) -> None:
        fleet = self._lookout.outlook.watch.fleet
        if fleet is None:
            return
        torpedoes = record.rules.referee_view(record.now.state, record.now.floor).torpedoes
        known = {each.tag for each in torpedoes if each.tag is not None and each.tag in fleet}
        live = {each.tag for each in torpedoes if each.task != "remove"}
        for tag in known:
            if (tag not in live) != (tag in self._spent):
                self._lookout.set_spent(tag, tag not in live)
        self._spent = known - live

    def _photograph(self, game: Game, entry: int) -> None:
        """Attaches a picture to an entry in the background, so that no answer waits for the camera."""
        if self._lookout.outlook.report is not None and entry not in game.pictured:
            self._unpictured.append((game, entry))
            if len(self._unpictured) == 1:
                threading.Thread(target=self._attach_pictures, name="evidence", daemon=True).start()

    def _attach_pictures(self) -> None:
        while True:
            wanted = list(self._unpictured)
            jpeg = self._lookout.picture(PictureKind.FLOOR)
            for game, entry in wanted if jpeg else ():
                with contextlib.suppress(InputError):
                    game.attach_picture(entry, close_ups(jpeg or b"", circles_for(game.record, entry)))
            with self._lock:
                del self._unpictured[: len(wanted)]
                if not self._unpictured:
                    return


def _is_measured(result: Result) -> bool:
    return result.kind != "move" and any(step.kind == "measurement" for step in result.steps)


def _torpedo_call(call: Call) -> TorpedoCall:
    return TorpedoCall(
        torpedo=call.torpedo,
        ship=call.ship,
        verdict=call.verdict.value,
        place_in=call.sketch.place,
        margin_in=call.margin,
        sigma_in=call.sigma,
        doubt=call.doubt.value if call.doubt else None,
        alert=call.id,
        bounds_in=call.sketch.bounds,
    )


def _struck_in(record: Record, call: TorpedoCall) -> int | None:
    """Returns the entry of this turn in which the rules found the same hit by themselves."""
    for number in range(record.moment(turn=record.now.turn), record.count + 1) if record.count else ():
        results = record.step(number).results
        facts = (fact for result in results if result.turn == record.now.turn for fact in result.facts)
        places_in = (
            fact.to_in for fact in facts if isinstance(fact, TorpedoRun) and fact.target == call.ship
        )
        if any(place_in and math.dist(place_in, call.place_in) < _SAME_HIT_IN for place_in in places_in):
            return number
    return None


def _ruling_on(record: Record, call: TorpedoCall) -> int | None:
    for number in record.find(Key.ruling(call.torpedo, call.ship)):
        if record.entry(number).call == call and not record.step(number).is_struck:
            return number
    return None

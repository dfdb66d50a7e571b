"""A game in play: requests go in, and each is on the disk before it is answered."""

import contextlib
import hashlib
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from pydantic import ValidationError
from pydantic_core import to_json

from game import new_entries as deeds
from game.changes import changed_cards, changed_entries
from game.dice import BadDieError, Cup
from game.entries import (
    CAMERA,
    REFEREE,
    Act,
    Author,
    Correct,
    Deed,
    Entry,
    Header,
    Receipt,
    Resettle,
    Settings,
    TorpedoCall,
)
from game.garbage_collection import uncollected
from game.record import Record
from game.storage.game_file import GameFile, damaged
from rules import Action, Lift, MoveAction, NotYoursError, OutOfTurnError, RefusalError, Setup, rule_set
from tabletop import InputError, Pose

Clock = Callable[[], float]
"""Seconds since 1970."""


class RepeatedIdError(RefusalError):
    """The sender has used this id for a different request."""


@dataclass(frozen=True)
class Request:
    """How something is asked."""

    id: str | None = None
    """Chosen by the sender. The same request with the same id acts once, and gets the same answer."""
    by: Author = REFEREE
    dice: Mapping[str, int] = field(default_factory=dict)
    """Typed values, by the keys that a `DiceNeededError` or the log gave."""
    roll_rest: bool = False
    """Rolls whatever was not typed, even for a side that throws real dice."""
    preview: bool = False
    """Answers as the request would be answered, with the same dice, and changes nothing."""
    hidden: frozenset[int] = frozenset()
    """The pieces that the camera cannot see at rest just now."""
    seen: int | None = None
    """The entries that the sender knew of. It is refused if a later one, of another id, asked the same."""


PLAIN = Request()


class Game:
    """Safe to share between threads. Read `record`, which is replaced whole once a change is on the disk.

    A request that fails raises `RefusalError`, `DiceNeededError` or `StorageError`, and changes nothing.
    """

    def __init__(self, logbook: GameFile, record: Record, clock: Clock) -> None:
        self.path, self.record, self.pictured = logbook.path, record, logbook.pictured()
        self.on_change: Callable[[], None] = lambda: None
        self._logbook, self._clock, self._draft = logbook, clock, record
        self._lock = threading.RLock()
        self._depth = 0
        self._pictures: dict[int, bytes] = {}

    @classmethod
    def create(
        cls,
        path: Path,
        setup: Setup,
        *,
        seed: str,
        clock: Clock,
        settings: Settings | None = None,
        request_id: str | None = None,
    ) -> Self:
        """The seed decides the dice, so players must not know it. Raises `InputError`, leaving no file."""
        header = Header(
            setup=rule_set(setup.rules).with_tables(setup),
            settings=(settings or Settings(name=setup.scenario.name)).model_copy(update={"released": False}),
            seed=seed,
            created_s=clock(),
            request_id=request_id,
        )
        record = Record.replay(header)
        deeds.check_settings(record, header.settings)
        return cls(GameFile.create(path, header.model_dump_json()), record, clock)

    @classmethod
    def open(cls, path: Path, *, clock: Clock, writable: bool = True) -> Self:
        """Raises `InputError` for a damaged, foreign or newer file, which is left as it is."""
        with contextlib.ExitStack() as stack, uncollected():
            logbook = stack.enter_context(contextlib.closing(GameFile.open(path, writable=writable)))
            setup, bodies = logbook.setup(), logbook.entries()
            try:
                entries = [Entry.model_validate_json(body) for body in bodies]
                record = Record.replay(Header.model_validate_json(setup), entries)
            except (ValidationError, LookupError) as error:
                raise damaged(path, "its log makes no sense to this version of Foretop") from error
            except InputError as error:
                raise InputError(f"{path} cannot be replayed. {error}") from error
            game = cls(logbook, record, clock)
            stack.pop_all()
        return game

    def close(self) -> None:
        with self._lock:
            self._logbook.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def act(
        self,
        action: Action,
        request: Request = PLAIN,
        *,
        call: TorpedoCall | None = None,
        jpeg: bytes | None = None,
    ) -> Receipt:
        """An order or a ruling. A side may be told only what `heard_by` finds in the receipt's results."""
        if not action.may_be_sent_by(request.by.side):
            raise NotYoursError(
                "A side may send only its own orders, with no figure or ruling of the referee's."
            )

        def make(record: Record) -> Act:
            deeds.check_allowance(record, request.by)
            return deeds.act(record, action, request.hidden, call)

        return self._ask(("act", action), request, make, jpeg)

    def place(
        self, tag: int, pose: Pose | None, request: Request = PLAIN, *, steamed: bool = True
    ) -> Receipt:
        """A piece dragged on the chart, or with no pose taken off it. Unless it steamed, it was carried."""
        return self._rule(
            ("place", tag, pose, steamed), request, lambda record: deeds.place(record, tag, pose, steamed)
        )

    def undo(self, request: Request = PLAIN, *, entry: int | None = None) -> Receipt:
        """Takes back the referee's last action. Given `entry`, it refuses to take back any other."""
        return self._rule(("undo", entry), request, lambda record: deeds.undo(record, entry))

    def redo(self, request: Request = PLAIN, *, entry: int | None = None) -> Receipt:
        return self._rule(("redo", entry), request, lambda record: deeds.redo(record, entry))

    def correct(self, entry: int, action: Action | None = None, request: Request = PLAIN) -> Receipt:
        """Replaces an entry's action, its dice with the request's, or both. Restores a struck entry."""
        return self._rule(
            ("correct", entry, action), request, lambda record: deeds.correct(record, entry, action)
        )

    def withdraw(self, entry: int, request: Request = PLAIN) -> Receipt:
        """Strikes out an action. For one of the camera's moves, that is to rule it a kick."""
        return self._rule(("withdraw", entry), request, lambda record: deeds.withdraw(record, entry))

    def put_back(
        self,
        request: Request = PLAIN,
        *,
        entry: int | None = None,
        turn: int | None = None,
        tags: Collection[int] | None = None,
    ) -> Receipt:
        """Returns some pieces, or all, to where they stood at a `Record.moment`, striking out later moves.

        Pieces that are named with no moment were kicked, and each loses only its latest change of place.
        """
        return self._rule(
            ("put_back", entry, turn, tags and sorted(tags)),
            request,
            lambda record: deeds.put_back(record, entry, turn, tags, request.hidden),
        )

    def leave(self, request: Request = PLAIN, *, tags: Collection[int] | None = None) -> Receipt:
        """Takes pieces that were to be put back where they lie."""
        return self._rule(("leave", tags and sorted(tags)), request, lambda record: deeds.leave(record, tags))

    def resettle(self, settings: Settings, request: Request = PLAIN) -> Receipt:
        deeds.check_settings(self.record, settings)
        return self._rule(("settings", settings), request, lambda _: Resettle(settings=settings))

    def observe(self, seen: MoveAction | Lift | TorpedoCall, jpeg: bytes | None = None) -> int | None:
        """Logs what the camera settled, and gives the entry's number. None if it is no news to this game."""
        with self.together():
            if not deeds.is_news(self._draft, seen):
                return None
            deed = seen if isinstance(seen, TorpedoCall) else deeds.act(self._draft, seen, frozenset(), None)
            self._add(deed, Request(by=CAMERA), None, jpeg)
            return len(self._draft.entries)

    def attach_picture(self, entry: int, jpeg: bytes) -> None:
        """A picture may follow its entry, so that no answer waits for the camera. The first one stays."""
        with self.together():
            self._draft.step(entry)
            self._pictures.setdefault(entry, jpeg)

    def picture(self, entry: int) -> bytes | None:
        with self._lock:
            return self._logbook.picture(entry) if entry in self.pictured else None

    def copy_to(self, path: Path) -> None:
        """Writes the whole file afresh, as it stands between two changes."""
        with self._lock:
            self._logbook.copy_to(path)

    @property
    def draft(self) -> Record:
        """Inside `together`, the record with the changes so far."""
        return self._draft

    @contextlib.contextmanager
    def together(self) -> Iterator[None]:
        """Saves every change in the block at its end, or none. No answer is final until then."""
        with self._lock:
            self._depth += 1
            try:
                yield
                changed = self._depth == 1 and self._save()
            finally:
                self._depth -= 1
                if not self._depth:
                    self._draft, self._pictures = self.record, {}
        if changed:
            self.on_change()

    def _save(self) -> bool:
        saved = len(self.record.entries)
        rows = [(entry.deed.kind, entry.model_dump_json()) for entry in self._draft.entries[saved:]]
        if not rows and not self._pictures:
            return False
        self._logbook.append(saved + 1, rows, self._pictures)
        self.record, self.pictured = self._draft, self.pictured.union(self._pictures)
        return True

    def _rule(self, asked: object, request: Request, make: Callable[[Record], Deed]) -> Receipt:
        if request.by.role != "referee":
            raise NotYoursError("Only the referee may do that.")
        return self._ask(asked, request, make, None)

    def _ask(
        self, asked: object, request: Request, make: Callable[[Record], Deed], jpeg: bytes | None
    ) -> Receipt:
        digest = hashlib.sha256(to_json([asked, sorted(request.dice.items())])).hexdigest()[:16]
        with self.together():
            if request.id is None or request.preview:
                return self._add(make(self._draft), request, None, jpeg)
            # Each side has ids of its own, or a clash would tell it of somebody else's request.
            for entry in reversed(self._draft.entries):
                if (
                    entry.request
                    and entry.request[0] == request.id
                    and entry.by == request.by
                    and entry.receipt
                ):
                    if entry.request[1] != digest:
                        raise RepeatedIdError("That id was used for a different request. Choose a new one.")
                    return entry.receipt
            unseen = () if request.seen is None else self._draft.entries[request.seen :]
            if any(entry.request and entry.request[1] == digest for entry in unseen):
                raise OutOfTurnError("That has just been done on another device. Look at the page again.")
            return self._add(make(self._draft), request, (request.id, digest), jpeg)

    def _add(self, deed: Deed, request: Request, mark: tuple[str, str] | None, jpeg: bytes | None) -> Receipt:
        before, number = self._draft, len(self._draft.entries) + 1
        own = deed.entry if isinstance(deed, Correct) else number
        asking = None if request.roll_rest else before.settings
        cup = Cup(before.header.seed, request.dice, own, asking, request.by.side, before.settings.real_dice)
        entry = Entry(time_s=self._clock(), by=request.by, deed=deed, request=mark)
        after = before.plus(entry, cup, again_from=own)
        if (refusal := after.step(own).refusal) and request.by.role != "camera":
            raise refusal
        if unknown := sorted(request.dice.keys() - cup.offered):
            raise BadDieError(f"Nothing here calls for a die named {unknown[0]!r}. Leave it out.")

        is_act = isinstance(deed, Act | TorpedoCall)
        entry = entry.model_copy(update={"dice": after.steps[-1].dice if is_act else tuple(cup.fresh)})
        if request.dice:
            # A typed die may replace one that an earlier entry shares, so fold as a replay would.
            after = before.plus(entry, Cup(before.header.seed), again_from=own)
        receipt = Receipt(
            entry=None if request.preview else number,
            results=after.step(own).results,
            changes=() if is_act else changed_entries(before, after),
            cards=() if is_act else changed_cards(before, after),
        )
        if not request.preview:
            kept = None if request.by.role == "camera" else receipt
            ending = {"receipt": kept, "turn": after.now.turn, "over": after.outcome is not None}
            self._draft = before.signed(entry.model_copy(update=ending), after.steps)
            if jpeg:
                self._pictures[number] = jpeg
        return receipt

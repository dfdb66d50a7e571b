"""Runs a game in play: it takes requests, and saves each to the disk before answering it."""

import contextlib
import hashlib
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from pydantic import ValidationError
from pydantic_core import to_json

from game import new_entries
from game.changes import changed_cards, changed_entries
from game.dice import BadDieError, DiceSource
from game.entries import (
    CAMERA,
    REFEREE,
    Act,
    Author,
    Correct,
    Entry,
    EntryContent,
    Header,
    Receipt,
    Settings,
    SettingsChange,
    TorpedoCall,
)
from game.garbage_collection import uncollected
from game.record import Record
from game.storage.game_file import GameFile, damaged
from rules import Action, Lift, MoveAction, NotYoursError, OutOfTurnError, RefusalError, Setup, rule_set
from tabletop import InputError, Pose

Clock = Callable[[], float]
"""A function that returns the seconds since 1970."""


class RepeatedIdError(RefusalError):
    """The sender has used this id for a different request."""


@dataclass(frozen=True)
class Request:
    """The terms on which something is asked of a game: who asks, with which dice, and under what id."""

    id: str | None = None
    """An id of the sender's choosing. A repeat of the request acts once, and gets the same answer."""
    by: Author = REFEREE
    dice: Mapping[str, int] = field(default_factory=dict)
    """The typed values, by the keys that a `DiceNeededError` or the log gave."""
    roll_rest: bool = False
    """Whether to roll whatever was not typed, even for a side that throws real dice."""
    preview: bool = False
    """Whether to give the answer, with the same dice, and change nothing."""
    hidden: frozenset[int] = frozenset()
    """The pieces that the camera cannot see at rest just now."""
    seen: int | None = None
    """The entries that the sender knew of. It is refused if a later one, of another id, asked the same."""


PLAIN = Request()


class Game:
    """An open game, which threads may share. Read `record`, which is replaced whole after each save.

    A request that fails raises `RefusalError`, `DiceNeededError` or `StorageError`, and changes nothing.
    """

    def __init__(self, game_file: GameFile, record: Record, clock: Clock) -> None:
        self.path, self.record, self.pictured = game_file.path, record, game_file.pictured()
        self.on_change: Callable[[], None] = lambda: None
        self._file, self._clock, self._draft = game_file, clock, record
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
        """Starts a game in a new file, or raises `InputError`. Players must not know the seed of the dice."""
        header = Header(
            setup=rule_set(setup.rules).with_tables(setup),
            settings=(settings or Settings(name=setup.scenario.name)).model_copy(update={"released": False}),
            seed=seed,
            created_s=clock(),
            request_id=request_id,
        )
        record = Record.replay(header)
        new_entries.check_settings(record, header.settings)
        return cls(GameFile.create(path, header.model_dump_json()), record, clock)

    @classmethod
    def open(cls, path: Path, *, clock: Clock, writable: bool = True) -> Self:
        """Opens a game. Raises `InputError` for a damaged, foreign or newer file, which is left alone."""
        with contextlib.ExitStack() as stack, uncollected():
            game_file = stack.enter_context(contextlib.closing(GameFile.open(path, writable=writable)))
            setup, bodies = game_file.setup(), game_file.entries()
            try:
                entries = [Entry.model_validate_json(body) for body in bodies]
                record = Record.replay(Header.model_validate_json(setup), entries)
            except (ValidationError, LookupError) as error:
                raise damaged(path, "its log makes no sense to this version of Foretop") from error
            except InputError as error:
                raise InputError(f"{path} cannot be replayed. {error}") from error
            game = cls(game_file, record, clock)
            stack.pop_all()
        return game

    def close(self) -> None:
        with self._lock:
            self._file.close()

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
        """Takes an order or a ruling. A side may be told only what `heard_by` finds in the results."""
        if not action.may_be_sent_by(request.by.side):
            raise NotYoursError(
                "A side may send only its own orders, with no figure or ruling of the referee's."
            )

        def make(record: Record) -> Act:
            new_entries.check_allowance(record, request.by)
            return new_entries.act(record, action, request.hidden, call)

        return self._ask(("act", action), request, make, jpeg)

    def place(
        self, tag: int, pose: Pose | None, request: Request = PLAIN, *, steamed: bool = True
    ) -> Receipt:
        """Moves a piece by hand, or with no pose takes it off. Unless it steamed, it was carried."""
        return self._rule(
            ("place", tag, pose, steamed),
            request,
            lambda record: new_entries.place(record, tag, pose, steamed),
        )

    def undo(self, request: Request = PLAIN, *, entry: int | None = None) -> Receipt:
        """Takes back the referee's last action. Given `entry`, it refuses to take back any other."""
        return self._rule(("undo", entry), request, lambda record: new_entries.undo(record, entry))

    def redo(self, request: Request = PLAIN, *, entry: int | None = None) -> Receipt:
        return self._rule(("redo", entry), request, lambda record: new_entries.redo(record, entry))

    def correct(self, entry: int, action: Action | None = None, request: Request = PLAIN) -> Receipt:
        """Replaces an entry's action, its dice with the request's, or both. Restores a struck entry."""
        return self._rule(
            ("correct", entry, action), request, lambda record: new_entries.correct(record, entry, action)
        )

    def withdraw(self, entry: int, request: Request = PLAIN) -> Receipt:
        """Strikes out an action. For one of the camera's moves, that is to rule it a kick."""
        return self._rule(("withdraw", entry), request, lambda record: new_entries.withdraw(record, entry))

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
            lambda record: new_entries.put_back(record, entry, turn, tags, request.hidden),
        )

    def leave(self, request: Request = PLAIN, *, tags: Collection[int] | None = None) -> Receipt:
        """Takes pieces that were to be put back where they lie."""
        return self._rule(
            ("leave", tags and sorted(tags)), request, lambda record: new_entries.leave(record, tags)
        )

    def change_settings(self, settings: Settings, request: Request = PLAIN) -> Receipt:
        new_entries.check_settings(self.record, settings)
        return self._rule(("settings", settings), request, lambda _: SettingsChange(settings=settings))

    def observe(self, seen: MoveAction | Lift | TorpedoCall, jpeg: bytes | None = None) -> int | None:
        """Logs what the camera settled, and returns the entry's number, or None if it is no news."""
        with self.together():
            if not new_entries.is_news(self._draft, seen):
                return None
            content = (
                seen
                if isinstance(seen, TorpedoCall)
                else new_entries.act(self._draft, seen, frozenset(), None)
            )
            self._add(content, Request(by=CAMERA), None, jpeg)
            return len(self._draft.entries)

    def attach_picture(self, entry: int, jpeg: bytes) -> None:
        """Adds a picture to an entry that has none. It may come later, so that no answer waits for it."""
        with self.together():
            self._draft.step(entry)
            self._pictures.setdefault(entry, jpeg)

    def picture(self, entry: int) -> bytes | None:
        with self._lock:
            return self._file.picture(entry) if entry in self.pictured else None

    def copy_to(self, path: Path) -> None:
        """Writes the whole file afresh, as it stands between two changes."""
        with self._lock:
            self._file.copy_to(path)

    @property
    def draft(self) -> Record:
        """The record with the changes so far, for use inside `together`."""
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
        self._file.append(saved + 1, rows, self._pictures)
        self.record, self.pictured = self._draft, self.pictured.union(self._pictures)
        return True

    def _rule(self, asked: object, request: Request, make: Callable[[Record], EntryContent]) -> Receipt:
        if request.by.role != "referee":
            raise NotYoursError("Only the referee may do that.")
        return self._ask(asked, request, make, None)

    def _ask(
        self, asked: object, request: Request, make: Callable[[Record], EntryContent], jpeg: bytes | None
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

    def _add(
        self, content: EntryContent, request: Request, mark: tuple[str, str] | None, jpeg: bytes | None
    ) -> Receipt:
        before, number = self._draft, len(self._draft.entries) + 1
        own = content.entry if isinstance(content, Correct) else number
        asking = None if request.roll_rest else before.settings
        source = DiceSource(
            before.header.seed, request.dice, own, asking, request.by.side, before.settings.real_dice
        )
        entry = Entry(time_s=self._clock(), by=request.by, deed=content, request=mark)
        after = before.plus(entry, source, again_from=own)
        if (refusal := after.step(own).refusal) and request.by.role != "camera":
            raise refusal
        if unknown := sorted(request.dice.keys() - source.offered):
            raise BadDieError(f"Nothing here calls for a die named {unknown[0]!r}. Leave it out.")

        is_act = isinstance(content, Act | TorpedoCall)
        entry = entry.model_copy(update={"dice": after.steps[-1].dice if is_act else tuple(source.fresh)})
        if request.dice:
            # A typed die may replace one that an earlier entry shares, so replay as opening the file would.
            after = before.plus(entry, DiceSource(before.header.seed), again_from=own)
        receipt = Receipt(
            entry=None if request.preview else number,
            results=after.step(own).results,
            changes=() if is_act else changed_entries(before, after),
            cards=() if is_act else changed_cards(before, after),
        )
        if not request.preview:
            kept = None if request.by.role == "camera" else receipt
            ending = {"receipt": kept, "turn": after.now.turn, "over": after.outcome is not None}
            self._draft = before.with_steps(entry.model_copy(update=ending), after.steps)
            if jpeg:
                self._pictures[number] = jpeg
        return receipt

"""Works out the steps that a new entry writes: its own, and those of the earlier entries that it changes.

An earlier entry goes through the rules again only if it is amended, or the position before it has changed.
Undo and Redo bring back the steps that were saved before, whatever the rules would now make of them.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Self

from game.amendments import Terms
from game.changes import change_of
from game.dice import DiceSource
from game.entries import (
    Act,
    Change,
    Correct,
    Entry,
    EntryContent,
    Leave,
    PutBack,
    Redo,
    ResolvedEntry,
    Salvaged,
    SettingsChange,
    Tally,
    TorpedoCall,
    Undo,
    Withdraw,
)
from game.json_patch import patch_between
from game.position import SavedPosition
from game.record import Record
from game.resolving import Resolved, resolve
from game.storage.log_writer import LogWriter
from game.storage.tables import StepRow, step_keys

_UNDOABLE = (Act, Correct, Withdraw, PutBack, Leave)


class Revision:
    """The work of one new entry: `catch_up` as often as the log grows, `finish`, and then `write`.

    Catching up only reads the game, so it can be done while others play on.
    """

    def __init__(
        self, record: Record, dice: DiceSource, terms: Mapping[int, Terms], back_to: int | None = None
    ) -> None:
        """`terms` are those of the entries to amend. Steps up to `back_to` return to what they were then."""
        self.dice, self.changes = dice, list[Change]()
        self._own: Resolved | None = None
        self._record, self._terms, self._back_to = record, terms, back_to
        self._restored = [] if back_to is None else record.log.revised_since(back_to, record.count)
        self._done = min(terms, default=record.count + 1) - 1 if back_to is None else back_to
        self._rows: list[StepRow] = []
        self._keys: list[tuple[str, int]] = []
        self._heard = Counter[str | None]()
        self._old, self._new = record.tree(self._done), record.tree(self._done, back_to)
        self._saved = record.saved

    @classmethod
    def of(cls, record: Record, content: EntryContent, dice: DiceSource) -> Self:
        match content:
            case Undo(entry=number):
                return cls(record, dice, {number: Terms("undone")}, back_to=number - 1)
            case Redo():
                return cls(record, dice, {}, back_to=record.tally.redo - 1)
            case Correct(entry=number) | Withdraw(entry=number):
                numbers: tuple[int, ...] = (number,)
            case _:
                numbers = content.moves if isinstance(content, PutBack) else ()
        return cls(record, dice, {each: Terms.of(record.step(each)).amended(content) for each in numbers})

    @property
    def saved(self) -> SavedPosition:
        """The position as far as the work has gone."""
        if self._saved.tree is not self._new:
            self._saved = self._record.json.decode(self._new, self._saved)
        return self._saved

    def work_left(self, record: Record) -> int | None:
        """Returns how many entries it may yet go over, or None if another amendment has come first."""
        if record.tally.amendment != self._record.tally.amendment:
            return None
        return len(self._restored) + record.count - self._done

    def catch_up(self, record: Record) -> None:
        """Goes over the log as far as this record has it. Raises `DiceNeededError` or `BadDieError`."""
        self._record, self.dice.thrown = record, lru_cache(maxsize=16)(record.dice_thrown)
        log, opening, last_amended = record.log, record.opening.position, max(self._terms, default=0)
        for number in self._restored:
            now, then = (next(log.step_rows(number, number, at)) for at in (record.count, self._back_to or 0))
            self._replace(now, then, then.step)
        self._restored = []
        first, self._done = self._done + 1, record.count
        for number, old in enumerate(log.step_rows(first, record.count, record.count), first):
            agrees = self._old is self._new or (
                self._old == self._new and not patch_between(self._old, self._new)
            )
            if agrees and number > last_amended:
                self._old = self._new = record.saved.tree
                self._saved = record.saved
                return
            self._old = log.tree_after(old, opening, self._old)
            if agrees and number not in self._terms:
                self._new = self._old
            else:
                terms = self._terms.get(number, Terms.of(old.step))
                new, resolved = self._resolve(number, record.entry(number), terms, old.step)
                self._replace(old, new, resolved.step)
                self._own = resolved if number == self.dice.own_entry else self._own

    def finish(self, entry: Entry) -> Resolved:
        """Resolves the new entry, and returns what came of it or of the entry that it corrects."""
        number = self._record.count + 1
        self.dice.own_entry = self.dice.own_entry or number
        row, resolved = self._resolve(number, entry, Terms(), None)
        self._add(row, resolved.step)
        return self._own or resolved

    def write(self, entry: Entry, writer: LogWriter) -> Record:
        """Gives the writer the entry and its steps, and returns the record that reads them there."""
        record, number, after = self._record, self._record.count + 1, self.saved.position
        revised = tuple(row.number for row in self._rows[:-1])
        tally = next_tally(record, entry, self._heard)
        ending = {"turn": after.turn, "over": after.outcome is not None, "tally": tally, "revised": revised}
        rows = (row._replace(revision=number) for row in self._rows)
        writer.append(number, entry.model_copy(update=ending), rows, self._keys)
        settings = entry.deed.settings if isinstance(entry.deed, SettingsChange) else record.settings
        return replace(record, log=writer, count=number, tally=tally, saved=self.saved, settings=settings)

    def _resolve(
        self, number: int, entry: Entry, terms: Terms, earlier: ResolvedEntry | None
    ) -> tuple[StepRow, Resolved]:
        record, before = self._record, self.saved
        resolved = resolve(lambda: record.rules, before.position, number, entry, terms, earlier, self.dice)
        self._saved = record.json.encode(resolved.after, before)
        self._new = self._saved.tree
        return StepRow.of(number, resolved.step, record.opening.position, before.tree, self._saved), resolved

    def _replace(self, old: StepRow, new: StepRow, step: ResolvedEntry) -> None:
        if not new.says_as(old):
            self._add(new, step)
            self._heard.subtract(said.side for said in old.step.heard)
            self.changes += filter(None, [change_of(new.number, old.step, step)])

    def _add(self, row: StepRow, step: ResolvedEntry) -> None:
        self._rows.append(row)
        self._keys += ((key, row.number) for key in step_keys(step))
        self._heard.update(said.side for said in step.heard)


def next_tally(record: Record, entry: Entry, heard: Counter[str | None]) -> Tally:
    """Returns the tally after one more entry, which changes each audience's count of news by `heard`."""

    def before(number: int) -> Tally:
        return record.entry(number - 1).tally if number > 1 else Tally()

    was, number = record.tally, record.count + 1
    undo, redo = was.undo, was.redo
    if isinstance(entry.deed, Undo):
        undo, redo = before(entry.deed.entry).undo, number
    elif isinstance(entry.deed, Redo):
        undo, redo = entry.deed.entry, before(was.redo).redo if was.redo else 0
    elif isinstance(entry.deed, Salvaged):
        undo = redo = 0
    elif entry.by.role == "referee" and isinstance(entry.deed, _UNDOABLE):
        undo, redo = number, 0
    secrets = {side: was.secrets.get(side, 0) + more for side, more in heard.items() if side is not None}
    return Tally(
        undo=undo,
        redo=redo,
        amendment=number if entry.concerns else was.amendment,
        news=was.news + heard[None],
        secrets=was.secrets | secrets,
        calls=max(was.calls, entry.deed.alert or 0) if isinstance(entry.deed, TorpedoCall) else was.calls,
    )

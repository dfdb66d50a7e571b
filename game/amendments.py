"""Works out which earlier entries have been undone, corrected or struck out by later ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from pydantic import JsonValue

from game.dice import Throws
from game.entries import Act, Correct, Die, Entry, Leave, PutBack, Redo, Standing, Undo, Withdraw

_UNDOABLE = (Act, Correct, Withdraw, PutBack, Leave)


@dataclass(frozen=True)
class Amendments:
    """The undoings, corrections and dice in force in a log. Entries are numbered from 1."""

    struck: Mapping[int, Standing]
    actions: Mapping[int, dict[str, JsonValue]]
    """The corrected actions, by entry."""
    throws: Throws
    done: tuple[int, ...]
    """The referee's entries, of which Undo takes the last."""
    undone: tuple[int, ...]
    """The undone entries, of which Redo takes the last."""

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> Self:
        done: list[int] = []
        undone: list[int] = []
        struck: dict[int, Standing] = {}
        for number, entry in enumerate(entries, 1):
            if isinstance(entry.deed, Undo):
                undone.append(done.pop())
                struck[undone[-1]] = "undone"
            elif isinstance(entry.deed, Redo):
                done.append(undone.pop())
                del struck[done[-1]]
            elif _is_undoable(entry):
                done.append(number)
                undone.clear()

        actions: dict[int, dict[str, JsonValue]] = {}
        for number, entry in enumerate(entries, 1):
            if struck.get(number) == "undone":
                continue
            match entry.deed:
                case Correct(entry=target, action=action):
                    struck.pop(target, None)
                    if action is not None:
                        actions[target] = action
                case Withdraw(entry=target):
                    struck[target] = "withdrawn"
                case PutBack(moves=moves):
                    struck.update(dict.fromkeys(moves, "kicked"))
        return cls(struck, actions, _throws(entries, struck), tuple(done), tuple(undone))

    def after_act(self, number: int, entry: Entry) -> Self:
        """Returns what `of` would with one more entry that amends nothing, but faster."""
        throws = dict(self.throws)
        for die in entry.dice:
            throws[die.throw] = {**throws.get(die.throw, {}), die.roll.key: die}
        if _is_undoable(entry):
            return replace(self, throws=throws, done=(*self.done, number), undone=())
        return replace(self, throws=throws)


def _is_undoable(entry: Entry) -> bool:
    return entry.by.role == "referee" and isinstance(entry.deed, _UNDOABLE)


def _throws(entries: Sequence[Entry], struck: Mapping[int, Standing]) -> Throws:
    """Every die ever thrown is kept, but those of entries in force come first."""
    throws: dict[str, dict[str, Die]] = {}
    for entry in entries:
        for die in entry.dice:
            dice = throws.setdefault(die.throw, {})
            if isinstance(entry.deed, Act) or die.roll.key not in dice:
                dice[die.roll.key] = die
    for number, entry in enumerate(entries, 1):
        if number not in struck:
            for die in entry.dice:
                throws[die.throw][die.roll.key] = die
    return throws

"""Holds a whole game at one moment. Its position is in memory, and its log is read as needed."""

import bisect
import heapq
import itertools
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeVar

from game.entries import Act, Die, Entry, Header, Opening, ResolvedEntry, Settings, Tally
from game.json_patch import JsonObject
from game.position import Position, PositionChange, PositionJson, SavedPosition
from game.storage.errors import damaged
from game.storage.log_reader import LogReader
from game.storage.tables import Key
from rules import Floor, Outcome, RefusalError, RuleSet, rule_set
from rules.state_json import StateError
from tabletop import Fleet, InputError

RowT = TypeVar("RowT")


class NoSuchEntryError(RefusalError):
    """The log has no entry of that number, or has not reached that turn."""


@dataclass(frozen=True, eq=False)
class Record:
    """A game's unchanging log, for the referee alone. Entry n is `entries[n - 1]`, with `steps[n - 1]`.

    Whatever reads the log raises `DamagedError` if it comes to a damaged part.
    """

    header: Header
    opening: Opening
    settings: Settings
    log: LogReader
    count: int
    tally: Tally
    json: PositionJson
    saved: SavedPosition
    unplayable: str | None = None
    """The reason why the game can be reviewed but not played, if there is one."""
    in_memory: bool = False
    """Whether to keep the whole log once it is read, for a reader that goes over it many times."""

    @classmethod
    def load(cls, log: LogReader) -> Self:
        """Reads a game as it was saved, without putting any action to its rules."""
        header, opening, count = log.header(), log.opening(), log.count()
        tree = log.tree(opening.position, count, count)
        try:
            json, unplayable = PositionJson(rule_set(header.setup.rules)), None
            saved = _playable(json, tree)
        except InputError as error:
            json = PositionJson(None)
            unplayable = (
                f"This game can be reviewed, but to play it you must install the rules that it was played "
                f"with, {opening.title}. {error}"
            )
            try:
                saved = json.decode(tree)
            except StateError as cause:
                raise damaged(log.path, "its log makes no sense to this version of Foretop") from cause
        tally = log.entry(count).tally if count else Tally()
        return cls(header, opening, log.settings(header), log, count, tally, json, saved, unplayable)

    @property
    def rules(self) -> RuleSet[Any]:
        """The game's rule set. Raises `RefusalError` if the game is `unplayable`."""
        if self.json.rules is None:
            raise RefusalError(self.unplayable)
        return self.json.rules

    @property
    def now(self) -> Position:
        return self.saved.position

    @property
    def fleet(self) -> Fleet:
        return self.now.fleet

    def name_of(self, tag: int) -> str:
        """Returns a piece's name. An old entry may concern a latecomer whose joining has been undone."""
        return self.fleet[tag].name if tag in self.fleet else "a piece that is no longer in the game"

    @property
    def outcome(self) -> Outcome | None:
        return self.now.outcome

    @property
    def is_open_to_players(self) -> bool:
        """Whether the players may see its review."""
        return self.settings.released

    @property
    def redoable(self) -> int:
        """The entry that Redo would restore, or 0."""
        return self.tally.redo and self.entry(self.tally.redo).concerns[0]

    @cached_property
    def entries(self) -> Sequence[Entry]:
        rows = _Rows(self.count, self.log.entries)
        return tuple(rows) if self.in_memory else rows

    @cached_property
    def steps(self) -> Sequence[ResolvedEntry]:
        log, count = self.log, self.count
        rows = _Rows(count, lambda first, last: (row.step for row in log.step_rows(first, last, count)))
        return tuple(rows) if self.in_memory else rows

    def entry(self, number: int) -> Entry:
        return self.entries[self._index(number)]

    def step(self, number: int) -> ResolvedEntry:
        """Returns what an entry comes to, as the log now reads."""
        return self.steps[self._index(number)]

    def first_step(self, number: int) -> ResolvedEntry:
        """Returns what an entry came to when it was made."""
        return next(self.log.step_rows(number, number, number)).step

    def find(self, key: str) -> Iterator[int]:
        """Yields the entries that are or have been listed under a `Key`, newest first."""
        return self.log.find(key, self.count)

    def entries_about(self, tag: int, last: int) -> Iterator[int]:
        """Yields the entries up to `last` that concern a piece, newest first."""
        found = heapq.merge(*(self.log.find(key(tag), last) for key in (Key.move, Key.piece)), reverse=True)
        return (number for number, _ in itertools.groupby(found))

    def amended_by(self, number: int) -> tuple[int, ...]:
        """Returns the entries that have amended an entry, or changed what came of it."""
        return tuple(self.find(Key.amends(number)))[::-1]

    def dice_thrown(self, group: str) -> Mapping[str, Die]:
        """Returns every die of a `Die.group` by its key. The latest in force comes before any other."""

        def rank(number: int) -> tuple[bool, int]:
            in_force = not self.step(number).is_struck
            return in_force, number if in_force or isinstance(self.entry(number).deed, Act) else -number

        entries = map(self.entry, sorted(self.find(Key.dice(group)), key=rank))
        return {die.roll.key: die for entry in entries for die in entry.dice if die.group == group}

    def tree(self, number: int, as_at: int | None = None) -> JsonObject:
        """Returns the JSON of the position after an entry, as the log reads now or read at another entry."""
        as_at = self.count if as_at is None else as_at
        return (
            self.saved.tree
            if number == as_at == self.count
            else self.log.tree(self.opening.position, number, as_at)
        )

    def position(self, number: int) -> Position:
        """Returns the position after an entry, or with 0 the opening."""
        return self.json.decode(self.tree(number and self._index(number) + 1), self.saved).position

    def position_changes(self) -> Iterator[PositionChange]:
        """Yields the opening, and then what each entry changed in the position."""
        before = opening = self.opening.position
        yield PositionChange.between(None, opening)
        for row in self.log.step_rows(1, self.count, self.count):
            after = self.log.tree_after(row, opening, before)
            yield PositionChange.between(before, after)
            before = after

    def moment(self, entry: int | None = None, turn: int | None = None) -> int:
        """Returns the number of an entry, of the one that began a turn, or else of the referee's last action.

        Whatever has moved since may have been packed away. An answer to an alert is no such action.
        """
        if entry is not None and turn is not None:
            raise RefusalError("Give an entry or a turn, but not both.")
        if entry is not None:
            return entry and self._index(entry) + 1
        if turn is not None:
            if (index := bisect.bisect_left(self.steps, turn, key=lambda step: step.turn)) == self.count:
                raise NoSuchEntryError(f"The game has not reached turn {turn}.")
            return index + 1
        numbers = range(self.count, 0, -1)
        acted = (number for number in numbers if self._is_referees_action(number))
        played = (number for number in numbers if self.step(number).is_play)
        return next(itertools.chain(acted, played), self.count)

    def _is_referees_action(self, number: int) -> bool:
        entry = self.entry(number)
        is_action = entry.by.role == "referee" and isinstance(entry.deed, Act) and entry.call is None
        return is_action and (step := self.step(number)).standing == "stands" and step.kind != "change_fleet"

    def floor_at(self, entry: int | None = None, turn: int | None = None) -> Floor:
        """Returns where every piece stood just after a `moment`."""
        return self.position(self.moment(entry, turn)).floor

    def _index(self, number: int) -> int:
        if not 1 <= number <= self.count:
            raise NoSuchEntryError(f"The log has no entry {number}. It ends at {self.count}.")
        return number - 1


class Pictured(Collection[int]):
    """The numbers of the entries that have a picture. A game makes a new one when it saves a picture."""

    def __init__(self, log: LogReader) -> None:
        self._log = log

    def __contains__(self, number: object) -> bool:
        return isinstance(number, int) and self._log.has(Key.PICTURE, number)

    def __iter__(self) -> Iterator[int]:
        return self._log.find(Key.PICTURE, self._log.count())

    def __len__(self) -> int:
        return sum(1 for _ in iter(self))


class _Rows(Sequence[RowT]):
    """A sequence whose items are read when they are asked for."""

    def __init__(self, count: int, read: Callable[[int, int], Iterator[RowT]]) -> None:
        self._count, self._read = count, read

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[RowT]:
        return self._read(1, self._count)

    def __getitem__(self, index: Any) -> Any:
        numbers = range(1, self._count + 1)[index]
        if isinstance(numbers, int):
            return next(self._read(numbers, numbers))
        return tuple(self[number - 1] for number in numbers)


def _playable(json: PositionJson, tree: JsonObject) -> SavedPosition:
    """A club's rules may have changed in any way, and must not take every page down with them."""
    try:
        saved = json.decode(tree)
        if json.rules:
            json.rules.referee_view(saved.position.state, saved.position.floor)
    except Exception as error:
        reason = error if isinstance(error, StateError) else f"{error!r}."
        raise StateError(f"Those that are installed cannot read it. {reason}") from error
    return saved

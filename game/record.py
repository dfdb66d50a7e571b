"""Holds a whole game at one moment: its log, and what each entry comes to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from game.amendments import Amendments
from game.dice import DiceSource
from game.entries import Act, Entry, Header, Settings, SettingsChange, TorpedoCall
from game.replay import Position, ReplayedEntry, step
from rules import Floor, Lift, MoveAction, Outcome, RefusalError, RuleSet, rule_set
from tabletop import Fleet


class NoSuchEntryError(RefusalError):
    """The log has no entry of that number, or has not reached that turn."""


@dataclass(frozen=True, eq=False)
class Record:
    """A game's unchanging log, for the referee alone. Entry n is `entries[n - 1]`, with `steps[n - 1]`."""

    header: Header
    rules: RuleSet[Any]
    fleet: Fleet
    settings: Settings
    opening: Position
    entries: tuple[Entry, ...]
    steps: tuple[ReplayedEntry, ...]
    amendments: Amendments

    @classmethod
    def replay(cls, header: Header, entries: Sequence[Entry] = ()) -> Self:
        """Plays a log through the rules. Raises `InputError` for a setup that they refuse."""
        rules = rule_set(header.setup.rules)
        changes = [entry.deed.settings for entry in entries if isinstance(entry.deed, SettingsChange)]
        return cls(
            header=header,
            rules=rules,
            fleet=Fleet(header.setup.pieces),
            settings=changes[-1] if changes else header.settings,
            opening=Position(rules.start(header.setup)),
            entries=tuple(entries),
            steps=(),
            amendments=Amendments.of(entries),
        )._replayed_from(0, DiceSource(header.seed))

    @property
    def now(self) -> Position:
        return self.steps[-1].after if self.steps else self.opening

    @cached_property
    def outcome(self) -> Outcome | None:
        return self.rules.outcome(self.now.state)

    @property
    def is_open_to_players(self) -> bool:
        """Whether the players may see its review."""
        return self.settings.released or self.outcome is not None

    @cached_property
    def amended_by(self) -> Mapping[int, tuple[int, ...]]:
        """The entries that have amended each entry, by its number."""
        later: dict[int, tuple[int, ...]] = {}
        for number, entry in enumerate(self.entries, 1):
            for earlier in entry.concerns:
                later[earlier] = (*later.get(earlier, ()), number)
        return later

    def step(self, number: int) -> ReplayedEntry:
        if not 1 <= number <= len(self.steps):
            raise NoSuchEntryError(f"The log has no entry {number}. It ends at {len(self.steps)}.")
        return self.steps[number - 1]

    def moment(self, entry: int | None = None, turn: int | None = None) -> int:
        """Returns the number of an entry, of the one that began a turn, or else of the last piece of play.

        Pieces that were only lifted or put down since, as when a game is packed away, are not play.
        """
        if entry is not None and turn is not None:
            raise RefusalError("Give an entry or a turn, but not both.")
        if entry is not None:
            if entry:
                self.step(entry)
            return entry
        if turn is not None:
            for number, each in enumerate(self.steps, 1):
                if each.after.turn >= turn:
                    return number
            raise NoSuchEntryError(f"The game has not reached turn {turn}.")
        played = (number for number in range(len(self.steps), 0, -1) if _is_play(self.steps[number - 1]))
        return next(played, len(self.steps))

    def floor_at(self, entry: int | None = None, turn: int | None = None) -> Floor:
        """Returns where every piece stood just after a `moment`."""
        number = self.moment(entry, turn)
        return self.step(number).after.floor if number else {}

    def throws_in_use(self) -> set[str]:
        return {
            entry.deed.throw
            for entry, each in zip(self.entries, self.steps, strict=True)
            if each.standing == "stands" and isinstance(entry.deed, Act)
        }

    def plus(self, entry: Entry, source: DiceSource, again_from: int) -> Self:
        """Returns the record with one more entry, replayed from `again_from` or the first that it alters."""
        grown = self._with(entry)
        first = again_from - 1
        if entry.dice or not isinstance(entry.deed, Act | TorpedoCall):
            altered = (index for index in range(first) if self._terms(index) != grown._terms(index))
            first = next(altered, first)
        return grown._replayed_from(first, source)

    def with_steps(self, entry: Entry, steps: tuple[ReplayedEntry, ...]) -> Self:
        """Returns the record with one more entry, whose steps `plus` has already given."""
        return replace(self._with(entry), steps=steps)

    def _with(self, entry: Entry) -> Self:
        entries = (*self.entries, entry)
        if isinstance(entry.deed, Act | TorpedoCall):
            amendments = self.amendments.after_act(len(entries), entry)
        else:
            amendments = Amendments.of(entries)
        settings = entry.deed.settings if isinstance(entry.deed, SettingsChange) else self.settings
        return replace(self, entries=entries, amendments=amendments, settings=settings)

    def _terms(self, index: int) -> object:
        """All that the amendments say about one entry."""
        amendments = self.amendments
        dice = [amendments.throws.get(die.throw, {}).get(die.roll.key) for die in self.steps[index].dice]
        return amendments.struck.get(index + 1), amendments.actions.get(index + 1), dice

    def _replayed_from(self, first: int, source: DiceSource) -> Self:
        steps = list(self.steps[:first])
        for number, entry in enumerate(self.entries[first:], first + 1):
            before = steps[-1].after if steps else self.opening
            steps.append(step(self.rules, before, number, entry, self.amendments, source))
        return replace(self, steps=tuple(steps))


def _is_play(each: ReplayedEntry) -> bool:
    carried = isinstance(each.action, Lift) or (
        isinstance(each.action, MoveAction) and each.action.start is None
    )
    return each.standing == "stands" and each.action is not None and not carried

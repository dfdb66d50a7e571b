"""Supplies a game's dice, each thrown only once. An automatic die follows from the seed and its purpose."""

import bisect
import hmac
import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

from game.entries import TORPEDO_THROW, Author, Die, ResolvedEntry, Settings, dice_group
from rules import Action, DiceNeededError, RefusalError, Roll
from rules.dice import Counted, WantedRoll

HITS = "/hits"
"""After the key of a handful's first die, it makes the key under which the count of its hits is typed."""


def name_throw(action: Action, turn: int, is_taken: Callable[[str], bool]) -> str:
    """Names an action's dice. The same action gets the same name in one turn, unless that name is taken."""
    # Estimates and other figures are left out, so that retyping one rerolls nothing.
    stem = "/".join([str(turn), action.type, *map(str, action.subjects)])
    # A game in which nobody counts the turns can have thousands, so they are not tried one by one.
    most = next(2**power for power in count() if not is_taken(f"{stem}#{2**power}"))
    number = bisect.bisect(range(most), False, most // 2 + 1, key=lambda n: not is_taken(f"{stem}#{n}"))
    return f"{stem}#{min(number, most)}"


def automatic(seed: str, throw: str, roll: Roll) -> int:
    digest = hmac.digest(seed.encode(), f"{throw}\n{roll.key}".encode(), "sha256")
    return int.from_bytes(digest) % roll.sides + 1


@dataclass
class DiceSource:
    """The source of dice for one pass over the log. It notes those that are not in the log yet."""

    seed: str
    typed: Mapping[str, int] = field(default_factory=dict)
    """The typed values, by key for the request's own entry, and as `12:key` for entry 12."""
    own_entry: int | None = None
    """The entry that is being corrected or, once its number is known, made."""
    asking: Settings | None = None
    """The settings that say whose dice must be typed, or None to roll them all."""
    by_side: str | None = None
    """The side whose phone is asking, if it is not the referee."""
    real_sides: Container[str] = ()
    thrown: Callable[[str], Mapping[str, Die]] = lambda _: {}
    """A function that gives the dice of a `Die.group` that the log already has, by key."""
    fresh: list[Die] = field(default_factory=list)
    offered: set[str] = field(default_factory=set)
    """The keys that could have been typed."""

    def known(self, throw: str, roll: Roll, earlier: Sequence[Die]) -> Die | None:
        """Returns the die that was thrown for a purpose, if one was. An entry's `earlier` dice come first."""
        for dice in (earlier, reversed(self.fresh)):
            if found := next((die for die in dice if (die.roll.key, die.throw) == (roll.key, throw)), None):
                return found
        return self.thrown(dice_group(throw, roll)).get(roll.key)

    def label(self, entry: int, key: str) -> str:
        return key if entry == self.own_entry else f"{entry}:{key}"

    def must_be_typed(self, roll: Roll) -> bool:
        if self.asking is None or roll.secret:
            return False
        return self.asking.real_chores if roll.side is None else roll.side in self.asking.real_dice


class BadDieError(RefusalError):
    """A typed value is one that the die cannot show, or nothing calls for that die."""


class EntryDice:
    """The `Dice` that the rules are given for one entry."""

    def __init__(
        self, source: DiceSource, entry: int, name: str, by: Author, earlier: ResolvedEntry | None
    ) -> None:
        self._source, self._entry, self._name, self._by = source, entry, name, by
        self._earlier, self._is_new = earlier.dice if earlier else (), earlier is None
        # The throw 3/launch/12#1 gives 3-12-1.
        self.action_id = (earlier and earlier.action_id) or re.sub(
            "[/#]", "-", re.sub("/[^/#]*", "", name, count=1)
        )
        self.used: list[Die] = []
        if source.typed and not source.by_side:
            source.offered.update(source.label(entry, key) for key in source.thrown(name))

    def roll(self, rolls: Sequence[Roll]) -> Sequence[int]:
        counted = self._counted(rolls)
        dice = [self._die(roll, counted.get(roll.key)) for roll in rolls]
        if wanted := [die for die in dice if isinstance(die, WantedRoll)]:
            raise DiceNeededError(wanted)
        thrown = [die for die in dice if isinstance(die, Die)]
        self.used += thrown
        return [Counted(die.value) if die.counted else die.value for die in thrown]

    def _counted(self, rolls: Sequence[Roll]) -> dict[str, int]:
        """Returns values for a handful whose hits have been counted, by key."""
        first, source = rolls[0], self._source
        is_handful = all((roll.sides, roll.hits_on) == (first.sides, first.hits_on) for roll in rolls)
        if not (is_handful and 1 < (first.hits_on or 0) <= first.sides and self._may_type(first)):
            return {}
        source.offered.add(label := source.label(self._entry, first.key + HITS))
        if (hits := source.typed.get(label)) is None:
            return {}
        if hits > len(rolls):
            raise BadDieError(f"{hits} dice cannot hit, since only {len(rolls)} are thrown.")
        return {roll.key: roll.sides if index < hits else 1 for index, roll in enumerate(rolls)}

    def _throw_of(self, roll: Roll) -> str:
        return TORPEDO_THROW if roll.key.startswith(f"{TORPEDO_THROW}/") else self._name

    def _known(self, roll: Roll) -> Die | None:
        return self._source.known(self._throw_of(roll), roll, self._earlier)

    def _may_ask(self, roll: Roll) -> bool:
        side = self._source.by_side
        return self._by.role == "referee" or (side is not None and side == roll.side)

    def _may_type(self, roll: Roll) -> bool:
        """A phone may type only its own side's real dice, and never a second time."""
        return self._source.by_side is None or (
            self._may_ask(roll)
            and not self._known(roll)
            and not roll.secret
            and roll.side in self._source.real_sides
        )

    def _die(self, roll: Roll, counted: int | None) -> Die | WantedRoll:
        source, name, known = self._source, self._throw_of(roll), self._known(roll)
        label, may_type = source.label(self._entry, roll.key), self._may_type(roll)
        known = known if known and known.roll.sides == roll.sides else None
        is_asked = self._may_ask(roll) and source.must_be_typed(roll)
        if may_type:
            source.offered.add(label)
        if may_type and label in source.typed:
            # A pair of percentile dice shows 100 as 00.
            value = source.typed[label] or (100 if roll.sides == 100 else 0)
            if not 1 <= value <= roll.sides:
                raise BadDieError(f"{roll.label} is a D{roll.sides}. Type a number from 1 to {roll.sides}.")
            is_counted = bool(known and known.counted and value in (1, roll.sides))
            die = Die(throw=name, roll=roll, value=value, typed=True, counted=is_counted)
        elif counted:
            die = Die(throw=name, roll=roll, value=counted, typed=True, counted=True)
        # The referee is shown a real die that an undone action threw, and may have it thrown again.
        elif known and not (is_asked and may_type and self._is_new and known not in source.fresh):
            return known
        elif is_asked:
            return WantedRoll(**{**dict(roll), "key": label}, was=known.value if known else None)
        else:
            die = Die(throw=name, roll=roll, value=automatic(source.seed, name, roll))
        source.fresh.append(die)
        return die

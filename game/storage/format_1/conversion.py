"""Plays a game of format 1 again, entry by entry, and saves what each came to in the present format."""

import contextlib
import filecmp
import itertools
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from game.amendments import Terms, terms_in
from game.dice import DiceSource
from game.entries import Act, Die, Entry, Header, Lost
from game.position import PositionJson, opening_of
from game.record import Record
from game.resolving import Resolved
from game.revision import Revision
from game.storage.connections import beside
from game.storage.errors import DamagedError, StorageError, unwritable
from game.storage.folders import ORIGINAL
from game.storage.format_1.released_rules import released_rules
from game.storage.log_reader import LogReader
from game.storage.log_writer import LogWriter, building, temporary
from rules import Result, Roll
from tabletop import InputError
from tabletop.files.saving import replacing

_Dice = dict[tuple[str, str], Die]


def convert(path: Path) -> None:
    """Puts a converted game in place of an old one, which is kept beside it. Raises `InputError`."""
    with building(path) as writer:
        _convert_file(path, writer)
        endings = (ORIGINAL + "+" * count for count in itertools.count())
        names = (beside(path, ending) for ending in endings)
        kept = next(each for each in names if not each.exists() or filecmp.cmp(each, path, shallow=False))
        try:
            with replacing(kept, 0o600) as draft:
                shutil.copyfile(path, draft)
        except OSError as error:
            raise unwritable(kept, error) from error


def converted_copy(path: Path) -> LogReader:
    """Converts an old game into a nameless file, and leaves its own as it is. Raises `InputError`."""
    writer = temporary(path)
    _convert_file(path, writer)
    writer.commit()
    return writer


def _convert_file(path: Path, writer: LogWriter) -> None:
    with contextlib.closing(_OldFile.open(path)) as old:
        old.check(1)
        header, entries = old.header(), list(old.entries(1, old.count()))
        try:
            differing = replay(header, entries, writer)
        except (DamagedError, StorageError):
            raise
        except InputError as error:
            raise InputError(
                f"{path} was saved by an older Foretop, and cannot be converted without its rules. {error}"
            ) from error
        if differing:
            raise DamagedError(
                path,
                f"{path} was saved by an older Foretop, and the rules that are installed do not play entry "
                f"{differing[0]} as it was played. It has been left as it is. Install the version of the "
                "rules that it was played with, or salvage it to take what these make of it.",
            )
        for number, jpeg in old.pictures():
            writer.add_picture(number, jpeg)


class _OldFile(LogReader):
    def pictures(self) -> Iterator[tuple[int, bytes]]:
        """Yields each picture that can be read. They have no checksums."""
        for number in range(1, self.count() + 1):
            with contextlib.suppress(DamagedError):
                rows = self._query("SELECT jpeg FROM pictures WHERE entry = ?", number)
                yield from ((number, jpeg) for (jpeg,) in rows if isinstance(jpeg, bytes))


@dataclass
class _SharedDice(DiceSource):
    """In format 1 all the entries that had one throw shared its dice, and a later die replaced an earlier."""

    table: _Dice = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)
    today: _Dice = field(default_factory=dict)
    """The dice whose keys have changed, under the keys by which an amendment will ask for them."""

    def known(self, throw: str, roll: Roll, earlier: Sequence[Die]) -> Die | None:
        die = self.table.get((throw, roll.key))
        for old, new in self.renamed.items():
            if die and roll.key.startswith(old):
                key = new + roll.key.removeprefix(old)
                self.today[throw, key] = die.model_copy(update={"roll": roll.model_copy(update={"key": key})})
        return die


def replay(header: Header, entries: Sequence[Entry], writer: LogWriter) -> list[int]:
    """Writes a whole game of format 1, and returns the entries whose answers have changed."""
    renamed: dict[str, str] = {}
    rules = released_rules(header.setup.rules, renamed)
    writer.start(header, opening_of(rules, header.setup))
    record = replace(Record.load(writer), json=PositionJson(rules))
    terms: Mapping[int, Terms] = {}
    table: _Dice = {}
    differing = []
    for number, entry in enumerate(entries, 1):
        thrown, altered = {(die.throw, die.roll.key): die for die in entry.dice}, set()
        if entry.concerns:
            was, terms = terms, terms_in(entries[:number])
            thrown = _dice_in_force(entries[:number], terms)
            altered = {each for each in {*was, *terms} if terms.get(each) != was.get(each)}
        if retyped := {key for key, die in thrown.items() if table.get(key, die) != die}:
            used = ({(die.throw, die.roll.key) for die in step.dice} for step in record.steps)
            altered |= {each for each, keys in enumerate(used, 1) if keys & retyped}
        table |= thrown
        dice = _SharedDice(header.seed, table=table, renamed=renamed)
        revision = Revision(
            record, dice, {each: terms.get(each, Terms()) for each in altered if each < number}
        )
        revision.catch_up(record)
        if not _is_as_answered(entry, revision.finish(entry)):
            differing.append(number)
        record = revision.write(
            entry.model_copy(update={"dice": (*entry.dice, *dice.today.values())}), writer
        )
        renamed.clear()
    return differing


def _is_as_answered(entry: Entry, resolved: Resolved) -> bool:
    def said(results: Sequence[Result]) -> list[str]:
        # Another processor may round a length the other way.
        return [re.sub(r"[0-9]+\.[0-9]+", "", result.summary) for result in results]

    answered = (
        entry.receipt.results if entry.receipt and isinstance(entry.deed, Act) else resolved.step.results
    )
    stage = resolved.after.turn, resolved.after.outcome is not None
    return isinstance(entry.deed, Lost) or (
        stage == (entry.turn, entry.over) and said(answered) == said(resolved.step.results)
    )


def _dice_in_force(entries: Sequence[Entry], terms: Mapping[int, Terms]) -> _Dice:
    """Every die ever thrown is kept, but those of entries in force come first."""
    table: _Dice = {}
    for entry in entries:
        for die in entry.dice:
            if isinstance(entry.deed, Act) or (die.throw, die.roll.key) not in table:
                table[die.throw, die.roll.key] = die
    for number, entry in enumerate(entries, 1):
        if not terms.get(number, Terms()).struck:
            table |= {(die.throw, die.roll.key): die for die in entry.dice}
    return table

"""Writes a new game from all that can be read of a damaged one, and says what was lost."""

import contextlib
import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from game.dice import DiceSource
from game.entries import CAMERA, REFEREE, TORPEDO_THROW, Act, Entry, Header, Lost, Salvaged, Tally
from game.model import GameModel
from game.position import opening_of
from game.record import Record
from game.revision import Revision
from game.storage.connections import format_of
from game.storage.errors import DamagedError
from game.storage.format_1.conversion import replay
from game.storage.log_writer import LogWriter, building
from game.storage.remains import Remains, opened_with_journal, pictures_in
from game.storage.step_repair import repair_steps
from game.storage.tables import StepRow, step_keys
from rules import rule_set
from tabletop import InputError
from tabletop.files.text import unreadable
from tabletop.wording import listed

_MOST_NAMED = 12


class SalvageReport(GameModel):
    entries: int
    """The number of entries that were saved."""
    pictures: int
    turn: int
    from_backup: int
    """The number of those entries that only the backup still had."""
    used_backup: bool
    """Whether there was a backup of this game to look in."""
    losses: tuple[str, ...]
    """A sentence for each kind of loss. There are none if the game is whole."""


def salvage(path: Path, out: Path, backup: Path | None = None) -> SalvageReport:
    """Writes `out`, filling gaps from the game's backup. Raises `InputError` if nothing can be saved."""
    with contextlib.ExitStack() as stack:
        try:
            files = [stack.enter_context(opened_with_journal(path, out))]
            _refuse_newer(path)
            found = Remains.of(files[0])
            own, own_count = len(found.entries), found.count
            if backup and backup.is_file():
                file = stack.enter_context(opened_with_journal(backup, out))
                if found.is_of_one_game_with(spare := Remains.of(file)):
                    found.fill_from(spare)
                    files.append(file)
                    # Nothing shows that the game stopped where its backup did.
                    found.is_cut_short |= found.count > own_count
        except OSError as error:
            raise unreadable(path, error) from error
        if found.header is None:
            raise InputError(
                f"Nothing can be salvaged from {path}. It is not a Foretop game, or the part that lists its "
                "ships and rules is lost. Use a copy of it, if you have one."
            )
        with building(out) as writer:
            losses = _write_log(found.header, found, writer)
            pictures = _write_pictures(files, found.count, writer)
            if lost := {number for number in found.pictured - pictures if 0 < number <= found.count}:
                losses.append(f"The picture{'s' * (len(lost) > 1)} of {_entries(lost)} could not be read.")
            kept = sum(not isinstance(entry.deed, Lost) for entry in writer.entries(1, found.count))
            turn = _close_log(writer, losses)
    return SalvageReport(
        entries=kept,
        pictures=len(pictures),
        turn=turn,
        used_backup=len(files) > 1,
        from_backup=len(found.entries) - own,
        losses=tuple(losses),
    )


def _refuse_newer(path: Path) -> None:
    with contextlib.suppress(DamagedError):
        format_of(path)


def _write_log(header: Header, found: Remains, writer: LogWriter) -> list[str]:
    entries, losses = _with_stand_ins(header, found), []
    missing = set(range(1, found.count + 1)) - found.entries.keys()
    lost = {number for number in missing if isinstance(entries[number - 1].deed, Lost)}
    if lost:
        losses.append(f"Nothing could be read of {_entries(lost)}. Check the ships' cards and places.")
    if missing - lost:
        losses.append(f"The time and the sender of {_entries(missing - lost)} are lost, but not the results.")
    if found.opening or found.rows:
        opening = found.opening or opening_of(rule_set(header.setup.rules), header.setup)
        writer.start(header, opening)
        again, blank = repair_steps(header, opening, entries, found.rows)
        _write_rows(entries, found.rows.values(), writer)
        if again := again - lost:
            losses.append(f"The results of {_entries(again)} were worked out again, with the same dice.")
        if blank := blank - lost:
            losses.append(f"The results of {_entries(blank)} are lost. Check the ships' cards and places.")
    elif differing := replay(header, entries, writer):
        losses.append(f"The results of {_entries(differing)} are no longer those that were first given.")
    if found.is_cut_short:
        losses.append(f"The end of the file is missing, so any entries after {found.count} are lost.")
    return losses


def _with_stand_ins(header: Header, found: Remains) -> list[Entry]:
    """An entry is made again from its step, if that holds an action."""
    entries: list[Entry] = []
    for number in range(1, found.count + 1):
        entry, row = found.entries.get(number), found.rows.get((number, number))
        if entry is None:
            time_s = entries[-1].time_s if entries else header.created_s
            entry = Entry(time_s=time_s, by=REFEREE, deed=Lost(), turn=entries[-1].turn if entries else 0)
            if row and (step := row.step).action:
                throw = next((die.throw for die in step.dice if die.throw != TORPEDO_THROW), f"lost/{number}")
                measured = step.kind == "lift" or (step.move and step.move.end.sigma_in)
                deed, by = Act(action=step.action, throw=throw), CAMERA if measured else REFEREE
                entry = Entry(time_s=time_s, by=by, deed=deed, dice=step.dice, turn=step.turn)
        entries.append(entry)
    return entries


def _write_rows(entries: Sequence[Entry], rows: Collection[StepRow], writer: LogWriter) -> None:
    written_by = defaultdict(list)
    for row in rows:
        written_by[row.revision].append(row)
    for number, entry in enumerate(entries, 1):
        own = written_by[number]
        writer.append(number, entry, own, [(key, row.number) for row in own for key in step_keys(row.step)])


def _write_pictures(files: Sequence[BinaryIO], count: int, writer: LogWriter) -> set[int]:
    kept = set()
    for number, jpeg in itertools.chain(*map(pictures_in, files)):
        if 0 < number <= count:
            writer.add_picture(number, jpeg)
            kept.add(number)
    return kept


def _close_log(writer: LogWriter, losses: Sequence[str]) -> int:
    """Adds an entry that tells of any losses, with the news counted afresh. Returns the turn."""
    record = Record.load(writer)
    if losses:
        heard = Counter(said.side for step in record.steps for said in step.heard)
        secrets = {side: count for side, count in heard.items() if side is not None}
        record = replace(record, tally=Tally(news=heard[None], secrets=secrets))
        time_s = record.entries[-1].time_s if record.count else record.header.created_s
        entry = Entry(time_s=time_s, by=REFEREE, deed=Salvaged(losses=tuple(losses)))
        revision = Revision(record, DiceSource(record.header.seed), {})
        revision.finish(entry)
        revision.write(entry, writer)
    return record.now.turn


def _entries(numbers: Collection[int]) -> str:
    """Writes numbers as in `entries 3, 7 to 9 and 12`."""
    groups = itertools.groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in group] for _, group in groups]
    words = [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MOST_NAMED]]
    if rest := sum(map(len, runs[_MOST_NAMED:])):
        words.append(f"{rest} more")
    return f"{'entries' if len(numbers) > 1 else 'entry'} {listed(words)}"

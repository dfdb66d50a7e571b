"""Fills the gaps that damage has left among a game's steps, and keeps every step that survives."""

import contextlib
from collections import defaultdict
from collections.abc import Mapping, Sequence

from game.amendments import Terms, terms_in
from game.dice import DiceSource
from game.entries import Die, Entry, Header, Opening, ResolvedEntry
from game.position import PositionJson, SavedPosition
from game.resolving import resolve
from game.storage.tables import StepRow
from rules import rule_set
from rules.state_json import StateError
from tabletop import InputError


def repair_steps(
    header: Header, opening: Opening, entries: Sequence[Entry], rows: dict[tuple[int, int], StepRow]
) -> tuple[set[int], set[int]]:
    """Adds to `rows`. Returns the entries that the rules resolved again, and those left blank."""
    json, saved = _opened(header, opening)
    terms = terms_in(entries)
    dice = DiceSource(header.seed, thrown=_dice_in(entries, terms).__getitem__)
    revised = ((earlier, number) for number, entry in enumerate(entries, 1) for earlier in entry.revised)
    newest = dict(sorted([*revised, *rows]))
    again, blank = set[int](), set[int]()
    for number, entry in enumerate(entries, 1):
        revision = newest.get(number, number)
        row = rows.get((number, revision))
        after = _patched(json, opening, saved, row) if row else None
        if row is None or after is None:
            step, position = row.step if row else ResolvedEntry(turn=saved.position.turn), saved.position
            if rules := json.rules:
                own = terms.get(number, Terms())
                resolved = resolve(lambda: rules, position, number, entry, own, step, dice)
                step, position = step if row else resolved.step, resolved.after
            (again if rules else blank).update(() if row else [number])
            after = json.encode(position, saved)
            row = StepRow.of(number, step, opening.position, saved.tree, after)
            rows[number, revision] = row._replace(revision=revision)
        rows.setdefault((number, number), row._replace(revision=number))
        saved = after
    return again, blank


def _opened(header: Header, opening: Opening) -> tuple[PositionJson, SavedPosition]:
    with contextlib.suppress(InputError):
        json = PositionJson(rule_set(header.setup.rules))
        return json, json.decode(opening.position)
    json = PositionJson(None)
    return json, json.decode(opening.position)


def _patched(
    json: PositionJson, opening: Opening, before: SavedPosition, row: StepRow
) -> SavedPosition | None:
    """After a lost entry, a patch may not fit the position that it finds."""
    try:
        return json.decode(row.tree_after(opening.position, before.tree), before)
    except (StateError, LookupError, TypeError, ValueError):
        return None


def _dice_in(entries: Sequence[Entry], terms: Mapping[int, Terms]) -> Mapping[str, Mapping[str, Die]]:
    """Returns every die by its group and key. That of the latest entry in force comes before any other."""
    groups: dict[str, dict[str, Die]] = defaultdict(dict)
    for _, entry in sorted(enumerate(entries, 1), key=lambda pair: not terms.get(pair[0], Terms()).struck):
        for die in entry.dice:
            groups[die.group][die.roll.key] = die
    return groups

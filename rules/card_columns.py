"""Joins the rule sets' card columns to a fleet's sheet: their headings, their units, and slips for them."""

from dataclasses import replace
from functools import cache
from typing import Any

from rules.catalogue import rule_sets
from rules.interface import RuleSet
from rules.scenario import CardColumn
from tabletop import Fleet, InputError, Piece, Units
from tabletop.fleet.headings import KnownColumn, Vocabulary, card_slip
from tabletop.fleet.rows import BARE_NUMBER


@cache
def card_columns() -> dict[str, CardColumn]:
    """Returns every rule set's columns by key. Of two with one key, a length is preferred."""
    columns = [column for rules in rule_sets() for column in rules.card_columns]
    return {column.key: column for column in sorted(columns, key=lambda each: each.is_length)}


def _known(column: CardColumn) -> KnownColumn:
    return KnownColumn(column.key, column.label, column.other_headings, column.is_length)


@cache
def known_columns() -> tuple[KnownColumn, ...]:
    """Returns the columns with which to read a fleet that may be played under any rules."""
    return tuple(_known(column) for rules in rule_sets() for column in rules.card_columns)


def check_headings(fleet: Fleet, rules: RuleSet[Any]) -> None:
    """Raises `InputError` if ships would fight with their type's figures because a heading is misspelt."""
    wanted = [_known(column) for column in rules.card_columns]
    if slip := card_slip(fleet.headings, wanted, Vocabulary(known_columns())):
        raise InputError(f"In the fleet, {slip}")


def with_card_units(fleet: Fleet, units: Units) -> Fleet:
    """Gives each bare length on a card its unit, or a floor in other units would change its meaning."""
    lengths = {key for key, column in card_columns().items() if column.is_length}

    def card(piece: Piece) -> dict[str, str]:
        return {
            key: f"{cell} {units}" if key in lengths and BARE_NUMBER.fullmatch(cell) else cell
            for key, cell in piece.card.items()
        }

    return replace(fleet, pieces=tuple(replace(piece, card=card(piece)) for piece in fleet))

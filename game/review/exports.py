"""Exports a review's tracks and events as tables, in the game's own units."""

import json
from collections.abc import Iterator, Sequence
from typing import Literal

from game.review.models import Happening, Review, TrackLeg, Waypoint
from rules.results import Damage, DepthChargeRun, Salvo, Sinking, SpottingFact, TorpedoRun
from tabletop.files.csv_text import csv_from_rows

Row = dict[str, str | float | bool | None]
Table = Literal["tracks", "events"]
Form = Literal["csv", "json"]
VERSION = 1

_COLUMNS = {
    "tracks": (
        "turn",
        "name",
        "x",
        "y",
        "heading",
        "at_rest",
        "way",
        "side",
        "tag",
        "entry",
        "sigma",
        "units",
    ),
    "events": (
        *("turn", "entry", "event", "ship", "side", "target", "player", "result"),
        *("estimate", "range", "margin", "damage", "x", "y", "units", "text"),
    ),
}


def exported(review: Review, table: Table, form: Form) -> bytes:
    columns, found = _COLUMNS[table], _tracks(review) if table == "tracks" else _events(review)
    rows = [dict.fromkeys(columns) | row | {"units": review.units.value} for row in found]
    if form == "json":
        document = {
            "format": f"foretop-{table}",
            "version": VERSION,
            "units": review.units.value,
            table: rows,
        }
        return json.dumps(document, ensure_ascii=False).encode()
    text = csv_from_rows([columns, *(map(_cell, row.values()) for row in rows)])
    # Excel garbles accents without the mark, which other programs take for part of the first heading.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _cell(value: str | float | bool | None) -> str:
    if isinstance(value, float):
        return f"{value:z.5f}".rstrip("0").rstrip(".")
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _length(review: Review, length_in: float | None) -> float | None:
    return None if length_in is None else round(review.units.from_inches(length_in), 5)


def _tracks(review: Review) -> Iterator[Row]:
    """A ship afloat has at least one row in each turn, and the last is where the turn left it."""
    ships = {ship.tag: ship for ship in review.ships}
    latest: dict[int, TrackLeg] = {}
    afloat: dict[int, bool] = {}

    def row(leg: TrackLeg, turn: int, way: str, point: Waypoint, *, at_rest: bool) -> Row:
        ship, (x_in, y_in, heading) = ships[leg.ship], point
        place = {
            "x": _length(review, x_in),
            "y": _length(review, y_in),
            "heading": heading,
            "at_rest": at_rest,
        }
        about: Row = {
            "side": ship.side,
            "tag": ship.tag,
            "entry": leg.entry,
            "sigma": _length(review, leg.sigma_in),
        }
        return {"turn": turn, "name": ship.name, "way": way, **place, **about}

    for index, beat in enumerate(review.beats):
        afloat |= {change.ship: change.status == "afloat" for change in beat.changes}
        for leg in beat.legs:
            latest[leg.ship] = leg
            # A leg starts where the one before ended.
            points = leg.points[1:] or leg.points
            yield from (
                row(leg, beat.turn, leg.way, at, at_rest=n == len(points)) for n, at in enumerate(points, 1)
            )
        if index + 1 == len(review.beats) or review.beats[index + 1].turn != beat.turn:
            for leg in (leg for leg in latest.values() if afloat[leg.ship] and leg.turn < beat.turn):
                yield row(leg, beat.turn, "still", leg.points[-1], at_rest=True)


def _events(review: Review) -> Iterator[Row]:
    ships = {ship.tag: ship for ship in review.ships}
    for beat in review.beats:
        for fact in beat.facts:
            by, target, spot, details = _event(review, fact)
            x_in, y_in = spot or (None, None)
            ship, victim = ships.get(-1 if by is None else by), ships.get(-1 if target is None else target)
            yield {
                "turn": beat.turn,
                "entry": beat.entry,
                "event": fact.fact,
                "ship": ship.name if ship else None,
                "side": ship.side if ship else None,
                "target": victim.name if victim else None,
                "x": _length(review, x_in),
                "y": _length(review, y_in),
                "text": beat.text,
            } | details


def _event(review: Review, fact: Happening) -> tuple[int | None, int | None, Sequence[float] | None, Row]:
    """Who did it, to whom, where, and the rest."""
    match fact:
        case Salvo():
            lengths = {"estimate": fact.estimate_in, "range": fact.range_in, "margin": fact.margin_in}
            details: Row = {key: _length(review, length_in) for key, length_in in lengths.items()}
            return (
                fact.firer,
                fact.target,
                fact.fall_in,
                details | {"player": fact.player, "result": fact.verdict},
            )
        case TorpedoRun():
            return fact.firer, fact.target, fact.to_in, {"result": fact.outcome}
        case DepthChargeRun():
            result: Row = {"result": "hit" if fact.hits else "miss"}
            return fact.ship, next(iter(fact.hits), None), next(iter(fact.points_in), None), result
        case Damage():
            return fact.by, fact.ship, None, {"result": fact.effect or fact.cause, "damage": fact.points}
        case Sinking():
            return fact.by, fact.ship, fact.place_in, {"result": fact.cause}
        case SpottingFact():
            return None, fact.ship, None, {"side": fact.side, "result": "spotted" if fact.spotted else "lost"}

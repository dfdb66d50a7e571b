"""Exports a review's tracks and events as tables, in the game's own units."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from game.review.losses import BOARDING
from game.review.models import Happening, ReplayStep, Review, Spot, TrackLeg, Waypoint
from rules.results import Damage, DepthChargeRun, Milestone, Salvo, Sinking, SpottingFact, TorpedoRun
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
        "time",
        "type",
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
            "areas": [
                {
                    "name": area.name,
                    "kind": area.kind,
                    "corners": [[_length(review, each) for each in corner] for corner in area.corners_in],
                }
                for area in review.areas
            ],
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
    rows = [*_ship_tracks(review), *_torpedo_tracks(review)]
    return iter(sorted(rows, key=lambda row: (row["turn"], row["time"])))


def _torpedo_tracks(review: Review) -> Iterator[Row]:
    """Each run has its own name. A dowel that no ship launched goes by the dowel's."""
    ships = {ship.tag: ship for ship in review.ships}
    launched = Counter[int]()
    names: dict[tuple[int, str], str] = {}
    tips: dict[tuple[int, str], Spot] = {}
    for event in review.events:
        if not isinstance(run := event.fact, TorpedoRun):
            continue
        key, firer = (run.firer, run.torpedo), ships.get(run.firer)
        if key not in names:
            launched[run.firer] += 1
            names[key] = (
                f"Torpedo {launched[run.firer]} from {firer.name}" if firer else review.other_names[run.firer]
            )
        start, end, heading = run.from_in, run.to_in, None
        if start and end and start != end:
            heading = round(math.degrees(math.atan2(end[0] - start[0], end[1] - start[1])), 1) % 360
        for point in (start, end):
            if point and point != tips.get(key):
                tips[key] = point
                yield {
                    "turn": event.turn,
                    "name": names[key],
                    "x": _length(review, point[0]),
                    "y": _length(review, point[1]),
                    "heading": heading,
                    "at_rest": point == end,
                    "way": "computed" if run.computed else "inferred",
                    "side": firer.side if firer else None,
                    "tag": None if firer else run.firer,
                    "entry": event.entry,
                    "time": round(review.times_s[event.entry], 1),
                    "type": "torpedo",
                }


def _ship_tracks(review: Review) -> Iterator[Row]:
    """A ship afloat has at least one row in each turn, and the last is where the turn left it."""
    ships = {ship.tag: ship for ship in review.ships}
    latest: dict[int, TrackLeg] = {}
    afloat: dict[int, bool] = {}

    def row(leg: TrackLeg, beat: ReplayStep, way: str, point: Waypoint, *, at_rest: bool) -> Row:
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
            "time": round(review.times_s[beat.entry if way == "still" else leg.entry], 1),
            "type": ship.type,
        }
        return {"turn": beat.turn, "name": ship.name, "way": way, **place, **about}

    for index, beat in enumerate(review.beats):
        afloat |= {change.ship: change.status == "afloat" for change in beat.changes}
        for leg in beat.legs:
            latest[leg.ship] = leg
            # A leg starts where the one before ended.
            points = leg.points[1:] or leg.points
            yield from (
                row(leg, beat, leg.way, at, at_rest=n == len(points)) for n, at in enumerate(points, 1)
            )
        if index + 1 == len(review.beats) or review.beats[index + 1].turn != beat.turn:
            for leg in (leg for leg in latest.values() if afloat[leg.ship] and leg.turn < beat.turn):
                yield row(leg, beat, "still", leg.points[-1], at_rest=True)


def _events(review: Review) -> Iterator[Row]:
    ships = {ship.tag: ship for ship in review.ships}
    rows: list[Row] = []
    for event in review.events:
        by, target, spot, details = _event(review, event.fact)
        x_in, y_in = spot or (None, None)
        ship, victim = ships.get(-1 if by is None else by), ships.get(-1 if target is None else target)
        rows.append(
            {
                "turn": event.turn,
                "entry": event.entry,
                "event": event.fact.fact,
                "ship": ship.name if ship else None,
                "side": ship.side if ship else None,
                "target": victim.name if victim else None,
                "x": _length(review, x_in),
                "y": _length(review, y_in),
                "text": event.text,
            }
            | details
        )
    # No fact tells of a ship that the referee took out by hand.
    for loss in (loss for loss in review.figures.losses if loss.fate == "removed"):
        name = ships[loss.ship].name
        when: Row = {
            "turn": loss.turn,
            "entry": loss.entry,
            "text": f"The referee takes {name} out of the battle.",
        }
        rows.append(when | {"event": loss.fate, "target": name, "result": loss.cause})
    return iter(sorted(rows, key=lambda row: (row["turn"], row["entry"])))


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
        case Milestone(fact="launch" | "left"):
            return fact.ship, fact.other, fact.place_in, {}
        case Milestone(fact="taken"):
            return fact.other, fact.ship, fact.place_in, {"result": BOARDING}
        case Milestone():
            return fact.other, fact.ship, fact.place_in, {"result": fact.effect or None}
        case SpottingFact():
            return None, fact.ship, None, {"side": fact.side, "result": "spotted" if fact.spotted else "lost"}

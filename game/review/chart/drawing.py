"""Lays a battle out on a page."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence

import shapely

from game.review.chart import margins, symbols
from game.review.chart.labels import Lettering
from game.review.chart.marks import (
    FAINT,
    INK,
    LAND,
    PAPER,
    SEA,
    SHOAL,
    Box,
    Dot,
    Drawing,
    Line,
    Words,
    corners,
)
from game.review.models import Loss, Review, TrackLeg
from rules.results import DepthChargeRun, Salvo, TorpedoRun
from tabletop.files.overhead_pictures import Bounds
from tabletop.files.pdf import Paper
from tabletop.files.typesetting import shortened, wrapped

_SIDE, _HEAD, _FOOT = 34.0, 72.0, 74.0
_NAME_GAPS = (8.0, 12.0, 18.0, 26.0, 36.0, 50.0, 70.0, 95.0, 130.0)
_COMPASS = 25.0
_MOST_GUNFIRE = 24


def track_chart(review: Review, paper: Paper = Paper.A4) -> Drawing:
    west, south, east, north = review.bounds_in
    narrow, wide = (side_in * 72 for side_in in paper.size_in)
    width, height = (wide, narrow) if east - west >= (north - south) * 0.9 else (narrow, wide)
    frame = _SIDE, _HEAD, width - _SIDE, height - _FOOT
    sea = Sea(review, frame, review.bounds_in)
    step_in = margins.round_length_in(34 / sea.scale, review.units)
    lines, border = margins.graticule(frame, sea.dot((0, 0)), step_in * sea.scale)
    ground, battle = sea.shores(), [*sea.engagements(), *sea.tracks()]
    lettering = sea.letter()
    foot = frame[3] + 17
    credit = wrapped(review.credit or review.title, 5.5, frame[2] - frame[0], "Italic")
    marks = [
        Line(corners((0, 0, width, height)), None, fill=PAPER, closed=True),
        Line(corners(frame), None, fill=SEA, closed=True),
        *lines,
        *ground,
        *battle,
        *lettering,
        *border,
        *margins.title(review, frame),
        *margins.key(review, sea.used, (frame[0], foot, frame[2] - 165, height)),
        *margins.scale_bar((frame[2] - 4, foot + 6), step_in, sea.scale, review.units),
        *(
            Words((width / 2, height - 21 + 6.5 * row), line, 5.5, "Italic", FAINT, "centre")
            for row, line in enumerate(credit)
        ),
    ]
    return Drawing(review.name, width, height, marks)


class Sea:
    """Draws within the frame, noting as it goes what must be lettered."""

    def __init__(self, review: Review, frame: Box, bounds_in: Bounds) -> None:
        self._review, self._frame = review, frame
        west, south, east, north = bounds_in
        self.scale = min(
            (frame[2] - frame[0] - 30) / (east - west), (frame[3] - frame[1] - 4) / (north - south)
        )
        self._middle = (west + east) / 2, (south + north) / 2
        self.liveries = {
            s.tag: review.sides.index(s.side) if s.side in review.sides else symbols.NO_SIDE
            for s in review.ships
        }
        self._lettering = Lettering((frame[0] + 2, frame[1] + 2, frame[2] - 2, frame[3] - 2))
        self._names: list[Words] = []
        self._places: list[Words] = []
        self._turns: list[tuple[int, Words]] = []
        self.used: list[str] = []

    def dot(self, point: Sequence[float]) -> Dot:
        left, top, right, bottom = self._frame
        east, north = point[0] - self._middle[0], point[1] - self._middle[1]
        return (left + right) / 2 + east * self.scale, (top + bottom) / 2 - north * self.scale

    def shows(self, point: Sequence[float]) -> bool:
        (x, y), (left, top, right, bottom) = self.dot(point), self._frame
        return left <= x <= right and top <= y <= bottom

    def name(self, words: Words) -> None:
        """Notes a name for `letter` to place near its mark."""
        self._names.append(words)

    def ink(self, lines: Sequence[Line], sign: str, weight: float = 1.0) -> list[Line]:
        self.used.append(sign)
        for line in lines:
            self._lettering.note_ink(line, weight)
        return list(lines)

    def _reserve(self, at: Dot, radius: float) -> None:
        self._lettering.reserve((at[0] - radius, at[1] - radius, at[0] + radius, at[1] + radius))

    def _within(self, points: Sequence[Dot]) -> list[list[Dot]]:
        """The parts of a line that lie in the frame."""
        parts = shapely.get_parts(shapely.clip_by_rect(shapely.LineString(points), *self._frame))
        return [[(x, y) for x, y in shapely.get_coordinates(part).tolist()] for part in parts if part.length]

    def shores(self) -> list[Line]:
        marks = []
        for area in sorted(self._review.areas, key=lambda area: area.kind == "land"):
            outline = [self.dot(corner) for corner in area.corners_in]
            shape = shapely.Polygon(outline).buffer(0)
            if area.kind == "land":
                # Water-lining, as engravers showed a coast.
                for gap, colour in ((1.8, "#8fa3ab"), (4, "#aebfc4"), (7, "#cbd8db")):
                    for ring in shapely.get_rings(shapely.get_parts(shape.buffer(gap))):
                        dots = [(x, y) for x, y in shapely.get_coordinates(ring).tolist()]
                        marks += [Line(part, colour, 0.3) for part in self._within(dots)]
                marks += self.ink([Line(outline, INK, 0.6, fill=LAND, closed=True)], "land")
            else:
                wet = area.kind in ("shallows", "river")
                marks += self.ink(
                    [Line(outline, FAINT, 0.6, (0.1, 1.6), SHOAL if wet else None, closed=True)],
                    "shallows",
                    0.3,
                )
            if area.name and not shape.is_empty:
                centre, land = shape.representative_point(), area.kind == "land"
                name = area.name.upper() if land else area.name
                self._places.append(
                    Words(
                        (centre.x, centre.y),
                        name,
                        6.5,
                        "Regular" if land else "Italic",
                        INK if land else FAINT,
                        spacing=0.8,
                    )
                )
        return marks

    def engagements(self) -> list[Line]:
        facts, marks = [fact for beat in self._review.beats for fact in beat.facts], []
        first_hits: dict[tuple[int, int], Salvo] = {}
        for salvo in (fact for fact in facts if isinstance(fact, Salvo) and fact.verdict == "hit"):
            first_hits.setdefault((salvo.firer, salvo.target), salvo)
        for salvo in sorted(first_hits.values(), key=lambda salvo: -salvo.shells)[:_MOST_GUNFIRE]:
            if salvo.from_in and salvo.target_in:
                lines = symbols.gunfire(
                    self.dot(salvo.from_in), self.dot(salvo.target_in), self.liveries[salvo.firer]
                )
                marks += self.ink(lines, "gunfire", 0.15)
        for run in (fact for fact in facts if isinstance(fact, TorpedoRun) and fact.to_in):
            dots, livery = (
                [self.dot(at) for at in (run.from_in or run.to_in, run.to_in) if at],
                self.liveries.get(run.firer, symbols.NO_SIDE),
            )
            hit = run.outcome == "hit"
            for part in self._within(dots) if dots[0] != dots[1] else [dots] * hit:
                marks += self.ink(
                    symbols.torpedo(part, livery, hit=hit and part[-1] == dots[-1]), "torpedo", 0.3
                )
        for attack in (fact for fact in facts if isinstance(fact, DepthChargeRun)):
            for point in attack.points_in[:: max(len(attack.points_in) // 3, 1)]:
                marks += self.ink(
                    symbols.depth_charges(self.dot(point), self.liveries[attack.ship]), "charges"
                )
        return marks

    def tracks(self) -> list[Line]:
        legs: dict[int, list[TrackLeg]] = defaultdict(list)
        for leg in (leg for beat in self._review.beats for leg in beat.legs):
            legs[leg.ship].append(leg)
        lost = {loss.ship: loss for loss in self._review.figures.losses}
        lines, signs = [], []
        for ship in (ship for ship in self._review.ships if legs[ship.tag]):
            own, livery = legs[ship.tag], self.liveries[ship.tag]
            for way, run in itertools.groupby(own, key=lambda leg: leg.way):
                if way != "placed":
                    dots = [self.dot(point) for leg in run for point in leg.points]
                    lines += self.ink([symbols.track(dots, way, livery)], way)
            signs += self._ticks(own, livery)
            signs += self._ends(shortened(ship.name, 7.5, 110, "Italic"), own, livery, lost.get(ship.tag))
        return lines + signs

    def _ticks(self, legs: list[TrackLeg], livery: int) -> list[Line]:
        ends = {leg.turn: self.dot(leg.points[-1]) for leg in legs if leg.turn}
        marks, last = [], self.dot(legs[0].points[0])
        for turn, at in list(ends.items())[:-1]:
            if math.dist(at, last) > 3:
                marks += self.ink([symbols.tick(at, livery)], "tick", 3)
                self._turns.append(
                    (turn, Words(at, str(turn), 5.2, "Italic", symbols.colour_of(livery), halo=SEA))
                )
                last = at
        return marks

    def _ends(self, name: str, legs: list[TrackLeg], livery: int, loss: Loss | None) -> list[Line]:
        (*start_in, first_deg), (*end_in, last_deg) = legs[0].points[0], legs[-1].points[-1]
        if moved := next((leg for leg in legs if leg.way != "placed"), None):
            first_deg = moved.points[0][2]  # a submerged boat has no heading until it moves
        start, end, colour = self.dot(start_in), self.dot(end_in), symbols.colour_of(livery)
        far = math.dist(start, end) > 16
        marks = [symbols.hull(start, math.radians(first_deg), livery)] if far or loss is None else []
        if far or loss is None:
            self._reserve(start, 4.5)
            self._names.append(Words(start, name, 7.5, "Italic", colour, halo=SEA))
        if loss:
            self._reserve(end, 5)
            self._names.insert(
                0, Words(end, f"{name} {loss.fate}, {loss.turn}", 6.5, "Italic", colour, halo=SEA)
            )
            if loss.fate == "sunk":
                return marks + self.ink(symbols.wreck(end, livery), "wreck")
            return [*marks, symbols.hull(end, math.radians(last_deg), symbols.NO_SIDE)]
        if far:
            self._reserve(end, 3)
            self._names.append(Words(end, name, 6.5, "Italic", colour, halo=SEA))
            marks.append(symbols.arrow(end, math.radians(last_deg), colour, 1.35))
        return marks

    def letter(self, *, compass: bool = True) -> list[Line | Words]:
        marks = self._compass() if compass else []
        for words in self._names:
            marks += self._lettering.place(words, _NAME_GAPS)
        for words in self._places:
            marks += self._lettering.place(words, (0.0, 4.0, 8.0, 12.0, 20.0, 30.0))
        # Every turn has its tick. Numbers go to as many as can be read.
        every = next(step for step in (1, 2, 3, 5, 10, 20, 50, 10**6) if len(self._turns) / step <= 70)
        for _, words in (each for each in self._turns if each[0] % every == 0):
            marks += self._lettering.place(words, (2.2, 3.2), most_clutter=1.5)
        return marks

    def _compass(self) -> list[Line | Words]:
        """In the emptiest part of the rim, and a corner if it can be."""
        left, top, right, bottom = self._frame
        xs = [
            left + _COMPASS + 16 + (right - left - 2 * _COMPASS - 32) * step / 8
            for step in (8, 0, 7, 1, 6, 2, 5, 3, 4)
        ]
        spots = [(x, y) for x in xs for y in (top + _COMPASS + 28, bottom - _COMPASS - 14)]

        def box(at: Dot) -> Box:
            return at[0] - _COMPASS - 8, at[1] - _COMPASS - 20, at[0] + _COMPASS + 8, at[1] + _COMPASS + 8

        best = min(spots, key=lambda at: self._lettering.clutter(box(at)))
        self._lettering.reserve(box(best))
        return symbols.compass(best, _COMPASS)

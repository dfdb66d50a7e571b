"""Divides a battle into phases, and tells each in a paragraph."""

import bisect
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import TypeVar

import numpy as np

from game.review.models import Chapter, Event, Review
from game.review.places import Places
from game.review.report.attacks import (
    Attack,
    attacks_of,
    critical_clause,
    loss_clause,
    sentence,
    torpedo_clause,
)
from game.review.report.gunnery import GunneryTeller
from game.review.report.words import Words, capitalised
from rules.results import DepthChargeRun, Milestone, Salvo, SpottingFact, TorpedoRun
from tabletop.wording import listed

FactT = TypeVar("FactT")
_TURNS_IN_A_PHASE, _MOST_PHASES = 3, 5
_MOST_CRITICALS, _MOST_TORPEDOES, _MOST_LOSSES, _MOST_BOATS = 2, 2, 6, 2


def phases_of(review: Review) -> list[Chapter]:
    attacks, beat_turns = attacks_of(review), [beat.turn for beat in review.beats]
    if len(review.beats) == 1:
        return []
    fighting = {each.turn for each in review.events if not isinstance(each.fact, SpottingFact | TorpedoRun)}
    fighting.update(attack.turn for attack in attacks)
    teller, chapters = _Teller(review), list[Chapter]()
    spans = _spans(min(review.turns, 1), review.turns, sorted(fighting), {a.turn for a in attacks if a.loss})
    for first, last in spans:
        since = first if chapters else 0
        own = [attack for attack in attacks if since <= attack.turn <= last]
        events = [event for event in review.events if since <= event.turn <= last]
        start = max(bisect.bisect_left(beat_turns, first), 1)
        end = bisect.bisect_right(beat_turns, last) - 1
        if any(since <= turn <= last for turn in fighting):
            is_last = review.outcome is not None and max(fighting) <= last
            titles = _titles(teller.words, own, events, is_first=since <= min(fighting), is_last=is_last)
        else:
            titles = iter(["The aftermath" if chapters else "The approach" if fighting else "Manoeuvres"])
        chapters.append(
            Chapter(
                title=next(title for title in titles if title not in [each.title for each in chapters]),
                turn=first,
                last_turn=last,
                beat=min(start, len(beat_turns) - 1),
                text=" ".join(map(capitalised, teller.tell(events, own, start - 1, end)))
                or "No ship moved or fired.",
            )
        )
    return chapters


def _spans(first: int, last: int, fighting: Sequence[int], losing: set[int]) -> list[tuple[int, int]]:
    """The approach, then the fighting in a few parts that end at a loss or a lull if they can."""
    fighting = sorted({max(turn, first) for turn in fighting})
    if not fighting:
        return [(first, last)]
    parts = max(min(round(len(fighting) / _TURNS_IN_A_PHASE), _MOST_PHASES), 1)
    ends = {fighting[0] - 1, last} | ({fighting[-1]} if last - fighting[-1] > 1 else set())
    for part in range(1, parts):
        ideal = part * len(fighting) / parts

        def cost(count: int, ideal: float = ideal) -> float:
            lull = fighting[count] - fighting[count - 1] > 1
            return abs(count - ideal) - 0.8 * (fighting[count - 1] in losing) - 1.2 * lull

        ends.add(fighting[min(range(1, len(fighting)), key=cost) - 1])
    bounds = [first - 1, *sorted(end for end in ends if end >= first)]
    return [(before + 1, end) for before, end in itertools.pairwise(bounds)]


def _titles(
    words: Words, attacks: Sequence[Attack], events: Sequence[Event], *, is_first: bool, is_last: bool
) -> Iterator[str]:
    """Yields titles for a part of the fighting, the aptest first."""
    lost = [attack.ship for attack in attacks if attack.loss and attack.loss.fate in ("sunk", "taken")]
    sides, has_salvos = {words.side(ship) for ship in lost}, any(_facts(events, Salvo))
    if is_first:
        yield (
            "The action"
            if is_last
            else "The opening shots"
            if has_salvos and not lost
            else "Battle is joined"
        )
    if is_last:
        yield "The end"
    if 0 < len(lost) <= 2:
        yield f"The loss of {words.names(lost)}"
    if len(lost) > 2:
        yield f"Heavy losses {f'for {sides.pop()}' if len(sides) == 1 else 'all round'}"
    if any(isinstance(attack.shot, TorpedoRun) for attack in attacks):
        yield "The torpedoes strike"
    if any(each.fact == "launch" for each in _facts(events, Milestone)):
        yield "Torpedoes in the water"
    yield from ["The gun duel"] * has_salvos
    yield from ("The fight goes on", "Neither side gives way", "Hard pounding", "The long haul")


def _facts(events: Sequence[Event], kind: type[FactT]) -> list[FactT]:
    return [event.fact for event in events if isinstance(event.fact, kind)]


class _Teller:
    """Tells the phases in order, and remembers enough to know a first from a repeat."""

    def __init__(self, review: Review) -> None:
        self.words, self._review, self._places = Words(review), review, Places(review)
        self._gunnery = GunneryTeller(self.words, review)
        self._boats_told: set[int] = set()
        self._torpedo_hits = {each.ship: each.torpedo_hits for each in review.figures.ships}
        self._sighted: set[str] = set()
        self._states = {change.ship: change for change in review.beats[0].changes}

    def tell(
        self, events: Sequence[Event], attacks: Sequence[Attack], before: int, end: int
    ) -> Iterator[str]:
        """Yields the sentences for the steps after `before`, up to `end`."""
        if not any(_facts(events, Salvo)):
            yield from self._steaming(before, end)
        yield from self._sightings(events)
        yield from self._gunnery.tell(events, attacks)
        yield from self._torpedoes(events)
        yield from self._depth_charges(events)
        yield from self._turn_by_turn(attacks, list(self._comings(before, end)))

    def _gap_in(self, beat: int) -> float | None:
        """The least distance between two ships of different sides."""
        places = self._places.in_play(beat)
        sides = np.array([self.words.ships[tag].side for tag in places])
        if len(set(sides)) < 2:
            return None
        points = np.array([place[:2] for place in places.values()])
        return float(np.linalg.norm(points[:, None] - points, axis=2)[sides[:, None] != sides].min())

    def _steaming(self, before: int, end: int) -> Iterator[str]:
        runs_in: dict[int, float] = defaultdict(float)
        for leg in (leg for beat in self._review.beats[before + 1 : end + 1] for leg in beat.legs):
            runs_in[leg.ship] += leg.length_in
        if not any(runs_in.values()):
            return
        was_in, now_in, length = self._gap_in(before), self._gap_in(end), self.words.range
        if was_in and now_in and now_in < 0.9 * was_in:
            yield f"The nearest ships closed from {length(was_in)} to {length(now_in)}."
        elif was_in and now_in and now_in > 1.1 * was_in:
            yield f"The range between the nearest ships opened from {length(was_in)} to {length(now_in)}."
        elif now_in:
            yield f"The fleets kept their distance, with about {length(now_in)} between the nearest ships."
        else:
            furthest = max(runs_in, key=runs_in.__getitem__)
            yield f"{self.words.name(furthest)} went furthest, covering {length(runs_in[furthest])}."

    def _sightings(self, events: Sequence[Event]) -> Iterator[str]:
        firsts: dict[str, tuple[int, int]] = {}
        for event in events:
            if (
                isinstance(seen := event.fact, SpottingFact)
                and seen.spotted
                and seen.side not in self._sighted
            ):
                firsts.setdefault(seen.side, (event.turn, seen.ship))
        self._sighted |= firsts.keys()
        when = {turn for turn, _ in firsts.values()}
        if len(firsts) == len(self._review.sides) > len(when) == 1:
            yield f"The fleets sighted each other in turn {when.pop()}."
        elif firsts:
            yield (
                listed(
                    [
                        f"{side} sighted {self.words.name(ship)} in turn {turn}"
                        for side, (turn, ship) in firsts.items()
                    ]
                )
                + "."
            )

    def _comings(self, before: int, end: int) -> Iterator[tuple[int, str]]:
        """Yields the turn and a clause for each arrival, and for a boat's first change of depth."""
        verbs = {"surfaced": "surfaced", "periscope": "raised her periscope", "submerged": "dived"}
        for beat in self._review.beats[before + 1 : end + 1]:
            arrivals = []
            for now in beat.changes:
                was, self._states[now.ship] = self._states[now.ship], now
                if now.status == "afloat" and was.status == "waiting":
                    arrivals.append(now.ship)
                elif now.status == "afloat" and was.status == "sunk":
                    yield (
                        beat.turn,
                        f"the referee ruled that {self.words.name(now.ship)} was afloat after all",
                    )
                elif (
                    now.depth != was.depth
                    and now.ship not in self._boats_told
                    and len(self._boats_told) < _MOST_BOATS
                ):
                    self._boats_told.add(now.ship)
                    yield beat.turn, f"the submarine {self.words.name(now.ship)} {verbs[now.depth]}"
            if arrivals:
                yield beat.turn, f"{self.words.names(arrivals)} joined the battle"

    def _torpedoes(self, events: Sequence[Event]) -> Iterator[str]:
        if firers := [each.ship for each in _facts(events, Milestone) if each.fact == "launch"]:
            in_vain = self._review.outcome and not any(self._torpedo_hits[firer] for firer in firers)
            yield f"{self.words.names(firers)} launched torpedoes{', to no effect' * bool(in_vain)}."

    def _depth_charges(self, events: Sequence[Event]) -> Iterator[str]:
        if runs := _facts(events, DepthChargeRun):
            shaken = [boat for run in runs for boat in run.hits]
            found = (
                f", and without knowing it shook {self.words.names(shaken)}" if shaken else " on empty water"
            )
            yield f"{self.words.names(run.ship for run in runs)} dropped depth charges{found}."

    def _turn_by_turn(self, attacks: Sequence[Attack], comings: list[tuple[int, str]]) -> Iterator[str]:
        """Tells arrivals, torpedo hits, the gravest critical hits and losses, in the order that they came."""
        words, losses = self.words, [each for each in attacks if each.loss]
        lost_in = {each.ship: each.turn for each in losses}
        others = [each for each in attacks if not each.loss and lost_in.get(each.ship) != each.turn]
        # A ship's loss says more than whatever led up to it.
        hurt = sorted(
            others,
            key=lambda each: (
                not each.is_from_elsewhere,
                each.ship in lost_in,
                -len(each.effects),
                -each.points,
            ),
        )
        criticals = {each.ship: each for each in reversed(hurt) if each.effects or each.is_from_elsewhere}
        gravest = [each for each in hurt if criticals.get(each.ship) is each][:_MOST_CRITICALS]
        torpedoed = [each for each in others if isinstance(each.shot, TorpedoRun)]
        clauses = {
            **{each: critical_clause(words, each) for each in gravest},
            **{each: torpedo_clause(words, each) for each in torpedoed[:_MOST_TORPEDOES]},
            **{each: loss_clause(words, each) for each in losses[:_MOST_LOSSES]},
        }
        told = sorted(
            [*comings, *((each.turn, clauses[each]) for each in attacks if each in clauses)],
            key=itemgetter(0),
        )
        previous = None
        for turn, same in itertools.groupby(told, itemgetter(0)):
            opening = "a turn later, " if previous == turn - 1 else f"in turn {turn}, " * bool(turn)
            previous = None if previous == turn - 1 else turn
            openings = itertools.chain([opening], itertools.cycle(("", "in the same turn, ")))
            yield from (sentence(next(openings) + part) for part in _joined([clause for _, clause in same]))
        if rest := [each.ship for each in losses[_MOST_LOSSES:]]:
            yield f"By the end of turn {losses[-1].turn}, {words.names(rest)} had been lost too."


def _joined(clauses: list[str]) -> Iterator[str]:
    """Joins neighbouring clauses in pairs, where both are simple enough to share a sentence."""
    while clauses:
        is_pair = len(clauses) > 1 and not any("," in each or " and " in each for each in clauses[:2])
        yield ", and ".join(clauses[: 1 + is_pair])
        clauses = clauses[1 + is_pair :]

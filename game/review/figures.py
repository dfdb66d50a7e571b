"""Works out how well each player guessed, and what each ship and side did."""

import itertools
import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence

from game.record import Record
from game.review.losses import fate_in_words
from game.review.models import Event, Guess, Gunner, Loss, ReplayStep, ShipTotals, SideTotals
from rules.results import Damage, Milestone, Salvo, TorpedoRun

_FEWEST_FOR_TREND = 6
FEWEST_TO_RANK = 3
FEWEST_FOR_HABITS = 8
"""With fewer guesses than this, a player's true spread may well be twice what they show."""


def gunners_of(record: Record, beats: Sequence[ReplayStep]) -> list[Gunner]:
    fired: dict[tuple[str, str], list[tuple[ReplayStep, Salvo]]] = defaultdict(list)
    for beat in beats:
        for salvo in (fact for fact in beat.facts if isinstance(fact, Salvo)):
            fired[salvo.player, record.fleet[salvo.firer].side].append((beat, salvo))
    gunners = [_gunner(*who, salvos) for who, salvos in fired.items()]
    return sorted(gunners, key=lambda each: (len(each.guesses) < FEWEST_TO_RANK, each.mean_error_in or 0))


def _gunner(name: str, side: str, salvos: list[tuple[ReplayStep, Salvo]]) -> Gunner:
    guesses = [
        Guess(
            entry=beat.entry,
            turn=beat.turn,
            range_in=round(salvo.range_in, 3),
            error_in=round(salvo.estimate_in - salvo.range_in, 3),
            hit=salvo.verdict == "hit",
        )
        for beat, salvo in salvos
        if salvo.estimate_in is not None and salvo.range_in is not None
    ]
    errors = [guess.error_in for guess in guesses]
    sizes = list(map(abs, errors))
    bias_in = statistics.fmean(errors) if errors else None
    spread_in = statistics.stdev(errors) if len(errors) > 1 else None
    has_enough = len(errors) >= FEWEST_FOR_HABITS
    leans = has_enough and abs(bias_in or 0) * math.sqrt(len(errors)) > _student_t(len(errors) - 1) * (
        spread_in or 0
    )
    return Gunner(
        name=name,
        side=side,
        salvos=len(salvos),
        hits=sum(salvo.verdict == "hit" for _, salvo in salvos),
        guesses=guesses,
        mean_error_in=statistics.fmean(sizes) if errors else None,
        bias_in=bias_in,
        spread_in=spread_in,
        has_enough=has_enough,
        leans=None if not leans else "long" if sum(errors) > 0 else "short",
        per_turn_in=trend([guess.turn for guess in guesses], sizes),
        per_range=trend([guess.range_in for guess in guesses], errors),
    )


def _student_t(freedom: int) -> float:
    """At 97.5%, to within 3% from four degrees of freedom up."""
    return 1.96 + 2.4 / freedom + 3.3 / freedom**2


def trend(xs: Sequence[float], ys: Sequence[float]) -> float | None:
    """Returns the least-squares slope, if chance alone would give one as steep under one time in twenty."""
    count = len(xs)
    if count < _FEWEST_FOR_TREND or min(xs) == max(xs) or min(ys) == max(ys):
        return None
    share = statistics.correlation(xs, ys) ** 2
    is_clear = math.sqrt(share * (count - 2)) > _student_t(count - 2) * math.sqrt(max(1 - share, 0))
    return statistics.linear_regression(xs, ys).slope if is_clear else None


def ship_totals_of(
    record: Record, beats: Sequence[ReplayStep], events: Sequence[Event], losses: Sequence[Loss]
) -> list[ShipTotals]:
    totals: dict[str, Counter[int]] = defaultdict(Counter)
    steamed: dict[int, float] = defaultdict(float)
    runs: dict[int, set[str]] = defaultdict(set)
    for beat in beats:
        for leg in beat.legs:
            steamed[leg.ship] += leg.length_in
    for fact in (event.fact for event in events):
        if isinstance(fact, Salvo):
            totals["salvos"][fact.firer] += 1
            totals["hits"][fact.firer] += fact.verdict == "hit"
        elif isinstance(fact, TorpedoRun):
            runs[fact.firer].add(fact.torpedo)
            totals["torpedo_hits"][fact.firer] += fact.outcome == "hit"
        elif isinstance(fact, Milestone):
            totals["launches"][fact.ship] += fact.fact == "launch"
        elif isinstance(fact, Damage):
            totals["taken"][fact.ship] += fact.points
            if fact.by is not None and _are_foes(record, fact.by, fact.ship):
                totals["dealt"][fact.by] += fact.points
    lost = {loss.ship: loss for loss in losses}
    victims: dict[tuple[int | None, str], list[int]] = defaultdict(list)
    for loss in (loss for loss in losses if loss.by != loss.ship):
        victims[loss.by, loss.fate].append(loss.ship)
    waiting = {tag for tag, presence in record.now.presences.items() if presence.status == "waiting"}
    return [
        ShipTotals(
            ship=tag,
            steamed_in=round(steamed[tag], 2),
            # A club's own rules may note runs and no launches.
            torpedoes=max(totals["launches"][tag], len(runs[tag])),
            sank=victims[tag, "sunk"],
            took=victims[tag, "taken"],
            sunk_turn=lost[tag].turn if tag in lost and lost[tag].fate == "sunk" else None,
            fate=fate_in_words(lost.get(tag), is_waiting=tag in waiting),
            **{key: totals[key][tag] for key in ("salvos", "hits", "torpedo_hits", "dealt", "taken")},
        )
        for tag in (piece.tag for piece in record.fleet if piece.is_ship)
    ]


def side_totals_of(record: Record, events: Sequence[Event], sides: Sequence[str]) -> list[SideTotals]:
    dealt, taken = ({side: [0.0] * (record.now.turn + 1) for side in sides} for _ in range(2))
    for event in events:
        if isinstance(damage := event.fact, Damage):
            taken[record.fleet[damage.ship].side][event.turn] += damage.points
            if damage.by is not None and _are_foes(record, damage.by, damage.ship):
                dealt[record.fleet[damage.by].side][event.turn] += damage.points
    return [
        SideTotals(
            side=side,
            dealt=list(itertools.accumulate(dealt[side])),
            taken=list(itertools.accumulate(taken[side])),
        )
        for side in sides
    ]


def _are_foes(record: Record, one: int, other: int) -> bool:
    return record.fleet[one].side != record.fleet[other].side

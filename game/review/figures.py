"""Works out how well each player guessed, and what each ship and side did."""

import itertools
import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence

from game.record import Record
from game.review.models import Guess, Gunner, ReplayStep, ShipTotals, SideTotals
from rules.results import Damage, Salvo, Sinking, TorpedoRun

_FEWEST_FOR_TREND = 6
FEWEST_TO_RANK = 3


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
    return Gunner(
        name=name,
        side=side,
        salvos=len(salvos),
        hits=sum(salvo.verdict == "hit" for _, salvo in salvos),
        guesses=guesses,
        mean_error_in=statistics.fmean(sizes) if errors else None,
        bias_in=statistics.fmean(errors) if errors else None,
        spread_in=statistics.stdev(errors) if len(errors) > 1 else None,
        per_turn_in=trend([guess.turn for guess in guesses], sizes),
        per_range=trend([guess.range_in for guess in guesses], errors),
    )


def trend(xs: Sequence[float], ys: Sequence[float]) -> float | None:
    """Returns the least-squares slope, if chance alone would give one as steep under one time in twenty."""
    count = len(xs)
    if count < _FEWEST_FOR_TREND or min(xs) == max(xs) or min(ys) == max(ys):
        return None
    share = statistics.correlation(xs, ys) ** 2
    # Student's t at 97.5%, to within 3% from four degrees of freedom up.
    needed = 1.96 + 2.4 / (count - 2) + 3.3 / (count - 2) ** 2
    is_clear = math.sqrt(share * (count - 2)) > needed * math.sqrt(max(1 - share, 0))
    return statistics.linear_regression(xs, ys).slope if is_clear else None


def ship_totals_of(record: Record, beats: Sequence[ReplayStep]) -> list[ShipTotals]:
    totals: dict[str, Counter[int]] = defaultdict(Counter)
    steamed: dict[int, float] = defaultdict(float)
    launched: dict[int, set[str]] = defaultdict(set)
    sinkings: dict[int, tuple[int, int | None]] = {}
    for beat in beats:
        for leg in beat.legs:
            steamed[leg.ship] += leg.length_in
        for fact in beat.facts:
            if isinstance(fact, Salvo):
                totals["salvos"][fact.firer] += 1
                totals["hits"][fact.firer] += fact.verdict == "hit"
            elif isinstance(fact, TorpedoRun):
                launched[fact.firer].add(fact.torpedo)
                totals["torpedo_hits"][fact.firer] += fact.outcome == "hit"
            elif isinstance(fact, Damage):
                totals["taken"][fact.ship] += fact.points
                if fact.by is not None and _are_foes(record, fact.by, fact.ship):
                    totals["dealt"][fact.by] += fact.points
            elif isinstance(fact, Sinking):
                sinkings[fact.ship] = beat.turn, fact.by
        # The referee may sink a ship, or raise one, by hand.
        for tag, status in {change.ship: change.status for change in beat.changes}.items():
            if status == "sunk":
                sinkings.setdefault(tag, (beat.turn, None))
            else:
                sinkings.pop(tag, None)
    return [
        ShipTotals(
            ship=tag,
            steamed_in=round(steamed[tag], 2),
            torpedoes=len(launched[tag]),
            sank=[victim for victim, (_, by) in sinkings.items() if by == tag and victim != tag],
            sunk_turn=sinkings[tag][0] if tag in sinkings else None,
            **{key: totals[key][tag] for key in ("salvos", "hits", "torpedo_hits", "dealt", "taken")},
        )
        for tag in (piece.tag for piece in record.fleet if piece.is_ship)
    ]


def side_totals_of(record: Record, beats: Sequence[ReplayStep], sides: Sequence[str]) -> list[SideTotals]:
    dealt, taken = ({side: [0.0] * (record.now.turn + 1) for side in sides} for _ in range(2))
    for beat in beats:
        for damage in (fact for fact in beat.facts if isinstance(fact, Damage)):
            taken[record.fleet[damage.ship].side][beat.turn] += damage.points
            if damage.by is not None and _are_foes(record, damage.by, damage.ship):
                dealt[record.fleet[damage.by].side][beat.turn] += damage.points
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

"""Tells the battle in words, a paragraph to a turn."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

from game.record import Record
from game.review.models import Chapter, ReplayStep
from rules.results import Damage, DepthChargeRun, Salvo, Sinking, SpottingFact, TorpedoRun
from tabletop import format_length
from tabletop.wording import counted, listed

FactT = TypeVar("FactT")
_MOST_NAMED = 3


def narrative_of(record: Record, beats: Sequence[ReplayStep]) -> list[Chapter]:
    teller, chapters = _Teller(record, beats[0]), []
    for turn, numbered in itertools.groupby(list(enumerate(beats))[1:], key=lambda pair: pair[1].turn):
        numbers, own = zip(*numbered, strict=True)
        text = " ".join(teller.sentences(own)) or "Nothing stirred."
        chapters.append(Chapter(turn=turn, beat=numbers[0], text=text))
    if chapters and (outcome := record.outcome):
        ending = " ".join(filter(None, [outcome.winner and f"{outcome.winner} won.", outcome.reason]))
        chapters[-1] = chapters[-1].model_copy(update={"text": f"{chapters[-1].text} {ending}".strip()})
    return chapters


def _facts(beats: Sequence[ReplayStep], kind: type[FactT]) -> list[FactT]:
    return [fact for beat in beats for fact in beat.facts if isinstance(fact, kind)]


class _Teller:
    """Remembers what has been told, so as to know a first from a repeat."""

    def __init__(self, record: Record, opening: ReplayStep) -> None:
        self._record, self._fleet = record, record.fleet
        self._firing = False
        self._torpedoes: set[tuple[int, str]] = set()
        self._depths = {change.ship: change.depth for change in opening.changes}

    def sentences(self, beats: Sequence[ReplayStep]) -> list[str]:
        told = [
            *self._sightings(beats),
            *self._dives(beats),
            *self._gunnery(beats),
            *self._torpedo_work(beats),
            *self._depth_charges(beats),
            *self._sinkings(beats),
        ]
        return told or list(self._steaming(beats))

    def _names(self, tags: Sequence[int]) -> str:
        names = [self._fleet[tag].name for tag in dict.fromkeys(tags)]
        if len(names) > _MOST_NAMED + 1:
            names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} others"]
        return listed(names)

    def _length(self, length_in: float) -> str:
        return format_length(
            round(length_in) if length_in > 6 else length_in, self._record.header.setup.units
        )

    def _steaming(self, beats: Sequence[ReplayStep]) -> Iterator[str]:
        runs: dict[int, float] = defaultdict(float)
        for leg in (leg for beat in beats for leg in beat.legs if leg.length_in):
            runs[leg.ship] += leg.length_in
        if runs:
            furthest = max(runs, key=runs.__getitem__)
            name, length = self._fleet[furthest].name, self._length(runs[furthest])
            yield (
                f"{name} steamed {length}."
                if len(runs) == 1
                else f"{len(runs)} ships were under way, and {name} went furthest, at {length}."
            )

    def _sightings(self, beats: Sequence[ReplayStep]) -> Iterator[str]:
        seen: dict[str, list[int]] = defaultdict(list)
        for sighting in _facts(beats, SpottingFact):
            if sighting.spotted:
                seen[sighting.side].append(sighting.ship)
        yield from (f"{side} sighted {self._names(tags)}." for side, tags in seen.items())

    def _dives(self, beats: Sequence[ReplayStep]) -> Iterator[str]:
        verbs = {"surfaced": "surfaced", "periscope": "came to periscope depth", "submerged": "dived"}
        for change in (change for beat in beats for change in beat.changes):
            if self._depths.get(change.ship, change.depth) != change.depth:
                yield f"{self._fleet[change.ship].name} {verbs[change.depth]}."
            self._depths[change.ship] = change.depth

    def _gunnery(self, beats: Sequence[ReplayStep]) -> Iterator[str]:
        salvos = _facts(beats, Salvo)
        if salvos and not self._firing:
            self._firing, first = True, salvos[0]
            far = "" if first.range_in is None else f" at {self._length(first.range_in)}"
            yield f"{self._fleet[first.firer].name} opened fire on {self._fleet[first.target].name}{far}."
        for side in dict.fromkeys(self._fleet[salvo.firer].side for salvo in salvos):
            own = [salvo for salvo in salvos if self._fleet[salvo.firer].side == side]
            struck = [salvo.target for salvo in own if salvo.verdict == "hit"]
            if len(own) == 1:
                yield f"{side}'s one salvo {'hit' if struck else 'missed'} {self._fleet[own[0].target].name}."
            elif struck:
                every = "both" if len(own) == 2 else f"all {len(own)}"
                share = every if len(struck) == len(own) else f"{len(struck)} of {len(own)}"
                yield f"{side} hit with {share} salvos, striking {self._names(struck)}."
            else:
                yield f"{side} fired {len(own)} salvos without a hit."
        blows = Counter[tuple[int, int]]()
        for damage in _facts(beats, Damage):
            if damage.by is not None and damage.by != damage.ship:
                blows[damage.by, damage.ship] += damage.points
        sunk = {sinking.ship for sinking in _facts(beats, Sinking)}
        for (by, ship), points in blows.most_common(1) if len(salvos) > 1 else ():
            if points and ship not in sunk:
                cost = f"{self._fleet[ship].name} {points} {self._record.opening.strength_label}"
                yield f"The heaviest blow was {self._fleet[by].name}'s, which cost {cost}."

    def _torpedo_work(self, beats: Sequence[ReplayStep]) -> Iterator[str]:
        runs = _facts(beats, TorpedoRun)
        fresh = list(
            dict.fromkeys(key for run in runs if (key := (run.firer, run.torpedo)) not in self._torpedoes)
        )
        self._torpedoes.update(fresh)
        if firers := [firer for firer, _ in fresh if self._fleet[firer].is_ship]:
            count = "a torpedo" if len(firers) == 1 else counted(len(firers), "torpedo", "torpedoes")
            yield f"{self._names(firers)} launched {count}."
        hits = Counter(
            (run.firer, run.target) for run in runs if run.outcome == "hit" and run.target is not None
        )
        for (by, ship), number in hits.items():
            firer, target = self._fleet[by], self._fleet[ship]
            what = "A torpedo" if number == 1 else f"{number} torpedoes"
            own = ", of her own side" * (firer.is_ship and firer.side == target.side)
            yield f"{what}{f' from {firer.name}' * firer.is_ship} struck {target.name}{own}."

    def _depth_charges(self, beats: Sequence[ReplayStep]) -> Iterator[str]:
        for run in _facts(beats, DepthChargeRun):
            found = (
                f"and, without knowing it, shook {self._names(run.hits)}" if run.hits else "on empty water"
            )
            yield f"{self._fleet[run.ship].name} dropped depth charges {found}."

    def _sinkings(self, beats: Sequence[ReplayStep]) -> Iterator[str]:
        for sinking in _facts(beats, Sinking):
            name, by = self._fleet[sinking.ship].name, sinking.by
            if sinking.secret:
                yield f"{name} was lost, and only her own side knew."
            elif by is None or by == sinking.ship or sinking.cause in ("fire", "flooding"):
                yield f"{name} went down{f' to {sinking.cause}' * (sinking.cause in ('fire', 'flooding'))}."
            else:
                yield f"{self._fleet[by].name} sank {name}."

"""Tells of the gunnery in one phase of a battle."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence

from game.review.models import Event, Review
from game.review.report.attacks import Attack, harm_to
from game.review.report.words import Words, number, owned, several
from rules.results import Salvo
from tabletop.wording import listed

_CLEARLY_MORE = 1.4
_FIRST_SHOT = {"hit": "and hit", "short": "but fell short", "over": "but fired over", "miss": "but missed"}
# Each phase takes the next wording, so that neighbouring paragraphs do not read alike.
_AHEAD = (
    "{side} had the better of it, dealing {dealt} and taking {taken}.",
    "The exchange favoured {side}, whose ships dealt {dealt} and took {taken}.",
    "{side} came off best, with {dealt} dealt for {taken} taken.",
)
_EVEN = ("Honours were about even.", "Neither side gained much.", "The damage was evenly shared.")
_WORST = (
    "{ship} suffered most, taking {harm}.",
    "{ship} bore the brunt, and took {harm}.",
    "The hardest hit was {ship}, who took {harm}.",
)


class GunneryTeller:
    """Tells of each phase in order, and remembers the one before."""

    def __init__(self, words: Words, review: Review) -> None:
        self._words, self._sides = words, review.sides
        self._hull_in = max(
            (2 * abs(ahead) for ship in review.ships for _, ahead in ship.outline_in), default=0
        )
        self._phases = 0
        self._range_in: float | None = None

    def tell(self, events: Sequence[Event], attacks: Sequence[Attack]) -> Iterator[str]:
        """Yields who hit how often, who had the better of it, and which ship suffered most."""
        fired = [(event.turn, event.fact) for event in events if isinstance(event.fact, Salvo)]
        if not fired:
            return
        if not self._phases:
            yield self._opening(*fired[0])
        if self._phases or len(fired) > 1:
            yield self._shooting([salvo for _, salvo in fired])
        yield from self._harm([a for a in attacks if a.points and self._words.are_foes(a.by, a.ship)])
        self._phases += 1

    def _opening(self, turn: int, salvo: Salvo) -> str:
        words, self._range_in = self._words, salvo.range_in
        when = f" in turn {turn}" * bool(turn)
        far = "" if salvo.range_in is None else f" at {words.range(salvo.range_in)}"
        firer, target = words.name(salvo.firer), words.name(salvo.target)
        target += ", of her own side," * (words.side(salvo.firer) == words.side(salvo.target))
        return f"{firer} opened fire on {target}{far}{when}, {_FIRST_SHOT[salvo.verdict]}."

    def _shooting(self, salvos: Sequence[Salvo]) -> str:
        """The usual range is given only when it has changed."""
        tallies, was_in = self._tallies(salvos), self._range_in
        ranges_in = [salvo.range_in for salvo in salvos if salvo.range_in is not None]
        now_in = statistics.median(ranges_in) if ranges_in else None
        if not (was_in and now_in) or abs(now_in - was_in) < max(0.2 * was_in, self._hull_in):
            self._range_in = was_in or now_in
            return f"{tallies}."
        self._range_in = now_in
        way, length = "closed" if now_in < was_in else "opened", self._words.range(now_in)
        lead = (
            f"The range had {way} to about {length}. "
            if self._phases % 2
            else f"As the range {way} to about {length}, "
        )
        return f"{lead}{tallies}."

    def _tallies(self, salvos: Sequence[Salvo]) -> str:
        clauses, silent, share, before = list[str](), [], "", ""
        for side in self._sides:
            own = [salvo for salvo in salvos if self._words.side(salvo.firer) == side]
            fired, hits = len(own), sum(salvo.verdict == "hit" for salvo in own)
            if not own:
                silent.append(side)
                continue
            if fired == 1:
                clauses.append(f"{owned(side)} only salvo {'hit' if hits else 'missed'}")
            elif not hits:
                clauses.append(f"{side} fired {several(fired, 'salvo')} without a hit")
            else:
                share = (
                    f"{hits} of {fired}" if hits < fired else "both" if fired == 2 else f"all {number(fired)}"
                )
                again = f"so did {side}" if share == before else f"{side} with {share}"
                clauses.append(again if before else f"{side} hit with {share} salvos")
            before = share if fired > 1 and hits else ""
        return listed(clauses) + f", with no gunfire in reply from {listed(silent, 'or')}" * bool(silent)

    def _harm(self, harm: Sequence[Attack]) -> Iterator[str]:
        words, phase = self._words, self._phases
        dealt, taken, suffered = Counter[str | None](), Counter[str | None](), Counter[int]()
        for each in harm:
            dealt[words.side(each.by)] += each.points
            taken[words.side(each.ship)] += each.points
            suffered[each.ship] += each.points
        if len(suffered) > 1:
            side = max(self._sides, key=lambda side: dealt[side] - taken[side])
            if dealt[side] >= max(_CLEARLY_MORE * taken[side], taken[side] + 3):
                figures = {"dealt": words.damage(dealt[side]), "taken": taken[side] or "none"}
                yield _AHEAD[phase % len(_AHEAD)].format(side=side, **figures)
            elif len(self._sides) == 2:
                yield _EVEN[phase % len(_EVEN)]
        for ship, points in suffered.most_common(1):
            is_alone = list(suffered.values()).count(points) == 1 < len(suffered)
            wording = _WORST[phase % len(_WORST)] if is_alone else "{ship} took {harm}."
            yield wording.format(ship=words.name(ship), harm=harm_to(words, ship, harm))

"""Looks up where each ship was at any step of a review."""

import bisect
from collections import defaultdict

from game.review.models import Review, TrackLeg, Waypoint


class Places:
    def __init__(self, review: Review) -> None:
        self._legs: dict[int, list[tuple[int, TrackLeg]]] = defaultdict(list)
        for number, beat in enumerate(review.beats):
            for leg in beat.legs:
                self._legs[leg.ship].append((number, leg))
        self._lost_at = {loss.ship: loss.beat for loss in review.figures.losses}

    def legs(self, ship: int, beat: int) -> list[TrackLeg]:
        """Returns a ship's track up to the end of a step."""
        own = self._legs[ship]
        return [leg for _, leg in own[: bisect.bisect_right(own, beat, key=lambda pair: pair[0])]]

    def of(self, ship: int, beat: int) -> Waypoint | None:
        legs = self.legs(ship, beat)
        return legs[-1].points[-1] if legs else None

    def in_play(self, beat: int) -> dict[int, Waypoint]:
        """Returns the places of the ships that were on the floor, and had not been lost before a step."""
        ships = (ship for ship in self._legs if self._lost_at.get(ship, beat) >= beat)
        return {ship: place for ship in ships if (place := self.of(ship, beat))}

"""Decides which copy of a tag is the piece, when one camera sees more than one."""

from collections.abc import Callable
from dataclasses import dataclass, field

from vision.tracking.image.spots import Spot

_MOST_SPARES = 3


@dataclass
class Copies:
    """The copy that was there first is the piece."""

    home: Spot | None = None
    """Where it last rested."""
    latest: Spot | None = None
    _earlier: Spot | None = None
    """A home that was covered when the tag turned up elsewhere, and so may hold the piece still."""
    _spares: list[Spot] = field(default_factory=list)

    def settle(self, home_is_covered: bool) -> None:
        """Makes the latest spot the home, which is worth watching while it is covered."""
        for spot in (self.home, self._earlier):
            if spot:
                spot.kept = False
        self._earlier, self.home = self.home if home_is_covered else None, self.latest
        for spot in (self.home, self._earlier):
            if spot:
                spot.kept = True

    def release(self) -> None:
        for spot in (self.home, self._earlier, *self._spares):
            if spot:
                spot.kept = False

    def choose(self, spots: list[Spot], is_where_it_was: Callable[[Spot], bool]) -> Spot | None:
        """Returns the piece's own spot among those in view, if it can be told."""
        if self._spares:
            # A spare is remembered while it is covered, but only the latest few.
            for spare in self._spares[:-_MOST_SPARES]:
                spare.kept = False
            self._spares = self._spares[-_MOST_SPARES:]
            spots = [spot for spot in spots if spot not in self._spares]
        if len(spots) < 2:
            return spots[0] if spots else None
        first = next((spot for spot in (self._earlier, self.home, self.latest) if spot in spots), None)
        # After a knock no spot is familiar, but the piece's place on the floor is.
        first = first or next(filter(is_where_it_was, spots), None)
        if first:
            self._spares += [spot for spot in spots if spot is not first]
            self.home = None if self.home in self._spares else self.home
            for spare in self._spares:
                spare.kept = True
        return first

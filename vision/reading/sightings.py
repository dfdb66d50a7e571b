"""A tag as found in a picture."""

from dataclasses import dataclass

from tabletop.arrays import Array


@dataclass(frozen=True, eq=False)
class Sighting:
    tag: int
    corners_px: Array
    """(4, 2) corners of the black square, clockwise from its top left. (0, 0) is the first pixel's centre."""
    sigma_px: float = 0.3
    """One standard deviation of each corner's coordinates."""

    @property
    def centre_px(self) -> Array:
        centre: Array = self.corners_px.mean(0)
        return centre

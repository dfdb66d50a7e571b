"""Defines a spot, which is what is remembered of a tag in one place in the picture."""

import math
from dataclasses import dataclass, field

import numpy as np

from tabletop.arrays import Array
from vision.reading.sightings import Sighting
from vision.tracking.image.chasing import Template
from vision.tracking.image.patch_check import Patch

_SAME_PX, _NUDGE_PX = 0.5, 0.15
_SOONEST_S, _STRIDE_IN = 0.13, 1.8
"""A moving tag is found again each time it has gone this far, which is enough to show its path."""


@dataclass(eq=False)
class Spot:
    """A tag that moves leaves its spot and makes another."""

    sighting: Sighting
    """It is replaced only by a reading that differs by more than noise."""
    patch: Patch
    template: Template
    found_s: float
    seen_s: float
    exact: bool
    """False if the tag was only chased here, and has yet to be read in full."""
    speed_px: Array = field(default_factory=lambda: np.zeros(2))
    """In pixels a second, if the tag was seen coming."""
    confirmed: bool = False
    """Whether it has kept its look for a while, so that its reading is not a smear."""
    kept: bool = False
    """Whether to go on watching while it is covered."""

    def matches(self, sighting: Sighting) -> bool:
        slack_px = max(_SAME_PX, 4 * max(sighting.sigma_px, self.sighting.sigma_px), sighting.size_px / 60)
        return sighting.tag == self.sighting.tag and self._gap_px(sighting) < slack_px

    def renew(self, again: "Spot") -> None:
        """Takes a later reading of the same place."""
        self.patch, self.template, self.seen_s = again.patch, again.template, again.seen_s
        if not self.exact or self._gap_px(again.sighting) > max(_NUDGE_PX, 3 * again.sighting.sigma_px):
            self.sighting, self.exact = again.sighting, again.exact

    def has_gone_far(self, time_s: float, size_in: float) -> bool:
        """Says whether a moving tag of this size may be a stride from here by now."""
        since_s, speed_px = time_s - self.found_s, math.hypot(*self.speed_px)
        far = not speed_px or speed_px * since_s > _STRIDE_IN * self.sighting.size_px / size_in
        return far and since_s > _SOONEST_S

    def expected(self, time_s: float) -> tuple[Array, float]:
        """Returns how far the tag has probably gone from here, and by how much that may be out, in pixels."""
        stride_px = np.zeros(2) if self.confirmed else self.speed_px * (time_s - self.found_s)
        return stride_px, (1.3 if self.confirmed else 2) * self.sighting.size_px + math.hypot(*stride_px) / 2

    def _gap_px(self, sighting: Sighting) -> float:
        return float(np.abs(sighting.corners_px - self.sighting.corners_px).max())

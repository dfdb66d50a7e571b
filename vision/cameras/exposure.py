"""Chooses an exposure to lock, and notices when the light has changed too much for it."""

from tabletop.arrays import Array

_LONGEST_US = 40_000
"""Any longer smears a moving ship, so gain is preferred while there is some."""
_CHANGED_FRAMES = 30


def flicker_period_us(mains_hz: int) -> float:
    return 1e6 / (2 * mains_hz)


def locked_exposure(
    exposure_us: float, gain: float, gains: tuple[float, float], mains_hz: int | None
) -> tuple[int, float]:
    """Returns an exposure and gain as bright as those metered, in whole flickers unless that saturates."""
    light = exposure_us * gain
    least_gain, most_gain = gains
    chosen_us = max(min(exposure_us, _LONGEST_US), light / most_gain)
    if mains_hz and light / least_gain >= (period_us := flicker_period_us(mains_hz)) - 1:
        chosen_us = max(1, (chosen_us + 50) // period_us) * period_us
    return round(chosen_us), min(max(light / chosen_us, least_gain), most_gain)


class LightWatch:
    """Tells dusk, or the hall's lights coming on, from a passing shadow."""

    def __init__(self) -> None:
        self._usual: float | None = None
        self._changed_frames = 0

    def see(self, pixels: Array) -> None:
        level = float(pixels[::32, ::32].mean()) + 1
        self._usual = self._usual or level
        self._changed_frames = 0 if 0.6 < level / self._usual < 1.4 else self._changed_frames + 1

    @property
    def has_changed(self) -> bool:
        return self._changed_frames >= _CHANGED_FRAMES

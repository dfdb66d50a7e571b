"""Lists the ways in which a real hall differs from a flat, still and evenly lit one."""

from dataclasses import dataclass

from tabletop import InputError


@dataclass(frozen=True)
class Troubles:
    """How bad each trouble is. All are off by default."""

    uneven_in: float = 0.0
    """The root mean square height of the floor, in smooth swells 8 to 25 ft long."""
    sheet_slope: float = 0.0
    """The sigma of each anchor sheet's own slope, about each of its axes."""
    sun: float = 1.0
    """How many times brighter the patches under the windows are."""
    glare: float = 0.0
    """The strength of the lamps' reflections in the tags. At 1 the worst nearly wash out the ink."""
    sway_deg: float = 0.0
    """The amplitude of the camera's swinging about each axis."""
    flicker: float = 0.0
    """The share by which the light rises and falls, in bands that roll through the frames."""
    rolling_shutter_px: float = 0.0
    """How much further right the bottom row lies than the top one. The middle row stays put."""
    paper_stretch: float = 0.0
    """The share by which every anchor is too long from its top to its bottom."""

    def __post_init__(self) -> None:
        if not self.sun >= 1:
            raise InputError(f"The sun cannot be {self.sun} times as bright as the shade. Use 1 for no sun.")
        if not 0 <= self.flicker <= 1:
            raise InputError(f"The light cannot flicker by {self.flicker}. Use a share from 0 to 1.")


NO_TROUBLES = Troubles()
ROUGH = Troubles(uneven_in=0.15, sheet_slope=0.01, sun=3, sway_deg=0.04, flicker=0.05)
"""An ordinary hall on a sunny day."""

"""Holds what the referee can say of a hall or a table with a tape alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from calibration.camera_models import CAMERA_MODELS
from tabletop import InputError, Units, format_length, parse_length
from tabletop.lengths import LengthLimits

_LIMITS = {
    "height": LengthLimits(12, 600),
    "width": LengthLimits(10, 2400),
    "depth": LengthLimits(10, 2400),
    "mast": LengthLimits(0, 60),
    "model": LengthLimits(0.1, 120),
}
_USUAL_MAST_IN = 4.0


class Mount(StrEnum):
    CEILING = "ceiling"
    """Over the surface, looking straight down."""
    POLE = "pole"
    """Beside a long edge, tilted in."""


@dataclass(frozen=True)
class Venue:
    """A playing surface, which runs from (0, 0) to (width, depth). Heights are taken from it."""

    height_in: float
    width_in: float
    depth_in: float
    mast_in: float = _USUAL_MAST_IN
    camera_model: str = "pi3-wide"
    mount: Mount = Mount.CEILING
    model_in: float | None = None
    """The length of the shortest model, if it is known."""


def typed_venue(typed: Mapping[str, str], units: Units, camera_model: str, mount: Mount) -> Venue:
    """Reads a venue's typed `height`, `width`, `depth`, `mast` and `model`. The last two may be blank."""
    if camera_model not in CAMERA_MODELS:
        raise InputError(f"There is no camera called {camera_model[:40]!r}. Use {', '.join(CAMERA_MODELS)}.")

    def length(key: str) -> float:
        try:
            return _LIMITS[key].check(parse_length(typed[key], units), units)
        except InputError as error:
            raise InputError(f"The {key}: {error}") from None

    height_in, depth_in, width_in = length("height"), *sorted((length("width"), length("depth")))
    # Models are built to suit their surface.
    mast_in = length("mast") if typed.get("mast", "").strip() else min(_USUAL_MAST_IN, depth_in / 30)
    if mast_in > height_in / 3:
        raise InputError(
            f"A mast of {format_length(mast_in, units)} is too tall for a camera only "
            f"{format_length(height_in, units)} up. Raise the camera, or check both figures."
        )
    model_in = length("model") if typed.get("model", "").strip() else None
    return Venue(height_in, width_in, depth_in, mast_in, camera_model, mount, model_in)

"""Crops and shrinks the rulings' pictures until they all fit in one small file."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PIL import Image

from game.record import Record
from game.review.close_ups import close_ups, decoded
from game.review.models import Evidence, Review
from tabletop.files.overhead_pictures import Bounds

_LEAST_BYTES = 5000
_SIDES_PX = (1280, 960, 720, 540, 400, 300, 220)


@dataclass(frozen=True)
class Thumbnail:
    webp: bytes
    bounds_in: Bounds
    """The part of the floor that it shows."""


def thumbnails_within(
    budget_bytes: int, record: Record, review: Review, picture: Callable[[int], bytes | None]
) -> dict[int, Thumbnail]:
    """Returns small pictures by entry. If not all fit, those least open to argument are left out."""
    wanted = sorted((each for each in review.evidence if each.pictured), key=_calmness)
    wanted = wanted[: max(budget_bytes, 0) // _LEAST_BYTES]
    room_in = max((abs(ahead) for ship in review.ships for _, ahead in ship.outline_in), default=6) * 1.3
    thumbnails = {}
    # The calmest go first, so that what they leave of their shares passes to the closest calls.
    for done, evidence in enumerate(reversed(wanted)):
        cut = close_ups(record, evidence.entry, picture(evidence.entry) or b"")
        share = budget_bytes // (len(wanted) - done)
        if cut and (made := _thumbnail(*cut, evidence.focus_in, room_in, share)):
            thumbnails[evidence.entry], budget_bytes = made, budget_bytes - len(made.webp)
    return thumbnails


def _calmness(evidence: Evidence) -> tuple[bool, float]:
    disputed = evidence.amendments or evidence.kind in ("torpedo", "question", "call")
    return not disputed, 1e6 if evidence.margin_in is None else abs(evidence.margin_in)


def _thumbnail(
    jpeg: bytes, bounds_in: Bounds, focus_in: Bounds | None, room_in: float, most_bytes: int
) -> Thumbnail | None:
    if (image := decoded(jpeg)) is None:
        return None
    if focus_in:
        image, bounds_in = _cropped(image, bounds_in, focus_in, room_in)
    sides_px: Sequence[int] = _SIDES_PX
    while sides_px:
        image.thumbnail((sides_px[0], sides_px[0]))
        file = io.BytesIO()
        image.save(file, "WEBP", quality=50, method=2)
        if file.tell() <= most_bytes:
            return Thumbnail(file.getvalue(), bounds_in)
        # Bytes go roughly with area.
        fitting_px = max(image.size) * (most_bytes / file.tell()) ** 0.5
        sides_px = [side for side in sides_px[1:] if side <= max(fitting_px * 1.1, _SIDES_PX[-1])]
    return None


def _cropped(
    image: Image.Image, bounds_in: Bounds, focus_in: Bounds, room_in: float
) -> tuple[Image.Image, Bounds]:
    west, south, east, north = bounds_in
    across, down = image.width / (east - west), image.height / (north - south)
    left, right = (
        max(round((focus_in[0] - room_in - west) * across), 0),
        min(round((focus_in[2] + room_in - west) * across), image.width),
    )
    top, bottom = (
        max(round((north - focus_in[3] - room_in) * down), 0),
        min(round((north - focus_in[1] + room_in) * down), image.height),
    )
    if left >= right or top >= bottom:
        return image, bounds_in
    kept_in = west + left / across, north - bottom / down, west + right / across, north - top / down
    return image.crop((left, top, right, bottom)), kept_in

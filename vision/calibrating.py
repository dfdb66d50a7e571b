"""Finds the anchors in pictures, for the survey."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from calibration import Floor, Survey
from calibration.solver.evidence import CameraMovedError, anchors_named
from calibration.solver.survey import survey
from tabletop import InputError
from tabletop.arrays import Array
from vision.reading.detector import detect_tags


def calibrate(
    pictures: Iterable[Array], floor: Floor, names: Sequence[str] = (), camera_mode: str | None = None
) -> Survey:
    """Surveys a fixed camera from its grey pictures of the anchors. `names` are for messages."""
    listed = {anchor.tag for anchor in floor.anchors}
    views: list[dict[int, Array]] = []
    reading_px: dict[int, float] = {}
    size_px = (0, 0)
    for number, pixels in enumerate(pictures):
        name = names[number] if names else f"Picture {number + 1}"
        height, width = pixels.shape
        if views and (width, height) != size_px:
            raise CameraMovedError(
                f"{name} is {width} × {height} pixels, but the first picture is {size_px[0]} × "
                f"{size_px[1]}. Take them all with one camera, at one size."
            )
        size_px = (width, height)
        sightings = [sighting for sighting in detect_tags(pixels, floor.dictionary) if sighting.tag in listed]
        if twice := [
            tag for tag, count in Counter(sighting.tag for sighting in sightings).items() if count > 1
        ]:
            raise InputError(
                f"{name} shows {anchors_named(twice)} twice. Pick up the spare and take the picture again."
            )
        views.append({sighting.tag: sighting.corners_px for sighting in sightings})
        reading_px |= {each.tag: max(each.sigma_px, reading_px.get(each.tag, 0)) for each in sightings}
    found = survey(floor, size_px, views, reading_px)
    return replace(found, calibration=replace(found.calibration, camera_mode=camera_mode))

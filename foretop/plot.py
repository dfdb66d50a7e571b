"""Draws a result on the picture that it came from."""

import io
from pathlib import Path

import numpy as np
import pypdfium2
from PIL import Image, ImageDraw, ImageFilter
from reportlab.pdfgen.canvas import Canvas

from calibration import Calibration
from tabletop import Fleet, InputError, format_length, range_between
from tabletop.arrays import Array
from tabletop.files.saving import save
from tabletop.files.typesetting import letter_on, text_width
from vision import Measurement, Sighting
from vision.tracking.reports import Interception, Snapshot

_TAG, _HULL, _RANGE, _ANCHOR, _TROUBLE = "#5dff9d", "#57c7ff", "#ffd24a", "#d7a6ff", "#ff6257"
_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}


class Plot:
    def __init__(self, pixels: Array) -> None:
        self._picture = Image.fromarray(np.ascontiguousarray(pixels)).convert("RGB")
        self._pen = ImageDraw.Draw(self._picture)
        self._width = max(1, round(max(pixels.shape) / 1500))
        self._size_px = max(12, max(pixels.shape) // 130)

    def line(self, points_px: Array, colour: str, closed: bool = False) -> None:
        points = [(u, v) for u, v in points_px.tolist()]
        self._pen.line(points + points[:closed], colour, self._width, "curve")

    def label(self, point_px: Array, words: str, colour: str, *, above: bool = False) -> None:
        """Writes words about a point, or just above it. They go by way of a PDF, which takes any script."""
        size, file = self._size_px, io.BytesIO()
        canvas = Canvas(file, (text_width(words, size, "Bold") + size, 2 * size))
        letter_on(canvas, size / 2, 0.65 * size, words, size, "Bold")
        canvas.save()
        with pypdfium2.PdfDocument(file.getvalue()) as document:
            ink = Image.fromarray(255 - document[0].render(grayscale=True).to_numpy().squeeze())
        corner = (
            round(point_px[0] - ink.width / 2),
            round(point_px[1] - ink.height * (0.8 if above else 0.5)),
        )
        self._picture.paste("black", corner, ink.filter(ImageFilter.MaxFilter(2 * self._width + 1)))
        self._picture.paste(colour, corner, ink)

    def tag(self, sighting: Sighting, words: str, colour: str = _TAG) -> None:
        corners, centre = sighting.corners_px, sighting.centre_px
        self.line(centre + (corners - centre) * 1.4, colour, closed=True)
        bow = corners[:2].mean(0) - centre
        self.line(np.array([centre + 1.4 * bow, centre + 2.6 * bow]), colour)
        self.label(centre + np.array([0, -1.4 * sighting.size_px]), words, colour, above=True)

    def save(self, path: Path) -> None:
        if path.suffix.lower() not in _FORMATS:
            raise InputError(f"{path}: a plot is saved as PNG or JPEG. End its name with .png or .jpg.")
        encoded = io.BytesIO()
        self._picture.save(encoded, _FORMATS[path.suffix.lower()], quality=90, compress_level=2)
        save(path, encoded.getvalue())


def plot_measurement(pixels: Array, calibration: Calibration, measurement: Measurement) -> Plot:
    """Draws anchors, hulls, names, and the range from each ship to the nearest of another side."""
    plot, camera, fleet = Plot(pixels), calibration.camera, measurement.fleet
    for anchor in calibration.anchors:
        plot.line(anchor.corners_px, _ANCHOR, closed=True)
    masts = [placement for tag, placement in measurement.placements.items() if not fleet[tag].is_torpedo]
    pairs = set()
    for mast in masts:
        others = [other for other in masts if other is not mast]
        enemies = [other for other in others if fleet[other.tag].side != fleet[mast.tag].side] or others
        if enemies:
            pairs.add(frozenset((mast, min(enemies, key=lambda other: other.pose.distance_to(mast.pose)))))
    for first, second in pairs:
        points = camera.project(np.linspace(first.pose.point_in, second.pose.point_in, 9))
        plot.line(points, _RANGE)
        plot.label(points[4], format_length(range_between(first, second).range_in, calibration.units), _RANGE)
    for tag, placement in measurement.placements.items():
        plot.line(camera.project(placement.pose.floor_from_local(fleet[tag].outline_in)), _HULL, closed=True)
    for sighting in measurement.sightings:
        name, twice = fleet[sighting.tag].name, sighting.tag in measurement.duplicates
        plot.tag(sighting, f"{name} (twice)" if twice else name, _TROUBLE if twice else _TAG)
    return plot


def plot_call(call: Interception, picture: Snapshot, fleet: Fleet) -> Plot:
    """Draws the swept path, the hull where it came to rest, and a ring round the tip at contact."""
    plot = Plot(picture.pixels)

    def draw(points_in: Array, colour: str, closed: bool) -> None:
        plot.line(picture.camera.project(points_in) - picture.corner_px, colour, closed)

    hull = call.move.end if call.move.tag == call.ship else call.other
    draw(hull.pose.floor_from_local(fleet[call.ship].outline_in), _HULL, True)
    draw(np.array([pose.point_in for pose in call.move.way.best.poses(0.5)]), _RANGE, False)
    turn = np.linspace(0, 2 * np.pi, 24)
    draw(np.column_stack([np.cos(turn), np.sin(turn)]) * 0.4 + call.place_in, _TROUBLE, True)
    return plot

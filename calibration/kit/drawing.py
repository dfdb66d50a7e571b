"""Draws on a PDF page in inches, with y upwards."""

import contextlib
import io
import math
from collections.abc import Iterator, Sequence

from reportlab.pdfgen.canvas import Canvas

from tabletop.arrays import Array
from tabletop.files.pdf import Paper
from tabletop.files.typesetting import Align, Face, letter_on, shortened, text_width, wrapped

Point = tuple[float, float]
BLACK, FAINT, PALE, WHITE = 0.0, 0.4, 0.7, 1.0
POINT = 1 / 72


class Pen:
    """Draws shapes and text, all in grey, since a club's printer may have nothing else."""

    def __init__(self, paper: Paper, title: str) -> None:
        self.width_in, self.height_in = paper.size_in
        self._file = io.BytesIO()
        self._canvas = Canvas(self._file, (self.width_in * 72, self.height_in * 72), invariant=True)
        self._canvas.setTitle(title)
        self._canvas.setCreator("Foretop")
        self._canvas.setAuthor("")
        # Readers that heed this do not shrink the page to fit.
        self._canvas.setViewerPreference("PrintScaling", "None")
        self.pages = 0

    @contextlib.contextmanager
    def page(self) -> Iterator[None]:
        self.pages += 1
        self._canvas.scale(72, 72)
        self._canvas.setLineJoin(1)
        yield
        self._canvas.showPage()

    @contextlib.contextmanager
    def at(self, x_in: float, y_in: float, turn_deg: float = 0, scale: float = 1) -> Iterator[None]:
        self._canvas.saveState()
        self._canvas.translate(x_in, y_in)
        self._canvas.rotate(turn_deg)
        self._canvas.scale(scale, scale)
        yield
        self._canvas.restoreState()

    def pdf(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()

    def shape(
        self,
        points: Sequence[Point],
        *,
        stroke: float | None = BLACK,
        fill: float | None = None,
        width_pt: float = 0.6,
        dashed: bool = False,
        closed: bool = True,
    ) -> None:
        path = self._canvas.beginPath()
        path.moveTo(*points[0])
        for point in points[1:]:
            path.lineTo(*point)
        if closed:
            path.close()
        self._canvas.setStrokeGray(stroke or BLACK)
        self._canvas.setFillGray(fill or BLACK)
        self._canvas.setLineWidth(width_pt * POINT)
        self._canvas.setDash([3 * POINT, 2.5 * POINT] if dashed else [])
        self._canvas.drawPath(path, stroke=stroke is not None, fill=fill is not None)

    def line(self, *points: Point, grey: float = BLACK, width_pt: float = 0.6, dashed: bool = False) -> None:
        self.shape(points, stroke=grey, width_pt=width_pt, dashed=dashed, closed=False)

    def arrow(self, start: Point, end: Point, *, both_ends: bool = False) -> None:
        self.line(start, end, width_pt=0.5)
        for (x0, y0), (x1, y1) in [(start, end), (end, start)][: 1 + both_ends]:
            with self.at(x1, y1, math.degrees(math.atan2(y1 - y0, x1 - x0))):
                self.shape([(0, 0), (-0.07, 0.022), (-0.07, -0.022)], stroke=None, fill=BLACK)

    def cells(self, white: Array, size_in: float) -> None:
        """Draws a square pattern about the origin, as one path, or readers would show seams between cells."""
        path, cell_in = self._canvas.beginPath(), size_in / len(white)
        for row, column in zip(*(~white).nonzero(), strict=True):
            path.rect(column * cell_in - size_in / 2, size_in / 2 - (row + 1) * cell_in, cell_in, cell_in)
        self._canvas.setFillGray(BLACK)
        self._canvas.drawPath(path, stroke=False, fill=True)

    def text(
        self,
        x_in: float,
        y_in: float,
        text: str,
        size_pt: float,
        face: Face = "Regular",
        align: Align = "left",
        *,
        grey: float = BLACK,
        room_in: float | None = None,
    ) -> None:
        """Writes a line. To fit its room it shrinks by up to a third, and is then cut short."""
        size_in = size_pt * POINT
        if room_in is not None and (width_in := text_width(text, size_in, face)) > room_in:
            size_in *= max(room_in / width_in * 0.999, 2 / 3)
            text = shortened(text, size_in, room_in, face)
        self._canvas.setFillGray(grey)
        letter_on(self._canvas, x_in, y_in, text, size_in, face, align)

    def paragraph(self, x_in: float, y_in: float, text: str, size_pt: float, width_in: float) -> float:
        """Writes wrapped text, and returns the baseline that would come next."""
        for line in wrapped(text, size_pt * POINT, width_in):
            self.text(x_in, y_in, line, size_pt)
            y_in -= size_pt * POINT * 1.4
        return y_in


def box(left: float, bottom: float, right: float, top: float) -> list[Point]:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def ring(radius: float, x: float = 0, y: float = 0) -> list[Point]:
    angles = (step * math.tau / 40 for step in range(40))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]

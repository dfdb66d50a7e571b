"""Writes a line of text in a PDF, in any script.

The bundled fonts have Latin, Greek and Cyrillic. Other letters are shaped in one of the computer's own fonts
and drawn as outlines, so that they join and run in the right direction, and print anywhere.
"""

import itertools
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

import uharfbuzz as hb
from bidi import get_display
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

from tabletop.files.system_fonts import font_for, has_letters
from tabletop.wording import few_of

_NON_ZERO = 1  # The rule for filling an outline whose parts overlap.
Face = Literal["Regular", "Bold", "Italic"]
Align = Literal["left", "centre", "right"]


def font_file(face: Face) -> Path:
    return Path(__file__).with_name("fonts") / f"NotoSerif-{face}.ttf"


@cache
def _bundled(face: Face) -> TTFont:
    font = TTFont(f"NotoSerif-{face}", font_file(face))
    pdfmetrics.registerFont(font)
    return font


def is_bundled(text: str, face: Face = "Regular") -> bool:
    """Says whether the bundled fonts have every letter. Such text may be set one letter at a time."""
    return all(ord(letter) in _bundled(face).face.charToGlyph for letter in text)


@dataclass(frozen=True)
class _Run:
    """A part of a line that is in one font and one direction. Its lengths are for a size of 1."""

    text: str
    width: float
    font: hb.Font | None = None
    glyphs: tuple[tuple[int, float, float], ...] = ()
    """For one of the computer's fonts, each glyph and its place."""


def _clusters(text: str) -> list[str]:
    """Splits text into letters, each with the marks and joiners that follow it."""
    clusters: list[str] = []
    for letter in text:
        kind = unicodedata.category(letter)
        if clusters and (kind[0] == "M" or kind == "Cf"):
            clusters[-1] += letter
        elif kind != "Cf":
            clusters.append(" " if letter.isspace() else letter)
    return clusters


def _visible(cluster: str) -> str:
    """Leaves out joiners and variation selectors, which need no glyph."""
    return "".join(
        each for each in cluster if unicodedata.category(each) != "Cf" and not "\ufe00" <= each <= "\ufe0f"
    )


def unprintable(text: str) -> str:
    """Returns the letters of some text that no font on this computer has."""
    letters = map(_visible, _clusters(unicodedata.normalize("NFC", text)))
    return "".join(
        dict.fromkeys(each for each in letters if not (is_bundled(each) or font_for(each, bold=False)))
    )


def printing_warning(names: Iterable[str]) -> str | None:
    """Says which names cannot be printed, if any cannot."""
    if not (spoilt := [name for name in dict.fromkeys(names) if unprintable(name)]):
        return None
    return (
        f"{few_of(spoilt)} will print with question marks, because no font on "
        f"Foretop's computer has {unprintable(''.join(spoilt))[:12]}. Install the Noto fonts there and "
        "restart "
        "Foretop, or change the spelling."
    )


@lru_cache(maxsize=4096)
def _runs(text: str, face: Face) -> tuple[_Run, ...]:
    """Returns a line's runs from left to right."""
    text = unicodedata.normalize("NFC", text)
    font, keyed = None, []
    for cluster in _clusters(text if is_bundled(text, face) else get_display(text, base_dir="L")):
        if is_bundled(letters := _visible(cluster), face):
            font, cluster = None, letters
        elif not (font and has_letters(font, letters)):
            font = font_for(letters, bold=face == "Bold")
            cluster = cluster if font else "?"
        keyed.append((font, unicodedata.bidirectional(cluster[0]) in ("R", "AL"), cluster))
    runs = []
    for (font, leftwards), group in itertools.groupby(keyed, key=lambda each: each[:2]):
        clusters = [cluster for _, _, cluster in group]
        runs.append(_shaped(clusters, font, leftwards) if font else _plain("".join(clusters), face))
    return tuple(runs)


def _plain(text: str, face: Face) -> _Run:
    return _Run(text, pdfmetrics.stringWidth(text, _bundled(face).fontName, 1))


def _shaped(clusters: list[str], font: hb.Font, leftwards: bool) -> _Run:
    """Shapes clusters that are in the order in which they are seen."""
    if leftwards:
        # A joiner belongs between two letters, and so changes its partner when they change their order.
        parts = [(_visible(each), each[len(_visible(each)) :]) for each in reversed(clusters)]
        clusters = [joiners + letter for letter, joiners in parts]
    buffer, text = hb.Buffer(), "".join(clusters)
    buffer.add_str(text)
    buffer.guess_segment_properties()
    buffer.direction = "rtl" if leftwards else "ltr"
    hb.shape(font, buffer)
    glyphs, x, em = [], 0.0, font.face.upem
    for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        glyphs.append((glyph.codepoint, x + place.x_offset / em, place.y_offset / em))
        x += place.x_advance / em
    return _Run(text, x, font, tuple(glyphs))


def text_width(text: str, size: float, face: Face = "Regular") -> float:
    """Returns the width of a line of text, in the same units as `size`."""
    return size * sum(run.width for run in _runs(text, face))


def shortened(text: str, size: float, width: float, face: Face = "Regular") -> str:
    """Returns the text, cut short with an ellipsis if it would be too wide."""
    kept = text
    while len(kept) > 1 and text_width(kept + "…" * (kept != text), size, face) > width:
        kept = kept[:-1].rstrip()
    return kept + "…" * (kept != text)


def wrapped(text: str, size: float, width: float, face: Face = "Regular") -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size, face) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def letter_on(
    canvas: Canvas, x: float, y: float, text: str, size: float, face: Face = "Regular", align: Align = "left"
) -> None:
    """Writes one line in the canvas's fill colour, on the baseline `y`."""
    x -= text_width(text, size, face) * {"left": 0, "centre": 0.5, "right": 1}[align]
    for run in _runs(text, face):
        canvas.setFont(_bundled(face).fontName, size)
        if run.font:
            _draw_outlines(canvas, x, y, run, size)
        else:
            canvas.drawString(x, y, run.text)
        x += run.width * size


def _draw_outlines(canvas: Canvas, x: float, y: float, run: _Run, size: float) -> None:
    assert run.font
    # An unseen letter stands for the words, so that they can be searched for and copied.
    canvas.addLiteral(f"/Span <</ActualText <FEFF{run.text.encode('utf-16-be').hex()}>>> BDC")
    canvas.saveState()
    canvas.drawString(x, y, "x", mode=3)
    canvas.restoreState()
    canvas.addLiteral("EMC")
    for glyph, across, up in run.glyphs:
        pen = _GlyphPen(canvas.beginPath())
        run.font.draw_glyph_with_pen(glyph, pen)
        if pen.at:
            canvas.saveState()
            canvas.translate(x + across * size, y + up * size)
            canvas.scale(size, size)
            canvas.scale(1 / run.font.face.upem, 1 / run.font.face.upem)
            canvas.drawPath(pen.path, stroke=0, fill=1, fillMode=_NON_ZERO)
            canvas.restoreState()


@dataclass
class _GlyphPen:
    """Passes an outline from HarfBuzz, which calls these methods, to a PDF's path."""

    path: PDFPathObject
    at: tuple[float, float] | None = None

    def moveTo(self, point: tuple[float, float]) -> None:  # noqa: N802
        self.path.moveTo(*point)
        self.at = point

    def lineTo(self, point: tuple[float, float]) -> None:  # noqa: N802
        self.path.lineTo(*point)
        self.at = point

    def curveTo(self, *points: tuple[float, float]) -> None:  # noqa: N802
        self.path.curveTo(*itertools.chain(*points))
        self.at = points[-1]

    def qCurveTo(self, control: tuple[float, float], end: tuple[float, float]) -> None:  # noqa: N802
        thirds = [((x + 2 * control[0]) / 3, (y + 2 * control[1]) / 3) for x, y in (self.at or end, end)]
        self.curveTo(*thirds, end)

    def closePath(self) -> None:  # noqa: N802
        self.path.close()

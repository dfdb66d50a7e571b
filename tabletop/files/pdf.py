"""Gives page sizes and the bundled fonts, and writes text in PDFs in any ship's alphabet."""

import itertools
import unicodedata
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Literal

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

Face = Literal["Regular", "Bold", "Italic"]
Align = Literal["left", "centre", "right"]

# PDF readers supply these themselves, which saves carrying megabytes of glyphs.
_EASTERN = (("shift_jis", "HeiseiMin-W3"), ("gbk", "STSong-Light"), ("euc_kr", "HYSMyeongJo-Medium"))


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"

    @property
    def size_in(self) -> tuple[float, float]:
        """The page's width and height, when it is upright."""
        return (210 / 25.4, 297 / 25.4) if self is Paper.A4 else (8.5, 11.0)


def font_file(face: Face) -> Path:
    return Path(__file__).with_name("fonts") / f"NotoSerif-{face}.ttf"


@cache
def _font(face: Face) -> TTFont:
    font = TTFont(f"NotoSerif-{face}", font_file(face))
    pdfmetrics.registerFont(font)
    return font


@cache
def _eastern_font(name: str) -> str:
    pdfmetrics.registerFont(UnicodeCIDFont(name))
    return name


def _set(letter: str, face: Face) -> tuple[str, str]:
    """The font for a letter, and the letter or the nearest that can be printed."""
    font = _font(face)
    for form in (letter, unicodedata.normalize("NFKD", letter)[0]):
        if ord(form) in font.face.charToGlyph:
            return font.fontName, form
    for encoding, name in _EASTERN:
        if unicodedata.east_asian_width(letter) in "WF" and letter.encode(encoding, "ignore"):
            return _eastern_font(name), letter
    return font.fontName, " " if letter.isspace() else "?"


def _runs(text: str, face: Face) -> list[tuple[str, str]]:
    letters = [_set(letter, face) for letter in unicodedata.normalize("NFC", text)]
    grouped = itertools.groupby(letters, key=lambda pair: pair[0])
    return [(font, "".join(letter for _, letter in run)) for font, run in grouped]


def text_width(text: str, size: float, face: Face = "Regular") -> float:
    """Returns the width of a line of text, in the same units as `size`."""
    return sum(pdfmetrics.stringWidth(run, font, size) for font, run in _runs(text, face))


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
    for font, run in _runs(text, face):
        canvas.setFont(font, size)
        canvas.drawString(x, y, run)
        x += pdfmetrics.stringWidth(run, font, size)

"""Finds a font on this computer for the letters that the bundled fonts lack."""

import os
from functools import cache
from pathlib import Path

import uharfbuzz as hb

FONT_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
    "$WINDIR/Fonts",
    "$LOCALAPPDATA/Microsoft/Windows/Fonts",
)


@cache
def _font_files(bold: bool) -> list[Path]:
    """Returns them all, with Noto's upright serifs of the wanted weight first."""
    folders = (Path(os.path.expandvars(folder)).expanduser() for folder in FONT_FOLDERS)
    found = (
        path
        for folder in folders
        for path in folder.rglob("*")
        if path.suffix.lower() in (".ttf", ".otf", ".ttc")
    )

    def rank(path: Path) -> tuple[object, ...]:
        name = path.stem
        is_serif = "Serif" in name or "Naskh" in name
        return not name.startswith("Noto"), "Italic" in name, ("Bold" in name) != bold, not is_serif, name

    # LastResort, on a Mac, has a box for every letter.
    return sorted((path for path in found if "LastResort" not in path.name), key=rank)


@cache
def _font(path: Path) -> hb.Font | None:
    try:
        font = hb.Font(hb.Face(hb.Blob.from_file_path(path)))
    except hb.HarfBuzzError:
        return None
    # Coloured emoji have no outline to print.
    return None if {"CBDT", "sbix", "COLR"} & set(font.face.table_tags) else font


@cache
def font_for(letters: str, *, bold: bool) -> hb.Font | None:
    """Returns a font that has all of these letters, if there is one."""
    fonts = filter(None, map(_font, _font_files(bold)))
    return next((font for font in fonts if has_letters(font, letters)), None)


def has_letters(font: hb.Font, letters: str) -> bool:
    return all(font.get_nominal_glyph(ord(letter)) for letter in letters)

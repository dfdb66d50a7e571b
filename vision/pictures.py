"""Reads picture files as grey pixels: a fixed camera's as its sensor laid them out, and a phone's upright."""

import contextlib
import io
import math
import mmap
import os
import re
import stat
import struct
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from tabletop import InputError
from tabletop.arrays import Array
from tabletop.files.text import read_small_file, unreadable

MAX_PICTURE_BYTES = 100_000_000
MAX_PICTURE_PIXELS = 70_000_000
PICTURE_SUFFIXES = frozenset(
    {".bmp", ".heic", ".heif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
)

# Pillow decodes these, because OpenCV greys out the rest of a truncated JPEG and lets its codecs print.
_FORMATS = ("JPEG", "PNG", "PPM", "BMP", "TIFF", "WEBP", "HEIF")
register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# `check_pixels` sets a lower limit than Pillow's, and its message gives the size and the cure.
Image.MAX_IMAGE_PIXELS = None
_PGM_HEADER = re.compile(rb"P5%s(\d{1,9})%s(\d{1,9})%s255\s" % ((rb"(?:\s|#[^\r\n]*+)++",) * 3))
_HEADER_BYTES = 4096
_EXIF_MODEL = 0x0110
# A phone's largest pictures hold little more detail than half their size would.
_HALVED_FROM_PIXELS = 30_000_000
_FILM_DIAGONAL_MM = math.hypot(36, 24)
_UNDO_TURN = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


@dataclass(frozen=True, eq=False)
class Photograph:
    """A picture from a hand-held camera."""

    pixels: Array
    """(height, width) uint8 grey, the way up that a viewer would show it."""
    focal_px: float | None = None
    """The focal length that the file states."""
    taken_at: datetime | None = None
    """The time on the camera's own clock, if the file says."""


def read_picture(path: Path) -> Array:
    """Returns a picture as (height, width) uint8 grey, perhaps read-only. EXIF orientation is ignored.

    A binary 8-bit PGM is mapped, not copied, so its file must not be rewritten in place while the array
    is in use. Raises `InputError` for a file that is missing, damaged, too large or not a picture.
    """
    try:
        # Without O_NONBLOCK, opening a named pipe would wait for ever.
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0))
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise InputError(f"{path} is a folder or a device. Name a picture file.")
            _check_bytes(status.st_size, path)
            if header := _PGM_HEADER.match(os.read(descriptor, _HEADER_BYTES)):
                return _pgm(mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ), header, path)
            with open(descriptor, "rb", closefd=False) as file:
                return _decode(file, path)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise unreadable(path, error) from None


def camera_named_in(picture: Path | bytes) -> str:
    """Returns the camera's name in a picture's EXIF data, such as `imx708_wide`, or "" if it has none."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(
                io.BytesIO(picture) if isinstance(picture, bytes) else picture, formats=_FORMATS
            ) as opened,
        ):
            return str(opened.getexif().get(_EXIF_MODEL, "")).strip("\0 ")
    except (OSError, SyntaxError, ValueError, EOFError, struct.error):
        return ""


def decode_picture(data: bytes, name: str) -> Array:
    """Does what `read_picture` does, for the bytes of a file called `name`."""
    _check_bytes(len(data), name)
    if header := _PGM_HEADER.match(data, endpos=_HEADER_BYTES):
        return _pgm(data, header, name)
    return _decode(io.BytesIO(data), name)


def read_photograph(path: Path) -> Photograph:
    return decode_photograph(read_small_file(path, MAX_PICTURE_BYTES), str(path))


def decode_photograph(data: bytes, name: str) -> Photograph:
    """Reads a photograph upright, and at half size if it is very large. Raises as `read_picture` does."""
    _check_bytes(len(data), name)
    with _opened(io.BytesIO(data), name) as picture:
        (width, height), exif = picture.size, picture.getexif().get_ifd(ExifTags.IFD.Exif)
        film_mm, stamp = (
            exif.get(ExifTags.Base.FocalLengthIn35mmFilm),
            exif.get(ExifTags.Base.DateTimeOriginal),
        )
        is_large = width * height > _HALVED_FROM_PIXELS
        picture.draft("L", (width // 2, height // 2) if is_large else None)
        ImageOps.exif_transpose(picture, in_place=True)
        grey = _grey(picture)
    if grey.size > _HALVED_FROM_PIXELS:
        grey = np.asarray(Image.fromarray(grey).reduce(2))
    focal_px = taken_at = None
    if isinstance(film_mm, int) and 8 <= film_mm <= 300:
        focal_px = film_mm * math.hypot(*grey.shape) / _FILM_DIAGONAL_MM
    with contextlib.suppress(ValueError):
        taken_at = datetime.strptime(str(stamp).strip("\0 "), "%Y:%m:%d %H:%M:%S")
    return Photograph(grey, focal_px, taken_at)


def _check_bytes(size: int, name: str | Path) -> None:
    if not size:
        raise InputError(f"{name} is empty. Take or copy the picture again.")
    if size > MAX_PICTURE_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_PICTURE_BYTES // 10**6} MB. Save it as a JPEG.")


def check_pixels(width: int, height: int, name: str | Path) -> None:
    """Raises `InputError` for a size that is over the limit, or is nothing."""
    if width * height > MAX_PICTURE_PIXELS:
        raise InputError(
            f"{name} is {width} × {height} pixels, over the limit of {MAX_PICTURE_PIXELS // 10**6} "
            "megapixels. Set the camera to a lower resolution."
        )
    if not width * height:
        raise _damaged(name)


def _damaged(name: str | Path) -> InputError:
    return InputError(f"{name} is truncated or damaged. Take or copy the picture again.")


def _pgm(data: bytes | mmap.mmap, header: re.Match[bytes], name: str | Path) -> Array:
    width, height = int(header[1]), int(header[2])
    check_pixels(width, height, name)
    if len(data) < header.end() + width * height:
        raise _damaged(name)
    return np.frombuffer(data, np.uint8, width * height, header.end()).reshape(height, width)


def _decode(file: io.BufferedReader | io.BytesIO, name: str | Path) -> Array:
    with _opened(file, name) as picture:
        # Pillow turns a TIFF as it loads it, and no other format.
        turn = picture.getexif().get(ExifTags.Base.Orientation) if picture.format == "TIFF" else None
        # A JPEG's brightness is a plane of its own, so its colour need never be decoded.
        picture.draft("L", None)
        picture.load()
        return _grey(picture.transpose(_UNDO_TURN[turn]) if turn in _UNDO_TURN else picture)


@contextlib.contextmanager
def _opened(file: io.BufferedReader | io.BytesIO, name: str | Path) -> Iterator[Image.Image]:
    try:
        with (
            # Pillow warns of damaged EXIF data, which a picture can do without.
            warnings.catch_warnings(action="ignore", category=UserWarning),
            Image.open(file, formats=_FORMATS) as picture,
        ):
            check_pixels(*picture.size, name)
            yield picture
    except InputError:
        raise
    except UnidentifiedImageError:
        raise InputError(
            f"{name} is not a picture that Foretop can read. It may be damaged, or in a camera's raw format. "
            "Export it as a JPEG at its full size."
        ) from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError, struct.error):
        raise _damaged(name) from None


def _grey(picture: Image.Image) -> Array:
    if picture.mode.startswith("I") or picture.mode == "F":
        deep = np.asarray(picture)
        # Cameras put 10 or 12 bits in a 16-bit file, which would otherwise come out black.
        top = float(np.nanmax(deep, initial=0))
        white = next((white for white in (1, 255, 1023, 4095, 16383, 65535) if top <= white), top)
        grey: Array = np.rint(np.nan_to_num(deep.astype(np.float32) * (255 / white)).clip(0, 255))
        return grey.astype(np.uint8)
    if picture.mode in ("LA", "PA", "RGBA") or "transparency" in picture.info:
        # Tags drawn on a clear background are meant for white paper.
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return np.asarray(picture if picture.mode == "L" else picture.convert("L"))

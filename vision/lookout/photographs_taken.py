"""Reads when a photograph was taken, so that one that is sent late can be told from a new one."""

import io
import struct
import warnings
from datetime import datetime

from PIL import ExifTags, Image


def taken_at(data: bytes) -> datetime | None:
    """Returns the time on the camera's own clock, if the file says. The file must be a picture."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data)) as picture:
            stamp = picture.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
        return datetime.strptime(str(stamp).strip("\0 "), "%Y:%m:%d %H:%M:%S")
    except (OSError, SyntaxError, ValueError, EOFError, struct.error):
        return None

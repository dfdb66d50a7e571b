"""Writes and reads the comment in an overhead JPEG that says which part of the floor it shows."""

import re

Bounds = tuple[float, float, float, float]
"""West, south, east and north, in inches."""

_START, _COMMENT, _JFIF = b"\xff\xd8", b"\xff\xfe", b"\xff\xe0"
_STAMP = re.compile(rb"Foretop bounds 1:" + rb" (-?\d{1,6}\.\d{3})" * 4)


def stamped(jpeg: bytes, bounds_in: Bounds) -> bytes:
    words = b"Foretop bounds 1: %.3f %.3f %.3f %.3f" % bounds_in
    # The JFIF segment must stay first.
    at = len(_START) + (2 + int.from_bytes(jpeg[4:6])) * (jpeg[2:4] == _JFIF)
    return jpeg[:at] + _COMMENT + (len(words) + 2).to_bytes(2) + words + jpeg[at:]


def stamp_of(jpeg: bytes) -> Bounds | None:
    found = _STAMP.search(jpeg, endpos=200)
    west, south, east, north = map(float, found.groups()) if found else (0, 0, 0, 0)
    return (west, south, east, north) if west < east and south < north else None

"""Looks up OpenCV's tag dictionaries by name."""

import difflib
from functools import cache

import cv2

from tabletop import InputError
from tabletop.arrays import Array

# OpenCV spells the AprilTag families both ways (36h11 and 36H11); upper case folds them together.
_CODES: dict[str, int] = {
    name.upper(): getattr(cv2.aruco, name) for name in dir(cv2.aruco) if name.startswith("DICT_")
}


def dictionary_name(name: str) -> str:
    """Returns the usual spelling of a name given in any case, with or without `DICT_`."""
    bare = "_".join(name.upper().replace("×", "X").replace("-", " ").split()).removeprefix("DICT_")
    if (full := f"DICT_{bare}") in _CODES:
        return full
    close = difflib.get_close_matches(full, _CODES, n=3, cutoff=0.75)
    cure = f"Did you mean {' or '.join(close)}?" if close else "Foretop's own tags are DICT_4X4_250."
    raise InputError(f"There is no tag dictionary called {name[:40]!r}. {cure}")


@cache
def dictionary(name: str) -> cv2.aruco.Dictionary:
    """Returns the named dictionary, shared between callers. Raises `InputError` for an unknown name."""
    return cv2.aruco.getPredefinedDictionary(_CODES[dictionary_name(name)])


@cache
def tag_count(name: str) -> int:
    """Returns how many tags the dictionary holds. They are numbered from 0."""
    return len(dictionary(name).bytesList)


def tag_cells(name: str, tag: int) -> Array:
    """Returns the (n + 2, n + 2) bool cells of a tag and its black border, True for white, top row first."""
    if not 0 <= tag < tag_count(name):
        raise InputError(
            f"{dictionary_name(name)} has no tag {tag}. Use a tag from 0 to {tag_count(name) - 1}, "
            "or name a larger dictionary in the floor file."
        )
    tags = dictionary(name)
    return cv2.aruco.generateImageMarker(tags, int(tag), tags.markerSize + 2) > 127

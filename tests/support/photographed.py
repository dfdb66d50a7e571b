"""A small Sampson battle on a simulated table, and pictures of it that are quick to draw."""

import io
import math
from dataclasses import replace

from PIL import ExifTags, Image

from tabletop import Fleet, Pose
from tests.support.games import DART, DOWEL, EMBER, LION, PIECES, TIGER
from vision.simulator.table import phone, table

FLEET = Fleet(
    tuple(
        replace(
            each,
            tag_size_in=1.5,
            **({"tag_height_in": 0.25, "tag_from_bow_in": 3.0} if each.tag == DOWEL else {}),
        )
        for each in PIECES
        if each.type != "submarine"
    )
)
EAST = math.pi / 2
POSES = {LION: Pose(10, 12, 0), DART: Pose(12, 31, EAST), TIGER: Pose(47, 12, 0), EMBER: Pose(38, 31, EAST)}
SIZE_PX = (1600, 1200)
WEST_HALF = phone((12, 14, 46), (12, 18), size_px=(1200, 1600), focal=1.15)


def laid_table():
    laid = table(3, FLEET)
    for tag, pose in POSES.items():
        laid.hall.place(tag, pose)
    return laid


def picture(laid, optics=None, *, taken=None):
    """A JPEG, by default of the whole table from a new place. `taken` is its time of day."""
    x, y = laid.rng.uniform((26.5, 2), (29.5, 6)).tolist()
    file, exif = io.BytesIO(), Image.Exif()
    if taken:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"2030:01:01 {taken}:00"
    pixels = laid.pixels(optics or phone((x, y, 58), size_px=SIZE_PX))
    Image.fromarray(pixels).save(file, "JPEG", quality=90, exif=exif)
    return file.getvalue()

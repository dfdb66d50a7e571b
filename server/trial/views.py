"""Describes a measured photograph for the trial's page, and reduces the photograph to show under it."""

import io

import numpy as np
from PIL import Image, ImageOps

from calibration.kit.trial_pieces import LETTERS
from server.trial.measuring import MeasuredTable
from server.web.models import ApiModel, Point
from tabletop import Pose
from vision.pictures import Photograph

_SHOWN_PX = 2000


class TrialMark(ApiModel):
    tag: int
    name: str
    side: str = ""
    at_px: Point


class TrialRange(ApiModel):
    from_tag: int
    to_tag: int
    range_in: float
    sigma_in: float


class TrialRanges(ApiModel):
    size_px: tuple[int, int]
    """The width and height that the marks' places refer to."""
    anchors: list[TrialMark]
    ships: list[TrialMark]
    ranges: list[TrialRange]
    notes: list[str]


def ranges_view(table: MeasuredTable) -> TrialRanges:
    measurement = table.measurement
    camera, fleet = measurement.calibration.camera, measurement.fleet

    def mark(tag: int, name: str, pose: Pose, side: str = "") -> TrialMark:
        u, v = camera.project(np.array(pose.point_in)).round(1).tolist()
        return TrialMark(tag=tag, name=name, side=side, at_px=(u, v))

    return TrialRanges(
        size_px=camera.size_px,
        anchors=[mark(each.tag, LETTERS[each.tag], each.pose) for each in measurement.calibration.anchors],
        ships=[
            mark(tag, fleet[tag].name, each.pose, fleet[tag].side)
            for tag, each in measurement.placements.items()
            if fleet[tag].is_ship
        ],
        ranges=[
            TrialRange(
                from_tag=each.from_tag, to_tag=each.to_tag, range_in=each.range_in, sigma_in=each.sigma_in
            )
            for each in measurement.ranges()
        ],
        notes=table.notes,
    )


def shown_jpeg(data: bytes, photograph: Photograph) -> bytes:
    """Returns an upright JPEG, in colour if it has any. `photograph` is what the data decoded to."""
    shown = Image.fromarray(photograph.pixels)
    with Image.open(io.BytesIO(data)) as opened:
        if opened.mode == "RGB":
            opened.draft("RGB", (_SHOWN_PX * 3 // 4,) * 2)
            shown = ImageOps.exif_transpose(opened) or shown
    shown.thumbnail((_SHOWN_PX, _SHOWN_PX))
    shown.save(file := io.BytesIO(), "JPEG", quality=85)
    return file.getvalue()

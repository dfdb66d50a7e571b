"""Gathers what a survey has to go on: the anchors as seen, and everything that the referee measured."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from calibration.camera_models import CAMERA_MODELS
from calibration.floor import Anchor, Floor, Tape
from calibration.solver.aligning import aligned
from tabletop import InputError
from tabletop.arrays import Array
from tabletop.wording import listed

_USUAL_FOCAL = 0.75  # of the picture's longer side
_STILL_PX = 1.5
_LEAST_WIDTH = 0.08  # of the anchors' spread, as a share of its length


class CameraMovedError(InputError):
    """The pictures are not from one fixed camera."""


@dataclass(frozen=True)
class TapedHeight:
    height_in: float


@dataclass(frozen=True)
class NamedLens:
    model: str
    focal_px: float
    tolerance: float


Claim = Anchor | Tape | TapedHeight | NamedLens
"""Something typed in the floor file, which may be wrong. An `Anchor` stands for its place on the grid."""


@dataclass(frozen=True, eq=False)
class SurveyEvidence:
    floor: Floor
    size_px: tuple[int, int]
    sheets: tuple[Anchor, ...]
    """One for each place where an anchor was seen. A sheet moved between pictures counts again."""
    corners_px: Array
    """(sheets, 4, 2)"""
    claims: tuple[Claim, ...]
    warnings: tuple[str, ...]
    reading_px: Mapping[int, float] = field(default_factory=dict)
    """By tag: the sigma of a sheet's corners as read, which is larger in shadow or glare."""

    @cached_property
    def likely_focal_px(self) -> float:
        named = (claim.focal_px for claim in self.claims if isinstance(claim, NamedLens))
        return next(named, _USUAL_FOCAL * max(self.size_px))

    def row(self, tag: int) -> int:
        return [sheet.tag for sheet in self.sheets].index(tag)


def anchors_named(tags: Sequence[int]) -> str:
    return f"anchor{'s' if len(tags) > 1 else ''} {listed(tags)}"


def gather(floor: Floor, size_px: tuple[int, int], views: Sequence[Mapping[int, Array]]) -> SurveyEvidence:
    """Pools each picture's (4, 2) corners by tag, and refuses what cannot fix a camera."""
    sheets, corners = _pool(floor, size_px, views)
    seen = {sheet.tag for sheet in sheets}
    missing = [anchor.tag for anchor in floor.anchors if anchor.tag not in seen]
    if len(seen) < 3:
        found = f"only {anchors_named(sorted(seen))}" if seen else "none of the anchors"
        raise InputError(
            f"Found {found} from {floor.source}, and a calibration needs at least three. Uncover "
            f"{anchors_named(missing)}, check the focus and the light, and check that the sheets were "
            f"printed from {floor.dictionary}."
        )
    check_spread(floor, seen, corners)
    claims, warnings = taped_claims(floor, seen)
    return SurveyEvidence(
        floor, size_px, sheets, corners, (*claims, *lens_claims(floor, size_px)), tuple(warnings)
    )


def check_spread(floor: Floor, seen: set[int], corners_px: Array) -> None:
    length, width = np.linalg.svd(corners_px.mean(1) - corners_px.mean((0, 1)), compute_uv=False)
    if width < _LEAST_WIDTH * length:
        raise InputError(
            f"The anchors found from {floor.source} ({listed(sorted(seen))}) lie in a line, which leaves the "
            "floor's slope unknown. Spread them to the corners of the picture."
        )


def taped_claims(floor: Floor, seen: set[int]) -> tuple[list[Claim], list[str]]:
    """Returns what was measured between the anchors that were found, and a warning of any that were not."""
    missing = [anchor.tag for anchor in floor.anchors if anchor.tag not in seen]
    tapes = [tape for tape in floor.tapes if {tape.from_tag, tape.to_tag} <= seen]
    gridded = [anchor for anchor in floor.anchors if anchor.grid_in and anchor.tag in seen]
    _check_frame(floor, tapes, gridded, missing)
    warnings = []
    if missing:
        lost = " Tapes to them are left out." if len(tapes) < len(floor.tapes) else ""
        warnings.append(
            f"Did not find {anchors_named(missing)}: covered, curled or out of the picture.{lost}"
        )
    return [*gridded, *tapes], warnings


def lens_claims(floor: Floor, size_px: tuple[int, int]) -> list[Claim]:
    claims: list[Claim] = [TapedHeight(floor.camera_height_in)] if floor.camera_height_in else []
    if floor.camera_model:
        claims.append(_named_lens(floor, floor.camera_model, size_px))
    return claims


def _pool(
    floor: Floor, size_px: tuple[int, int], views: Sequence[Mapping[int, Array]]
) -> tuple[tuple[Anchor, ...], Array]:
    taped = {tag for tape in floor.tapes for tag in (tape.from_tag, tape.to_tag)}
    places: list[tuple[Anchor, list[Array]]] = []
    for number, seen in enumerate(views, 1):
        view = aligned(seen, {sheet.tag: readings[0] for sheet, readings in places}, size_px)
        moved, stayed = [], 0
        for anchor in (anchor for anchor in floor.anchors if anchor.tag in view):
            earlier = [readings for sheet, readings in places if sheet.tag == anchor.tag]
            same = [
                readings for readings in earlier if np.abs(readings[0] - view[anchor.tag]).max() < _STILL_PX
            ]
            if same:
                same[0].append(view[anchor.tag])
                stayed += 1
                continue
            places.append((anchor, [view[anchor.tag]]))
            if earlier:
                moved.append(anchor)
        if moved and not stayed:
            raise CameraMovedError(
                f"No anchor in picture {number} is where it was before, so the camera has moved. Use "
                "pictures from one fixed camera, and leave the taped anchors where they are."
            )
        if measured := [anchor.tag for anchor in moved if anchor.grid_in or anchor.tag in taped]:
            raise InputError(
                f"In picture {number}, {anchors_named(measured)} moved, so what {floor.source} says was "
                "taped holds for only one of the pictures. Leave the other out."
            )
    corners = np.array([np.mean(readings, 0) for _, readings in places]).reshape(-1, 4, 2)
    return tuple(sheet for sheet, _ in places), corners


def _check_frame(floor: Floor, tapes: list[Tape], gridded: list[Anchor], missing: list[int]) -> None:
    """The frame must be the one that the file describes, never one that merely happens to be in view."""
    listed_on_grid = [anchor.tag for anchor in floor.anchors if anchor.grid_in]
    if len(gridded) >= 2:
        if len({anchor.grid_in for anchor in gridded}) == 1:
            raise InputError(
                f"{floor.source} gives every anchor the same x and y. Type each one's own place."
            )
        return
    if len(listed_on_grid) < 2 and not floor.tapes:
        raise InputError(
            f"{floor.source} has no taped distance, and printers cannot be trusted for scale. Tape between "
            "two far-apart anchors and add a [[tape]], or give x and y for at least two anchors."
        )
    needed = listed_on_grid
    if len(listed_on_grid) < 2:
        needed = [*listed_on_grid, floor.tapes[0].from_tag, floor.tapes[0].to_tag]
    if lost := sorted(set(needed) & set(missing)):
        raise InputError(
            f"Did not find {anchors_named(lost)}, which {floor.source} uses to fix the floor's origin and "
            "direction. Bring the sheets into view, or tape others and list that tape first."
        )


def _named_lens(floor: Floor, name: str, size_px: tuple[int, int]) -> NamedLens:
    model = CAMERA_MODELS[name]
    scale = max(size_px) / model.sensor_px[0]
    if abs(min(size_px) / model.sensor_px[1] / scale - 1) > 0.02:
        raise InputError(
            f"{floor.source} names the {model.title}, whose whole picture is {model.sensor_px[0]} × "
            f"{model.sensor_px[1]}, but this one is {size_px[0]} × {size_px[1]}: cropped, or from another "
            "camera. Use a full-field picture, or replace the model with the camera's taped height."
        )
    return NamedLens(name, model.focal_px * scale, model.focal_tolerance)

"""The form that the referee fills in to calibrate, which converts to and from a floor file."""

from collections.abc import Collection
from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field

from calibration import Anchor, Floor, Tape
from calibration.camera_models import CAMERA_MODELS
from calibration.dictionaries import dictionary_name
from calibration.floor import DEFAULT_DICTIONARY
from calibration.floor_file import ANCHOR_SIZE, CAMERA_HEIGHT, GRID_PLACE, MAX_ANCHORS, MAX_TAPES, TAPE_LENGTH
from server.web.models import ApiModel
from tabletop import InputError, Units, parse_length
from tabletop.lengths import LengthLimits, plain_number

Typed = Annotated[str, Field(max_length=80)]
"""A length, as a person types it."""


def typed_length(what: str, typed: str, units: Units, limits: LengthLimits) -> float:
    try:
        return limits.check(parse_length(typed, units), units)
    except InputError as error:
        raise InputError(f"{what}: {error}") from None


class Pair(ApiModel):
    from_tag: int = Field(validation_alias="from", serialization_alias="from")
    to_tag: int = Field(validation_alias="to", serialization_alias="to")


class TapeRow(Pair):
    length: Typed = ""
    """Blank if it has not been taped, in which case it is left out."""

    def tape(self, units: Units) -> Tape:
        what = f"The tape from {self.from_tag} to {self.to_tag}"
        if self.from_tag == self.to_tag:
            raise InputError(f"{what} goes nowhere. Choose another anchor for one end.")
        return Tape(self.from_tag, self.to_tag, typed_length(what, self.length, units, TAPE_LENGTH))


class AnchorRow(ApiModel):
    tag: int = Field(ge=0, lt=10**4)
    size: Typed = ""
    """Blank for the form's `anchor_size`."""
    x: Typed = ""
    y: Typed = ""


class HallForm(ApiModel):
    units: Units = Units.INCHES
    dictionary: Typed = DEFAULT_DICTIONARY
    anchor_size: Typed = ""
    measured_size: Typed = ""
    """The side of one of those anchors, as a ruler finds it."""
    anchors: list[AnchorRow] = Field([], max_length=MAX_ANCHORS)
    """The anchors with a size or place of their own, or numbered below 200. The rest are found unasked."""
    tapes: list[TapeRow] = Field([], max_length=MAX_TAPES)
    camera_model: Typed = ""
    camera_height: Typed = ""

    @classmethod
    def of(cls, floor: Floor) -> Self:
        def text(length_in: float) -> str:
            return plain_number(length_in, floor.units)

        size_in, rows = floor.anchors[0].size_in, []
        for anchor in floor.anchors:
            x, y = map(text, anchor.grid_in) if anchor.grid_in else ("", "")
            rows.append(
                AnchorRow(tag=anchor.tag, size=text(anchor.size_in) * (anchor.size_in != size_in), x=x, y=y)
            )
        return cls(
            units=floor.units,
            dictionary=floor.dictionary,
            anchor_size=text(size_in),
            measured_size=next(
                (text(a.measured_size_in * size_in / a.size_in) for a in floor.anchors if a.measured_size_in),
                "",
            ),
            anchors=rows,
            tapes=[
                TapeRow(from_tag=t.from_tag, to_tag=t.to_tag, length=text(t.length_in)) for t in floor.tapes
            ],
            camera_model=floor.camera_model or "",
            camera_height=text(floor.camera_height_in) if floor.camera_height_in else "",
        )

    def floor(self, found: Collection[int]) -> Floor:
        """Returns the floor, given the anchors in view. Raises `InputError`, naming the box at fault."""
        if self.camera_model and self.camera_model not in CAMERA_MODELS:
            raise InputError(f"There is no camera called {self.camera_model!r}. Choose one from the list.")
        tapes = tuple(row.tape(self.units) for row in self.tapes if row.length.strip())
        ends = (tag for tape in tapes for tag in (tape.from_tag, tape.to_tag))
        rows = {tag: AnchorRow(tag=tag) for tag in (*found, *ends) if 0 <= tag < 10**4}
        rows |= {row.tag: row for row in self.anchors}
        anchors = tuple(self._anchor(rows[tag]) for tag in sorted(rows))
        if self.measured_size.strip():
            side_in = typed_length("The measured side", self.measured_size, self.units, ANCHOR_SIZE)
            first = next((each for each in anchors if not rows[each.tag].size.strip()), None)
            anchors = tuple(
                replace(each, measured_size_in=side_in) if each is first else each for each in anchors
            )
        if not tapes and sum(anchor.grid_in is not None for anchor in anchors) < 2:
            raise InputError("Tape at least one distance, or give two anchors' places on your grid.")
        height_in = None
        if self.camera_height.strip():
            height_in = typed_length("The camera's height", self.camera_height, self.units, CAMERA_HEIGHT)
        dictionary, model = dictionary_name(self.dictionary), self.camera_model or None
        return Floor(anchors, tapes, self.units, dictionary, model, height_in, source="the form")

    def _anchor(self, row: AnchorRow) -> Anchor:
        whose = f"Anchor {row.tag}'s" if row.size.strip() else "The anchors'"
        size_in = typed_length(f"{whose} size", row.size.strip() or self.anchor_size, self.units, ANCHOR_SIZE)
        if not (row.x.strip() or row.y.strip()):
            return Anchor(row.tag, size_in)
        east_in = typed_length(f"Anchor {row.tag}, east", row.x, self.units, GRID_PLACE)
        north_in = typed_length(f"Anchor {row.tag}, north", row.y, self.units, GRID_PLACE)
        return Anchor(row.tag, size_in, (east_in, north_in))

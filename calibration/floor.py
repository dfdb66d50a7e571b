"""Holds what the referee knows about the floor before any picture is taken."""

from dataclasses import dataclass

from tabletop import Units

DEFAULT_DICTIONARY = "DICT_4X4_250"
FIRST_ANCHOR = 200
"""The kit numbers its anchors from here."""


@dataclass(frozen=True)
class Anchor:
    """A printed tag lying on the floor, at any angle."""

    tag: int
    size_in: float
    grid_in: tuple[float, float] | None = None
    """Its centre on the referee's grid, if that was taped."""
    measured_size_in: float | None = None
    """The side of its black square as a ruler found it, which settles whether the printer shrank it."""


@dataclass(frozen=True)
class Tape:
    """A distance taped between two anchors' centres."""

    from_tag: int
    to_tag: int
    length_in: float


@dataclass(frozen=True)
class Floor:
    anchors: tuple[Anchor, ...]
    tapes: tuple[Tape, ...] = ()
    units: Units = Units.INCHES
    dictionary: str = DEFAULT_DICTIONARY
    camera_model: str | None = None
    """A key of `CAMERA_MODELS`."""
    camera_height_in: float | None = None
    source: str = "the floor file"
    """What to call this floor's file in messages."""

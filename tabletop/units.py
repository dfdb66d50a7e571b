"""Defines the units that files and people use. Inside Foretop every length is in inches."""

from enum import StrEnum

_INCHES = {"in": 1.0, "ft": 12.0, "mm": 1 / 25.4, "cm": 1 / 2.54, "m": 100 / 2.54}


class Units(StrEnum):
    INCHES = "in"
    FEET = "ft"
    MILLIMETRES = "mm"
    CENTIMETRES = "cm"
    METRES = "m"

    @property
    def is_metric(self) -> bool:
        return self not in (Units.INCHES, Units.FEET)

    def to_inches(self, length: float) -> float:
        return length * _INCHES[self]

    def from_inches(self, length_in: float) -> float:
        return length_in / _INCHES[self]

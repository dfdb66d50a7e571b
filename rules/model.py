"""The base of everything that the rules store or send."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field


class RulesModel(BaseModel):
    """Immutable, JSON-able, and strict about unknown fields and infinite numbers."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


Tag = Annotated[int, Field(ge=0, le=9999)]
"""A piece is known by the number of its tag, even in a game with no camera."""
Inches = Annotated[float, Field(ge=-12_000, le=12_000)]
Distance = Annotated[float, Field(ge=0, le=12_000)]
Radians = Annotated[float, Field(ge=-100, le=100)]
Name = Annotated[str, Field(max_length=80)]
Point = tuple[Inches, Inches]
"""East and north on the floor."""

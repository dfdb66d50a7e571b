"""Defines the base class and field types of everything that the rules store or send."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, GetJsonSchemaHandler
from pydantic_core import core_schema


class RulesModel(BaseModel):
    """An immutable model that refuses unknown fields and infinite numbers."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


@dataclass(frozen=True)
class OrSubclass:
    """An annotation that makes a field's JSON Schema list a model's subclasses as well as the model."""

    model: type[BaseModel]

    def __get_pydantic_json_schema__(self, _: object, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        kinds = (self.model, *self.model.__subclasses__())
        return handler(core_schema.union_schema([kind.__pydantic_core_schema__ for kind in kinds]))


LAST_TAG = 9999
Tag = Annotated[int, Field(ge=0, le=LAST_TAG)]
"""A piece is known by the number of its tag, even in a game with no camera."""
Inches = Annotated[float, Field(ge=-12_000, le=12_000)]
Distance = Annotated[float, Field(ge=0, le=12_000)]
Radians = Annotated[float, Field(ge=-100, le=100)]
Name = Annotated[str, Field(max_length=80)]
Point = tuple[Inches, Inches]
"""A place east and north on the floor."""

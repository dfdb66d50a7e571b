"""The base of the API's models, and the few models that several features share."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

Point = tuple[float, float]


class ApiModel(BaseModel):
    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, populate_by_name=True, use_attribute_docstrings=True
    )


class Body(ApiModel):
    model_config = ConfigDict(extra="forbid")


class ErrorJson(ApiModel):
    error: str
    """The cause and the cure, fit to show."""


def _fit_to_show(name: str) -> str:
    if not name.strip() or not name.isprintable():
        raise ValueError("Give a name, in ordinary characters")
    return name.strip()


Label = Annotated[str, Field(max_length=40), AfterValidator(_fit_to_show)]


class Naming(Body):
    name: Label


class TagPath(ApiModel):
    tag: int


class KeyPath(ApiModel):
    key: str

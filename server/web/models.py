"""The base of the API's models, and the few models that several features share."""

import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from rules import RefusalError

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


def fit_to_show(name: str) -> str:
    """Returns a name tidied, or raises `RefusalError` if it is blank or would disturb a page.

    It takes any kind of space, and the joiners and marks that Persian, Hindi and emoji are typed with.
    """
    letters = re.sub("[\u200b-\u200f\u2060\ufeff]", "", name)
    if not letters.strip() or any(
        unicodedata.category(each) in ("Cc", "Cf", "Cs", "Zl", "Zp") for each in letters
    ):
        raise RefusalError("Give a name, in ordinary characters.")
    return " ".join(unicodedata.normalize("NFC", name).split())


def fit_or_empty(name: str) -> str:
    """Does the same for a name that may be left out."""
    return fit_to_show(name) if name.strip() else ""


Label = Annotated[str, Field(max_length=40), AfterValidator(fit_to_show)]
Title = Annotated[str, Field(max_length=80), AfterValidator(fit_to_show)]
"""The name of something that is kept, such as a game."""


class Naming(Body):
    name: Label


class TagPath(ApiModel):
    tag: int


class KeyPath(ApiModel):
    key: str

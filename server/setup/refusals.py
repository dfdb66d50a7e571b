"""Builds the refusals that the set-up page answers with a question, and so has to tell apart."""

from typing import Literal

from flask import Response

from server.web.models import ErrorJson
from server.web.replies import reply

Code = Literal["fleet_changed", "name_taken", "anchor_side_needed"]


class SetupRefusal(ErrorJson):
    code: Code | None = None


def refusal(code: Code, text: str) -> Response:
    return reply(SetupRefusal(error=text, code=code), 409)


def name_taken(name: str) -> Response:
    return refusal("name_taken", f"{name.strip()} is already saved. Choose another name, or replace it.")

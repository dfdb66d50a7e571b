"""Puts the game's answers and events into the form that the request asked for."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from flask import Response, abort, request

from server.floor.referee_view import units_of
from server.play.json_forms import Form, in_floor_form
from server.services import Services, services
from tabletop import Units

FORM_PARAMETER: dict[str, Any] = {
    "name": "form",
    "in": "query",
    "description": "`stored` answers in inches and radians, under names that end `_in` and `_rad`.",
    "schema": {"type": "string", "enum": list(Form), "default": Form.FLOOR},
}


def asked_form() -> Form:
    asked = request.args.get("form", Form.FLOOR)
    if asked not in tuple(Form):
        abort(422, f"The form must be {' or '.join(Form)}.")
    return Form(asked)


def check_form() -> None:
    """Refuses an unknown form before the route runs, so that nothing is changed."""
    asked_form()


def convert(response: Response) -> Response:
    if response.status_code == 200 and response.is_json:
        response.set_data(converter()(response.get_data(as_text=True)))
    return response


def follow(name: str, read: Callable[[], str | None]) -> Iterator[str]:
    return services().views.follow(name, read, converter())


def converter() -> Callable[[str], str]:
    """Returns a function that converts JSON to the form asked for. It may outlive the request."""
    using = services()
    if asked_form() is Form.STORED:
        return lambda stored: stored
    return lambda stored: json.dumps(in_floor_form(json.loads(stored), _game_units(using)))


def _game_units(using: Services) -> Units:
    """Returns the units that the floor had when the game in play began, or else those that it has now."""
    game = using.library.current
    return game.record.header.setup.units if game else units_of(using.lookout.outlook.watch)

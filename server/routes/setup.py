"""How far setting up has come."""

from flask import Response
from flask_openapi.blueprint import APIBlueprint

from server.models import Model, reply
from server.services import services
from server.setup.choices import Choices, read_choices
from tabletop import InputError

routes = APIBlueprint("setup", __name__, url_prefix="/api/setup")


class Progress(Model):
    choices: Choices
    planned: bool
    pieces: int
    """In the fleet that is in use."""
    calibrated: bool
    fixed: str | None
    """Why the hall and the fleet may not be changed, if they may not."""


@routes.get("", responses={200: Progress})
def progress() -> Response:
    """Which steps are done, and what was chosen in the plan"""
    premises, watch = services().premises, services().lookout.outlook.watch
    try:
        choices = read_choices(premises.data_folder)
    except InputError:
        choices = Choices()  # the plan's own step says what is wrong with it
    return reply(
        Progress(
            choices=choices,
            planned=choices.camera_height_in is not None,
            pieces=len(watch.fleet or ()),
            calibrated=watch.calibration is not None,
            fixed=premises.fixed,
        )
    )

"""The routes that move pieces in the simulated hall. Only the demo has them."""

import math

from flask import Response, abort

from server.auth.roles import REFEREE
from server.floor.referee_view import units_of
from server.services import services
from server.web.models import ApiModel, ErrorJson, TagPath
from server.web.routing import Routes
from tabletop import Pose
from vision.lookout.page_pictures import floor_bounds_in

routes = Routes(__name__, "/api/demo", roles=REFEREE)


class DemoPlace(ApiModel):
    x: float
    y: float
    heading: float


class HandsSwitch(ApiModel):
    playing: bool


@routes.put("/ships/<int:tag>", responses={204: None, 404: ErrorJson})
def move(path: TagPath, body: DemoPlace) -> Response:
    """Put a ship somewhere in the simulated hall, for the camera to find."""
    watch, demo = services().lookout.outlook.watch, services().demo
    if not (demo and watch.calibration and watch.fleet and path.tag in watch.fleet):
        abort(404, f"No ship has tag {path.tag}.")
    if not watch.fleet[path.tag].is_ship:
        abort(404, f"Tag {path.tag} is not a ship's. Only ships can be dragged.")
    units = units_of(watch)
    pose = Pose(units.to_inches(body.x), units.to_inches(body.y), math.radians(body.heading % 360))
    west, south, east, north = floor_bounds_in(watch.calibration)
    if not (west <= pose.x_in <= east and south <= pose.y_in <= north):
        abort(422, "That is outside the hall. Put the ship on the chart.")
    demo.move(path.tag, pose)
    return Response(status=204)


@routes.put("/hands", responses={204: None})
def hands(body: HandsSwitch) -> Response:
    """Set the simulated players going, or have them finish their moves and stand back."""
    if demo := services().demo:
        demo.play(body.playing)
    services().lookout.announce()
    return Response(status=204)

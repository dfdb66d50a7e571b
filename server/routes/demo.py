"""Moving pieces in the simulated hall. Only the demo has this route."""

import math

from flask import Response, abort
from flask_openapi.blueprint import APIBlueprint

from server.models import Move, Problem, TagPath
from server.referee_view import units_of
from server.services import services
from tabletop import Pose
from vision.lookout import floor_bounds_in

routes = APIBlueprint(
    "demo", __name__, url_prefix="/api/demo", abp_security=[{"referee": []}], abp_responses={401: Problem}
)


@routes.put("/ships/<int:tag>", responses={204: None, 404: Problem})
def move(path: TagPath, body: Move) -> Response:
    """Put a ship somewhere in the simulated hall, for the camera to find"""
    watch, move_piece = services().lookout.outlook.watch, services().move_piece
    if not (move_piece and watch.calibration and watch.fleet and path.tag in watch.fleet):
        abort(404, f"No ship has tag {path.tag}.")
    if not watch.fleet[path.tag].is_ship:
        abort(404, f"Tag {path.tag} is not a ship's. Torpedoes run by themselves.")
    units = units_of(watch)
    pose = Pose(units.to_inches(body.x), units.to_inches(body.y), math.radians(body.heading % 360))
    west, south, east, north = floor_bounds_in(watch.calibration)
    if not (west <= pose.x_in <= east and south <= pose.y_in <= north):
        abort(422, "That is outside the hall. Put the ship on the chart.")
    move_piece(path.tag, pose)
    return Response(status=204)

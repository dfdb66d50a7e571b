"""The chart, positions, ranges and pictures."""

from flask import Response, abort
from flask_openapi.blueprint import APIBlueprint

from server.floor import referee_view
from server.floor.models import Chart, ErrorJson, FloorState, Ranges, TagPath, ViewPath, reply
from server.services import services

routes = APIBlueprint("floor", __name__, url_prefix="/api")


class PlacePath(TagPath):
    place: int
    """Which of the problem's `places`, from 0."""


@routes.get("/chart", responses={200: Chart})
def chart() -> Response:
    """The floor's outline, the anchors and the fleet"""
    return reply(referee_view.chart(services().lookout.outlook.watch, demo=services().demo is not None))


@routes.get("/state", responses={200: FloorState})
def state() -> Response:
    """Where every piece is, and how the camera is doing"""
    return reply(services().state(services().lookout.outlook))


@routes.get("/ranges/<int:tag>", responses={200: Ranges, 404: ErrorJson})
def ranges(path: TagPath) -> Response:
    """Ranges and bearings from one piece to every other that is not a torpedo"""
    found = referee_view.ranges_from(path.tag, services().lookout.outlook, services().clock())
    if found is None:
        abort(404, f"No piece with tag {path.tag} is on the floor.")
    return reply(found)


@routes.delete("/pieces/<int:tag>", responses={204: None, 404: ErrorJson, 409: ErrorJson})
def clear(path: TagPath) -> Response:
    """Say that a hidden piece has left the floor"""
    lookout = services().lookout
    report = lookout.outlook.report
    if report is None or path.tag not in report.pieces:
        abort(404, f"No piece with tag {path.tag} has been seen on the floor.")
    if report.pieces[path.tag].seen:
        abort(409, "The camera can see that piece. Take it off the floor first.")
    lookout.clear(path.tag)
    return Response(status=204)


@routes.get("/pictures/<view>.jpg", responses={200: {"content": {"image/jpeg": {}}}, 503: ErrorJson})
def picture(path: ViewPath) -> Response:
    """The camera's latest picture"""
    lookout = services().lookout
    jpeg = lookout.picture(path.view)
    if jpeg is None:
        abort(503, lookout.outlook.fault or "There is no such picture yet.")
    return Response(jpeg, mimetype="image/jpeg")


@routes.get(
    "/problems/<int:tag>/<int:place>.jpg",
    responses={200: {"content": {"image/jpeg": {}}}, 404: ErrorJson, 503: ErrorJson},
)
def close_up(path: PlacePath) -> Response:
    """A live close-up of a place where a tag is not being measured, north up"""
    close_ups = services().close_ups
    view = close_ups.view_of(path.tag, path.place)
    if view is None:
        abort(404, f"There is no such place to show for tag {path.tag}.")
    jpeg = close_ups.jpeg(view)
    if jpeg is None:
        abort(503, services().lookout.outlook.fault or "The camera has sent no close-up. Try again.")
    return Response(jpeg, mimetype="image/jpeg")

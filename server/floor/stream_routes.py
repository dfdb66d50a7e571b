"""The camera's event stream."""

from collections.abc import Iterator

from flask import Response
from flask_openapi.blueprint import APIBlueprint

from server.floor.models import ErrorJson
from server.services import Services, caller, services
from server.web.streams import EVENT_STREAM, HEARTBEAT_S, event

routes = APIBlueprint("events", __name__, url_prefix="/api")


@routes.get("/events", responses={200: EVENT_STREAM, 503: ErrorJson})
def stream() -> Response:
    """A `state` event for each change, and at least once a second as a heartbeat"""
    return services().streams.open(caller(), _events(services()), "/api/state")


def _events(using: Services) -> Iterator[str]:
    outlook = using.lookout.outlook
    while True:
        yield event("state", using.state(outlook).model_dump_json())
        outlook = using.lookout.wait(outlook.number, HEARTBEAT_S)

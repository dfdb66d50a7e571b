"""The event stream. Each one holds a thread, so there are few of them and none lasts long."""

from collections.abc import Iterator

from flask import Response, abort
from flask_openapi.blueprint import APIBlueprint

from server.models import Problem
from server.services import Services, services, session_token

HEARTBEAT_S = 1.0
LIFETIME_S = 120.0
"""A phone that sleeps never hangs up, so streams end by themselves and the wakeful reconnect."""

routes = APIBlueprint(
    "events", __name__, url_prefix="/api", abp_security=[{"referee": []}], abp_responses={401: Problem}
)


@routes.get("/events", responses={200: {"content": {"text/event-stream": {}}}, 503: Problem})
def stream() -> Response:
    """A `state` event for each change, and at least once a second as a heartbeat"""
    slots = services().stream_slots
    if not slots.acquire(blocking=False):
        abort(503, "Every event stream is in use. Poll /api/state instead.")
    response = Response(_events(services(), session_token()), mimetype="text/event-stream")
    response.call_on_close(slots.release)
    return response


def _events(using: Services, token: str) -> Iterator[str]:
    ends_s, outlook = using.clock() + LIFETIME_S, using.lookout.outlook
    while using.access.is_session(token) and using.clock() < ends_s:
        state = using.state(outlook)
        yield f"retry: 250\nevent: state\ndata: {state.model_dump_json()}\n\n"
        outlook = using.lookout.wait(outlook.number, HEARTBEAT_S)

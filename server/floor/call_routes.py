"""The routes for torpedo calls, their pictures and the referee's answers."""

from flask import Response, abort
from pydantic import Field

from game import Request
from server.auth.roles import REFEREE_OR_TOKEN
from server.floor.call_models import Answer, LogJson
from server.floor.referee_view import units_of
from server.play.models import Refusal
from server.play.requests import referee, wait_for_reports
from server.services import services
from server.web.models import ApiModel, ErrorJson
from server.web.replies import reply
from server.web.routing import JPEG, Routes

routes = Routes(__name__, "/api", roles=REFEREE_OR_TOKEN)
routes.before_request(wait_for_reports)


class CallPath(ApiModel):
    id: int


class Answering(ApiModel):
    answer: Answer | None
    """Null takes an answer back."""
    was: Answer | None = None
    """The answer that this device saw. If another has answered otherwise since, nothing changes."""
    dice: dict[str, int] | None = Field(default=None, max_length=100)
    """Typed values for the hit in a game. If null they are rolled, even for a side that throws real dice."""


@routes.get("/log", responses={200: LogJson})
def log() -> Response:
    """List unanswered alerts, other recent calls, and each ship's latest moves."""
    watch = services().lookout.outlook.watch
    return reply(services().log.view(watch, units_of(watch)))


@routes.put("/calls/<int:id>", responses={204: None, 404: ErrorJson, 409: Refusal})
def answer(path: CallPath, body: Answering) -> Response:
    """Accept a call as a hit, dismiss it, or take the answer back."""
    using, asking = services(), Request(by=referee(), dice=body.dice or {}, roll_rest=body.dice is None)
    try:
        using.log.answer(
            path.id, body.answer, body.was, lambda call: using.feed.answer(call, body.answer, asking)
        )
    except KeyError:
        abort(404, f"There is no call {path.id}. Only recent ones are kept.")
    return Response(status=204)


@routes.get("/calls/<int:id>/picture.jpg", responses={200: JPEG, 404: ErrorJson})
def picture(path: CallPath) -> Response:
    """Get a picture of the floor when the call was made, north up, spanning its sketch's bounds."""
    jpeg = services().log.picture(path.id)
    if jpeg is None:
        abort(404, f"There is no picture of call {path.id}.")
    return Response(jpeg, mimetype="image/jpeg")

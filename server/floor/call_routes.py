"""The routes for torpedo calls, their pictures and the referee's answers."""

import time

from flask import Response, abort
from pydantic import Field

from game import Game, Request, calls
from rules import OutOfTurnError
from server.auth.roles import REFEREE_OR_TOKEN
from server.floor import chart_shapes
from server.floor.call_models import Answer, LogJson
from server.floor.referee_view import units_of
from server.play.models import Refusal
from server.play.requests import referee, wait_for_reports
from server.services import Services, services
from server.web.models import ApiModel, ErrorJson
from server.web.replies import reply
from server.web.routing import JPEG, Routes

MOST_SETTLED = 40
_PICTURE_WAIT_S = 3.0
_IS_HIT = {"accepted": True, "dismissed": False, None: None}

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
    game: str | None = None
    """The log's `game`. If another has been opened since, nothing changes."""


def _name_of(game: Game | None) -> str | None:
    return f"{game.path.stem}@{game.record.header.created_s:.3f}" if game else None


def log_edition(using: Services) -> str:
    """Returns a name that changes whenever the calls or the wakes may have."""
    feed, game = using.feed, using.feed.game
    return f"{_name_of(game)}/{game.record.count if game else 0}/{feed.wakes.edition}/{bool(feed.trouble)}"


def _game_with_calls() -> Game:
    if (game := services().feed.game) is None:
        abort(404, "There are no calls, since there is no fleet.")
    return game


@routes.get("/log", responses={200: LogJson})
def log() -> Response:
    """List unanswered alerts, other recent calls, and each ship's latest moves."""
    using = services()
    edition, watch, game = log_edition(using), using.lookout.outlook.watch, using.feed.game
    units, record = units_of(watch), game.record if game else None
    listed = (
        [chart_shapes.call(record, each, using.dates) for each in calls.recent(record, MOST_SETTLED)]
        if record
        else []
    )
    return reply(
        LogJson(
            edition=edition,
            game=_name_of(game),
            units=units,
            now=time.time(),
            calls=[chart_shapes.call_in(units, call) for call in listed],
            wakes=[chart_shapes.wake_in(units, wake) for wake in using.feed.wakes.under(watch)],
            # A game in play gives the same trouble itself.
            trouble=None if using.library.current else using.feed.trouble,
        )
    )


@routes.put("/calls/<int:id>", responses={204: None, 404: ErrorJson, 409: Refusal})
def answer(path: CallPath, body: Answering) -> Response:
    """Accept a call as a hit, dismiss it, or take the answer back."""
    feed, game = services().feed, _game_with_calls()
    if body.game not in (None, _name_of(game)):
        raise OutOfTurnError("That call belongs to another game. Look at the page again.")
    feed.catch_up()
    request = Request(by=referee(), dice=body.dice or {}, roll_rest=body.dice is None)
    if receipt := game.answer(path.id, _IS_HIT[body.answer], request, was=_IS_HIT[body.was]):
        feed.follow(game, receipt)
    return Response(status=204)


@routes.get("/calls/<int:id>/picture.jpg", responses={200: JPEG, 404: ErrorJson})
def picture(path: CallPath) -> Response:
    """Get a picture of the floor when the call was made, north up, spanning its sketch's bounds."""
    game = _game_with_calls()
    entry = calls.numbered(game.record, path.id).entry
    services().feed.photographer.wait(game, entry, _PICTURE_WAIT_S)
    if (jpeg := game.picture(entry)) is None:
        abort(404, f"There is no picture of call {path.id}.")
    return Response(jpeg, mimetype="image/jpeg")

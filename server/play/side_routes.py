"""All that players and the public can reach. No answer here may depend on a secret, failures included."""

import contextlib
from collections.abc import Iterator

from flask import Response, abort, request
from pydantic_core import to_json

from game import Author, Request, board, side_page
from rules import NotYoursError, RefusalError
from rules.actions import SideAction
from rules.results import heard_by
from server.auth.passes import Pass
from server.floor.models import ErrorJson, reply, reply_json
from server.play import models
from server.play.requests import blueprint, current_game, read_action
from server.play.responses import follow
from server.services import COOKIE_S, JOIN_AGAIN, Services, caller, services
from server.web.streams import EVENT_STREAM
from tabletop import InputError

routes = blueprint("side", "/api")
board_routes = blueprint("board", "/api")


@routes.post("/side", responses={200: models.SideState, 401: ErrorJson})
def join(body: models.Joining) -> Response:
    """Join a side, with the key from the referee's link"""
    using = services()
    berth = using.side_keys.find(body.key)
    if berth is None or berth[0] != using.game_id:
        abort(401, "That link has expired. Ask the referee to show it again.")
    with _discreetly():
        if earlier := using.passes.find(request.cookies.get(using.gate.side_cookie, "")):
            using.passes.revoke(earlier)
        phone, secret = using.passes.issue(body.name, side=berth[1], game=berth[0])
    response = reply_json(_side_state(using, phone) or abort(401, JOIN_AGAIN))
    response.set_cookie(using.gate.side_cookie, secret, COOKIE_S, httponly=True, samesite="Lax")
    return response


@routes.get("/side", responses={200: models.SideState})
def show() -> Response:
    """This side's cards, orders and news"""
    return reply_json(_side_state(services(), _phone()) or abort(401, JOIN_AGAIN))


@routes.get("/side/events", responses={200: EVENT_STREAM, 503: ErrorJson})
def stream() -> Response:
    """A `side` event with this side's view whenever it changes, and a `beat` each second"""
    using, phone = services(), _phone()
    return using.streams.open(caller(), follow("side", lambda: _side_state(using, phone)), "/api/side")


@routes.post("/side/actions", responses={200: models.Heard})
def act(body: models.SideOrder) -> Response:
    """Give one of the orders that the rules allow a side"""
    phone = _phone()
    game = current_game(phone.game)
    data = {"side": phone.side} | body.action if isinstance(body.action, dict) else {}
    barred = (kind for kind in game.record.rules.actions if not issubclass(kind, SideAction))
    if any(kind.model_fields["type"].default == data.get("type") for kind in barred):
        raise NotYoursError("Only the referee may do that.")
    by = Author(role="side", side=phone.side, name=phone.name)
    asking = Request(id=body.id, by=by, dice=body.dice, roll_rest=body.roll_rest)
    with _discreetly():
        receipt = game.act(read_action(game.record, data), asking)
    services().feed.follow(game, receipt)
    return reply(models.Heard(heard=list(heard_by(receipt.results, phone.side))))


@routes.delete("/side", responses={204: None})
def leave() -> Response:
    """Leave the side"""
    with _discreetly():
        services().passes.revoke(_phone())
    response = Response(status=204)
    response.delete_cookie(services().gate.side_cookie)
    return response


@board_routes.get("/board", endpoint="show", responses={200: models.BoardState})
def show_board() -> Response:
    """The turn, and what has been announced to everybody"""
    return reply_json(_board_state(services()))


@board_routes.get("/board/events", endpoint="stream", responses={200: EVENT_STREAM, 503: ErrorJson})
def stream_board() -> Response:
    """A `board` event with the board whenever it changes, and a `beat` each second"""
    using = services()
    return using.streams.open(caller(), follow("board", lambda: _board_state(using)), "/api/board")


def _phone() -> Pass:
    return caller().holds or abort(401, JOIN_AGAIN)


@contextlib.contextmanager
def _discreetly() -> Iterator[None]:
    """The rules word their refusals for players. The disk's troubles are the referee's business."""
    try:
        yield
    except RefusalError:
        raise
    except InputError:
        abort(409, "Foretop could not take that just now. Tell the referee.")


def _side_state(using: Services, phone: Pass) -> str | None:
    game, side = using.library.current, phone.side
    if game is None or side is None or game.path.stem != phone.game:
        return None
    record = game.record
    page = using.bulletins.kept(("side", side), record, lambda: side_page(record, side).model_dump_json())
    # A `SideState`, put together by hand so that a side's phones share one page.
    return f'{{"player":{to_json(phone.name).decode()},"game":{page}}}'


def _board_state(using: Services) -> str:
    game = using.library.current
    record = game.record if game else None
    return using.bulletins.kept(
        "board", record, lambda: models.BoardState(game=board(record) if record else None).model_dump_json()
    )

"""The routes for players' phones. No answer here may depend on a secret, failures included."""

import contextlib
from collections.abc import Iterator

from flask import Response, abort
from pydantic import Field

from game import Author, Request
from game.views import News, SidePage, news_for
from rules import NotYoursError, RefusalError
from rules.actions import SideAction
from rules.model import Name
from rules.results import heard_by
from server.auth.callers import JOIN_AGAIN, caller, give_cookie
from server.auth.passes import Pass
from server.auth.roles import ANYBODY, SIDE, Role
from server.play.json_forms import Form
from server.play.models import AnySideAction, Number, RequestId, TypedDice
from server.play.requests import current_game, game_routes, read_action
from server.play.responses import follow
from server.play.role_views import side_json, stale_tags
from server.services import services
from server.web.models import ApiModel, Body, ErrorJson, Label
from server.web.replies import reply, reply_json
from server.web.streams import EVENT_STREAM
from tabletop import InputError

routes = game_routes(__name__, "/api", roles=SIDE)


class Joining(Body):
    key: Name
    name: Label


class SideState(ApiModel):
    player: str
    game: SidePage


class SideOrder(Body):
    id: RequestId | None = None
    action: AnySideAction
    """Its `side` may be left out. A length may be typed as text, as in the referee's actions."""
    dice: TypedDice = Field(default_factory=dict)
    """For a side that throws real dice: its own, by key."""
    roll_rest: bool = False


class NewsQuery(Body):
    before: Number | None = None
    """Only the lines before the one of this number, to page back."""
    limit: Number = 100
    form: Form = Form.FLOOR


class EarlierNews(ApiModel):
    news: tuple[News, ...]
    """The announcements, oldest first."""


class Heard(ApiModel):
    heard: list[str]
    """What the side was told of its order."""


@routes.post("/side", roles=ANYBODY, responses={200: SideState, 401: ErrorJson})
def join(body: Joining) -> Response:
    """Join a side, with the key from the referee's link."""
    using = services()
    game_id, side = using.auth.side_links.redeem(body.key) or (None, None)
    if game_id is None or game_id != using.library.current_id:
        abort(401, "That link has expired. Ask the referee to show it again.")
    known = using.auth.identify(Role.PLAYER)
    with _discreetly():
        phone, secret = using.auth.passes.issue(
            body.name, side=side, game=game_id, replacing=known.holds if known else None
        )
    response = reply_json(side_json(using, phone) or abort(401, JOIN_AGAIN))
    give_cookie(response, using.auth.side_cookie, secret)
    return response


@routes.get("/side", responses={200: SideState})
def show() -> Response:
    """Get this side's cards, orders and news."""
    return reply_json(side_json(services(), _phone()) or abort(401, JOIN_AGAIN))


@routes.get("/side/news", responses={200: EarlierNews})
def news(query: NewsQuery) -> Response:
    """Get this side's news, which may be older than the hundred lines in its view."""
    phone = _phone()
    record = current_game(phone.game).record
    return reply(EarlierNews(news=news_for(record, phone.side, query.limit, query.before)))


@routes.get("/side/events", responses={200: EVENT_STREAM, 503: ErrorJson})
def stream() -> Response:
    """Stream a `side` event with this side's view whenever it changes, and a `beat` each second."""
    using, phone = services(), _phone()
    return using.streams.open(caller(), follow("side", lambda: side_json(using, phone)), "/api/side")


@routes.post("/side/actions", responses={200: Heard})
def act(body: SideOrder) -> Response:
    """Give one of the orders that the rules allow a side."""
    phone = _phone()
    game = current_game(phone.game)
    data = {"side": phone.side} | body.action if isinstance(body.action, dict) else {}
    barred = (kind for kind in game.record.rules.actions if not issubclass(kind, SideAction))
    if any(kind.model_fields["type"].default == data.get("type") for kind in barred):
        raise NotYoursError("Only the referee may do that.")
    by = Author(role="side", side=phone.side, name=phone.name)
    hidden, feed = stale_tags(services(), game), services().feed
    asking = Request(id=body.id, by=by, dice=body.dice, roll_rest=body.roll_rest, hidden=hidden)
    with _discreetly():
        # As at the desk, a piece that the order takes to be at rest must have had its move entered.
        feed.reports.wait()
        feed.catch_up()
        receipt = game.act(read_action(game.record, data), asking)
    feed.follow(game, receipt)
    return reply(Heard(heard=list(heard_by(receipt.results, phone.side))))


@routes.delete("/side", responses={204: None})
def leave() -> Response:
    """Leave the side."""
    with _discreetly():
        services().auth.passes.revoke(_phone())
    response = Response(status=204)
    response.delete_cookie(services().auth.side_cookie)
    return response


def _phone() -> Pass:
    return caller().holds or abort(401, JOIN_AGAIN)


@contextlib.contextmanager
def _discreetly() -> Iterator[None]:
    """Hides the disk's troubles from players. The rules' refusals are worded for them, and pass."""
    try:
        yield
    except RefusalError:
        raise
    except InputError:
        abort(409, "Foretop could not take that just now. Tell the referee.")

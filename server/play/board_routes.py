"""The routes of the public board, which anybody may read. No answer here may depend on a secret."""

from flask import Response

from server.auth.callers import caller
from server.auth.roles import ANYBODY
from server.play.requests import game_routes
from server.play.responses import follow
from server.play.role_views import BoardState, board_json
from server.services import services
from server.web.models import ErrorJson
from server.web.replies import reply_json
from server.web.streams import EVENT_STREAM

routes = game_routes(__name__, "/api", roles=ANYBODY)


@routes.get("/board", responses={200: BoardState})
def show() -> Response:
    """Get the turn, and what has been announced to everybody."""
    return reply_json(board_json(services()))


@routes.get("/board/events", responses={200: EVENT_STREAM, 503: ErrorJson})
def stream() -> Response:
    """Stream a `board` event with the board whenever it changes, and a `beat` each second."""
    using = services()
    return using.streams.open(caller(), follow("board", lambda: board_json(using)), "/api/board")

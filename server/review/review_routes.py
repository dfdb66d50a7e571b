"""The routes for reviews: any game's for the referee, and their own for players once it is open."""

import json

from flask import Response, abort
from pydantic import Field

from game.review import Review
from rules import OutOfTurnError
from server.auth.callers import caller
from server.auth.roles import REFEREE, SIDE
from server.play.models import Refusal
from server.play.requests import current_game
from server.review.downloads import MIMETYPES, DownloadName
from server.services import services
from server.web.models import ApiModel, ErrorJson
from server.web.replies import reply_file
from server.web.routing import JPEG, Routes
from tabletop.files.pdf import Paper

routes = Routes(__name__, "/api", roles=REFEREE, errors={404: ErrorJson, 409: Refusal})


class DownloadPath(ApiModel):
    paper: DownloadName
    """`review.json` is described below, in inches. The rest are files to keep."""


class GameDownloadPath(DownloadPath):
    game: str


class PicturePath(ApiModel):
    entry: int = Field(le=10**9)


class GamePicturePath(PicturePath):
    game: str


class PaperQuery(ApiModel):
    size: Paper = Paper.A4


@routes.get("/reviews/<game>/<paper>", responses={200: Review})
def download(path: GameDownloadPath, query: PaperQuery) -> Response:
    """Get a game's review, track chart, tracks or events."""
    return _download(path.game, path.paper, query.size)


@routes.get("/reviews/<game>/pictures/<int:entry>", responses={200: JPEG})
def picture(path: GamePicturePath) -> Response:
    """Get a ruling's picture. The header Foretop-Bounds gives its west, south, east and north edges."""
    return _picture(path.game, path.entry)


@routes.get("/side/review/<paper>", roles=SIDE, responses={200: Review})
def side_download(path: DownloadPath, query: PaperQuery) -> Response:
    """Get the review of this side's game, once the referee has released it."""
    return _download(_released(), path.paper, query.size)


@routes.get("/side/review/pictures/<int:entry>", roles=SIDE, responses={200: JPEG})
def side_picture(path: PicturePath) -> Response:
    """Get a ruling's picture from this side's game, once the referee has released it."""
    return _picture(_released(), path.entry)


def _released() -> str:
    phone = caller().holds
    game = current_game(phone.game if phone else None)
    if not game.record.is_open_to_players:
        raise OutOfTurnError("The review opens when the referee releases it.")
    return game.path.stem


def _download(game_id: str, name: str, size: Paper) -> Response:
    data, title = services().reviews.download(game_id, name, size)
    return reply_file(data, MIMETYPES[name.partition(".")[2]], f"{title} {name}")


def _picture(game_id: str, entry: int) -> Response:
    found = services().reviews.picture(game_id, entry)
    jpeg, bounds_in = found or abort(404, "That ruling has no picture, or its picture is damaged.")
    return Response(jpeg, mimetype="image/jpeg", headers={"Foretop-Bounds": json.dumps(bounds_in)})

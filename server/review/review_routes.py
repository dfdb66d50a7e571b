"""The routes for reviews: any game's for the referee and programs, and for players theirs once released."""

import contextlib
import json

from flask import Response, abort
from pydantic import Field

from game.review import Review
from rules import OutOfTurnError
from server.auth.callers import JOIN_AGAIN, caller
from server.auth.roles import REFEREE_OR_TOKEN, SIDE_OR_PLAYER, Role
from server.play.models import Refusal
from server.review.downloads import MIMETYPES, DownloadName
from server.services import services
from server.web.models import ApiModel, ErrorJson
from server.web.replies import reply, reply_file
from server.web.routing import JPEG, Routes
from tabletop import InputError
from tabletop.files.pdf import Paper

routes = Routes(__name__, "/api", roles=REFEREE_OR_TOKEN, errors={404: ErrorJson, 409: Refusal})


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


class OwnGameQuery(ApiModel):
    game: str | None = None
    """One of the games that this phone has joined. By default, the last."""


class OwnPaperQuery(PaperQuery, OwnGameQuery):
    pass


class ReleasedReview(ApiModel):
    game: str
    name: str
    """The game's name, or else its rules' title."""
    created_s: float
    current: bool
    """Whether it is the game in play."""


class ReleasedReviews(ApiModel):
    reviews: list[ReleasedReview]
    """The game that was joined last comes first."""


@routes.get("/reviews/<game>/<paper>", responses={200: Review})
def download(path: GameDownloadPath, query: PaperQuery) -> Response:
    """Get a game's review, track chart, tracks or events."""
    return _download(path.game, path.paper, query.size)


@routes.get("/reviews/<game>/pictures/<int:entry>", responses={200: JPEG})
def picture(path: GamePicturePath) -> Response:
    """Get a ruling's picture. The header Foretop-Bounds gives its west, south, east and north edges."""
    return _picture(path.game, path.entry)


@routes.get("/side/reviews", roles=SIDE_OR_PLAYER, responses={200: ReleasedReviews})
def side_reviews() -> Response:
    """List the released reviews of the games that this phone has joined."""
    return reply(ReleasedReviews(reviews=list(filter(None, map(_if_released, _games_joined())))))


@routes.get("/side/review/<paper>", roles=SIDE_OR_PLAYER, responses={200: Review})
def side_download(path: DownloadPath, query: OwnPaperQuery) -> Response:
    """Get the review of a game that this phone has joined, once the referee has released it."""
    return _download(_released(query.game), path.paper, query.size)


@routes.get("/side/review/pictures/<int:entry>", roles=SIDE_OR_PLAYER, responses={200: JPEG})
def side_picture(path: PicturePath, query: OwnGameQuery) -> Response:
    """Get a ruling's picture from a game that this phone has joined, once the referee has released it."""
    return _picture(_released(query.game), path.entry)


def _games_joined() -> list[str]:
    phone = caller().holds
    passes = services().auth.passes.history(phone) if phone else []
    return [each.game for each in passes if each.game] or abort(401, JOIN_AGAIN)


def _if_released(game_id: str) -> ReleasedReview | None:
    library = services().library
    # Why a game has gone, or will not open, is the referee's business.
    with contextlib.suppress(InputError), library.borrowed(game_id) as game:
        record = game.record
        if record.is_open_to_players:
            return ReleasedReview(
                game=game_id,
                name=record.settings.name or record.opening.title,
                created_s=record.header.created_s,
                current=game_id == library.current_id,
            )
    return None


def _released(asked: str | None) -> str:
    """Returns the id of the game asked for, if this phone may see its review. Every refusal is alike."""
    joined = _games_joined()
    game_id = asked or joined[0]
    if game_id in joined and _if_released(game_id):
        return game_id
    if caller().role is not Role.SIDE:
        abort(
            401,
            "This phone has no review of that game. It opens to its players when the referee releases it.",
        )
    raise OutOfTurnError("The review opens to the game's players when the referee releases it.")


def _download(game_id: str, name: str, size: Paper) -> Response:
    data, title = services().reviews.download(game_id, name, size)
    return reply_file(data, MIMETYPES[name.partition(".")[2]], f"{title} {name}")


def _picture(game_id: str, entry: int) -> Response:
    found = services().reviews.picture(game_id, entry)
    jpeg, bounds_in = found or abort(404, "That ruling has no picture, or its picture is damaged.")
    return Response(jpeg, mimetype="image/jpeg", headers={"Foretop-Bounds": json.dumps(bounds_in)})

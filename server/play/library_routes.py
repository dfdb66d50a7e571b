"""The routes that rename, download, upload, salvage and delete games."""

import os

from flask import Response, send_file

from game.storage.folders import SUFFIX
from game.storage.salvage import SalvageReport
from server.auth.roles import REFEREE
from server.play.models import Games, Refusal
from server.services import services
from server.web.models import ApiModel, ErrorJson, Title
from server.web.replies import reply
from server.web.routing import Routes
from server.web.uploads import FILE_BODY, MOST_UPLOAD_BYTES, FileQuery, upload_stream

routes = Routes(__name__, "/api/library", roles=REFEREE, errors={404: ErrorJson, 409: Refusal})


class GamePath(ApiModel):
    game: str


class Renaming(ApiModel):
    name: Title


class Admitted(ApiModel):
    id: str


@routes.patch("/games/<game>", responses={204: None})
def rename(path: GamePath, body: Renaming) -> Response:
    """Rename a game."""
    services().library.rename(path.game, body.name)
    return Response(status=204)


@routes.get("/games/<game>", responses={200: {"content": {"application/vnd.sqlite3": {}}}})
def download(path: GamePath) -> Response:
    """Download a game's file, which holds every secret and the seed of its dice."""
    copy = services().library.copy(path.game)
    response = send_file(copy, "application/vnd.sqlite3", True, path.game + SUFFIX, conditional=False)
    response.content_length = os.fstat(copy.fileno()).st_size
    return response


@routes.post("/games/<game>/salvage", responses={200: SalvageReport})
def salvage(path: GamePath) -> Response:
    """Put all that can be read of a damaged game in its place. The damaged file joins the deleted games."""
    using = services()
    report = using.library.salvage(path.game)
    using.feed.take_stock()
    return reply(report)


@routes.post("/games/<game>/backup/restore", responses={204: None})
def go_back_to_backup(path: GamePath) -> Response:
    """Put a game's backup in its place. The file that was there joins the deleted games."""
    using = services()
    using.library.go_back_to_backup(path.game)
    using.feed.take_stock()
    return Response(status=204)


@routes.put("/games", responses={200: Admitted}, openapi_extensions=FILE_BODY)
def upload(query: FileQuery) -> Response:
    """Add a game's file. One that is damaged, foreign or from a newer Foretop is refused."""
    return reply(Admitted(id=services().library.admit(upload_stream(MOST_UPLOAD_BYTES), query.name)))


@routes.delete("/games/<game>", responses={204: None})
def delete(path: GamePath) -> Response:
    """Delete a game, so that it can be restored."""
    services().library.delete(path.game)
    return Response(status=204)


@routes.get("/deleted", responses={200: Games})
def deleted() -> Response:
    """List the games that can be restored."""
    return reply(Games(games=services().library.listings(deleted=True)))


@routes.post("/deleted/<game>/restore", responses={204: None})
def restore(path: GamePath) -> Response:
    """Bring a deleted game back."""
    services().library.restore(path.game)
    return Response(status=204)


@routes.delete("/deleted/<game>", responses={204: None})
def destroy(path: GamePath) -> Response:
    """Remove a deleted game for good."""
    using = services()
    # The file goes first, since a full disk would take no other change.
    using.library.destroy(path.game)
    # Its id may be given out again, and its phones must not find themselves in that game.
    using.auth.passes.revoke(*using.auth.passes.of_game(path.game))
    return Response(status=204)

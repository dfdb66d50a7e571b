"""The routes that rename, download, upload and delete games."""

import os
import tempfile
from pathlib import Path

from flask import Response, send_file

from game.storage.library import SUFFIX
from rules.model import Name
from server.auth.roles import REFEREE
from server.play.models import Games, Refusal
from server.services import services
from server.web.models import ApiModel, ErrorJson
from server.web.replies import reply
from server.web.routing import Routes
from server.web.uploads import FILE_BODY, MOST_UPLOAD_BYTES, FileQuery, upload_stream
from vision.lookout.recorder import has_room

routes = Routes(__name__, "/api/library", roles=REFEREE, errors={404: ErrorJson, 409: Refusal})


class GamePath(ApiModel):
    game: str


class Renaming(ApiModel):
    name: Name


class Admitted(ApiModel):
    id: str


@routes.patch("/games/<game>", responses={204: None})
def rename(path: GamePath, body: Renaming) -> Response:
    """Rename a game."""
    services().library.rename(path.game, body.name.strip())
    return Response(status=204)


@routes.get("/games/<game>", responses={200: {"content": {"application/vnd.sqlite3": {}}}})
def download(path: GamePath) -> Response:
    """Download a game's file, which holds every secret and the seed of its dice."""
    library = services().library
    size_bytes = library.path_of(path.game).stat().st_size
    # Beside the games if it can be, since a Pi's temporary folder may be in its memory.
    folder = (
        library.folder
        if os.access(library.folder, os.W_OK) and has_room(library.folder, size_bytes)
        else None
    )
    scratch = tempfile.TemporaryDirectory(prefix=".leaving-", dir=folder)
    copy = Path(scratch.name, "game").absolute()
    try:
        library.copy(path.game, copy)
        response = send_file(copy, "application/vnd.sqlite3", True, path.game + SUFFIX, conditional=False)
    except BaseException:
        scratch.cleanup()
        raise
    response.direct_passthrough = False  # or it would never be closed
    response.call_on_close(scratch.cleanup)
    return response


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

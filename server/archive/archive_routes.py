"""The routes that download everything, and restore it."""

import time

from flask import Response

from server.archive.packing import packed
from server.archive.restoring import Restored, restore
from server.auth.roles import REFEREE
from server.services import services
from server.web.models import ErrorJson
from server.web.replies import reply
from server.web.routing import Routes
from server.web.uploads import FILE_BODY, MOST_UPLOAD_BYTES, FileQuery, upload_stream

routes = Routes(__name__, "/api", roles=REFEREE, errors={409: ErrorJson})


@routes.get("/archive", responses={200: {"content": {"application/zip": {}}}})
def download() -> Response:
    """Download every game, hall and fleet as one ZIP file. It holds every game's secrets."""
    response = Response(packed(services().library, services().setup_files), mimetype="application/zip")
    response.headers.set("Content-Disposition", "attachment", filename=time.strftime("foretop-%Y-%m-%d.zip"))
    return response


@routes.put("/archive", responses={200: Restored}, openapi_extensions=FILE_BODY)
def upload(query: FileQuery) -> Response:
    """Add all that such a file holds. Nothing here is replaced."""
    using = services()
    return reply(restore(upload_stream(MOST_UPLOAD_BYTES), query.name, using.library, using.setup_files))

"""The routes that record a stretch of frames, and fetch it to replay."""

from flask import Response, abort
from pydantic import Field

from server.auth.roles import REFEREE
from server.floor.recordings import Recordings
from server.services import services
from server.web.models import ApiModel, ErrorJson
from server.web.replies import as_download, reply
from server.web.routing import Routes
from vision.lookout.recorder import LONGEST_S

_UNKNOWN = "There is no such recording. It may have been deleted."

routes = Routes(__name__, "/api", roles=REFEREE)


class RecorderJson(ApiModel):
    running: bool
    seconds: float = Field(default=60, gt=0, le=LONGEST_S)
    """It stops by itself after this long."""


class NamePath(ApiModel):
    name: str


@routes.put("/recorder", responses={204: None, 409: ErrorJson})
def switch(body: RecorderJson) -> Response:
    """Start or stop recording."""
    if body.running:
        services().recordings.start(body.seconds)
    else:
        services().lookout.stop_recording()
    return Response(status=204)


@routes.get("/recordings", responses={200: Recordings})
def listing() -> Response:
    """List the finished recordings."""
    return reply(services().recordings.view())


@routes.get(
    "/recordings/<name>",
    responses={200: {"content": {"application/zip": {}}}, 404: ErrorJson, 409: ErrorJson},
)
def download(path: NamePath) -> Response:
    """Download a recording's folder, as a ZIP file."""
    try:
        response = Response(services().recordings.archive(path.name), mimetype="application/zip")
    except KeyError:
        abort(404, _UNKNOWN)
    return as_download(response, f"{path.name}.zip")


@routes.delete("/recordings/<name>", responses={204: None, 404: ErrorJson, 409: ErrorJson})
def delete(path: NamePath) -> Response:
    """Delete a recording."""
    try:
        services().recordings.delete(path.name)
    except KeyError:
        abort(404, _UNKNOWN)
    return Response(status=204)

"""Recording a stretch of frames, and fetching it to replay."""

from flask import Response, abort
from flask_openapi.blueprint import APIBlueprint
from werkzeug.utils import secure_filename

from server.floor.models import ErrorJson, NamePath, RecorderJson, Recordings, reply
from server.services import services

_UNKNOWN = "There is no such recording. It may have been deleted."

routes = APIBlueprint("recordings", __name__, url_prefix="/api")


@routes.put("/recorder", responses={204: None, 409: ErrorJson})
def switch(body: RecorderJson) -> Response:
    """Start or stop recording"""
    if body.running:
        services().shelf.start(body.seconds)
    else:
        services().lookout.stop_recording()
    return Response(status=204)


@routes.get("/recordings", responses={200: Recordings})
def listing() -> Response:
    """The finished recordings"""
    return reply(services().shelf.view())


@routes.get(
    "/recordings/<name>",
    responses={200: {"content": {"application/zip": {}}}, 404: ErrorJson, 409: ErrorJson},
)
def download(path: NamePath) -> Response:
    """A recording's folder, as a ZIP file"""
    try:
        response = Response(services().shelf.archive(path.name), mimetype="application/zip")
    except KeyError:
        abort(404, _UNKNOWN)
    response.headers.set("Content-Disposition", "attachment", filename=f"{secure_filename(path.name)}.zip")
    return response


@routes.delete("/recordings/<name>", responses={204: None, 404: ErrorJson, 409: ErrorJson})
def delete(path: NamePath) -> Response:
    """Delete a recording"""
    try:
        services().shelf.delete(path.name)
    except KeyError:
        abort(404, _UNKNOWN)
    return Response(status=204)

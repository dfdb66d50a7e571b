"""The routes that pair further cameras."""

from typing import Annotated

from flask import Response, abort, request
from pydantic import Field

from server.auth.roles import ANYBODY, REFEREE
from server.floor.models import CameraPost
from server.floor.referee_view import cameras_json
from server.services import services
from server.web.models import ApiModel, ErrorJson, Label, Naming
from server.web.replies import reply
from server.web.routing import JPEG, Routes
from tabletop import InputError
from vision.lookout import PictureKind
from vision.network.broker import NOT_INSTALLED, mosquitto
from vision.network.hub import Hub, hub_of
from vision.network.paired_nodes import code_of

routes = Routes(__name__, "/api/nodes", roles=REFEREE, errors={409: ErrorJson})


class Knocking(ApiModel):
    password: Annotated[str, Field(pattern="^[0-9a-f]{32,128}$")]
    """The node's own password, which it made at random."""
    name: Label


class Admission(ApiModel):
    broker_port: int | None
    """Null until the referee has paired it."""


class Stranger(ApiModel):
    id: str
    name: str
    code: str
    """The node prints it too."""
    address: str


class Nodes(ApiModel):
    cameras: list[CameraPost]
    """The server's own comes first, if there are any others."""
    knocking: list[Stranger]
    trouble: str | None


class NodePath(ApiModel):
    id: str


def _hub() -> Hub:
    if (hub := hub_of(services().lookout)) is None:
        raise InputError("No live camera is in use. Further cameras need one on the main Pi too.")
    return hub


def _listing(hub: Hub) -> Response:
    paired, broker = hub.connection.paired, hub.connection.broker
    knocking = [
        Stranger(id=node, name=asked.camera.name, code=code_of(node), address=asked.address)
        for node, asked in paired.waiting().items()
    ]
    trouble = paired.trouble or (broker.trouble if broker else None if mosquitto() else NOT_INSTALLED)
    return reply(Nodes(cameras=cameras_json(hub.cameras()), knocking=knocking, trouble=trouble))


@routes.post("/knocks", roles=ANYBODY, responses={200: Admission})
def ask_to_pair(body: Knocking) -> Response:
    """Ask, as a node, to be paired, or where the broker is."""
    connection = _hub().connection
    paired = connection.paired.ask_to_pair(body.password, body.name, request.remote_addr or "")
    return reply(Admission(broker_port=connection.broker.port if paired and connection.broker else None))


@routes.get("", responses={200: Nodes})
def listing() -> Response:
    """List the cameras, and the nodes that ask to join. Those are heard for half a minute after this."""
    hub = hub_of(services().lookout)
    return _listing(hub) if hub else reply(Nodes(cameras=[], knocking=[], trouble=None))


@routes.put("/<id>", responses={200: Nodes})
def pair(path: NodePath, body: Naming) -> Response:
    """Pair a node, or rename it."""
    if not mosquitto():
        raise InputError(NOT_INSTALLED)
    _hub().connection.paired.pair(path.id, body.name)
    return _listing(_hub())


@routes.delete("/<id>", responses={200: Nodes})
def unpair(path: NodePath) -> Response:
    """Shut a node out."""
    _hub().connection.paired.unpair(path.id)
    return _listing(_hub())


@routes.get("/<id>/picture.jpg", responses={200: JPEG, 503: ErrorJson})
def picture(path: NodePath) -> Response:
    """Get what a node sees, reduced."""
    jpeg = _hub().picture_from(path.id, PictureKind.CAMERA, timeout_s=5)
    return Response(jpeg or abort(503, "That camera has sent no picture."), mimetype="image/jpeg")

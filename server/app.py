"""The application factory."""

import mimetypes
import threading
import time
from collections.abc import Callable
from importlib.metadata import version

from flask import Flask
from flask_openapi.openapi import OpenAPI
from werkzeug.exceptions import HTTPException

from server import errors, guards
from server.access import Access, Attempts, Invitations
from server.hosting import MOST_BODY_BYTES, MOST_STREAMS
from server.models import Problem
from server.routes import demo, events, floor, pages, session
from server.services import Services
from tabletop import InputError, Pose
from vision.lookout import Lookout


def create_app(
    lookout: Lookout,
    access: Access,
    *,
    clock: Callable[[], float] = time.monotonic,
    phone_origin: Callable[[], str | None] = lambda: None,
    move_piece: Callable[[int, Pose], None] | None = None,
) -> Flask:
    """`clock` must agree with the lookout's. With `move_piece`, the referee can drag ships on the chart."""
    app = OpenAPI(
        "server",
        info={"title": "Foretop", "version": version("foretop")},
        security_schemes={"referee": {"type": "apiKey", "in": "cookie", "name": access.cookie_name}},
        validation_error_model=Problem,
        validation_error_callback=errors.invalid_request,
        doc_ui=False,
    )
    app.config["MAX_CONTENT_LENGTH"] = MOST_BODY_BYTES
    app.extensions["foretop"] = Services(
        lookout=lookout,
        access=access,
        invitations=Invitations(clock),
        attempts=Attempts(clock),
        clock=clock,
        stream_slots=threading.BoundedSemaphore(MOST_STREAMS),
        move_piece=move_piece,
        phone_origin=phone_origin,
    )
    # Windows may call scripts plain text, which browsers refuse to run as modules.
    mimetypes.add_type("text/javascript", ".js")

    app.before_request(guards.refuse_other_sites)
    app.before_request(guards.require_referee)
    app.after_request(guards.add_headers)
    app.register_error_handler(HTTPException, errors.http_error)
    app.register_error_handler(InputError, errors.storage_error)
    for area in (pages, session, floor, events, *([demo] if move_piece else [])):
        app.register_api(area.routes)
    _describe_invalid_requests(app)
    return app


def referee_path(app: Flask, lasts_s: float) -> str:
    """The path of a link that signs in whoever opens it in time."""
    using: Services = app.extensions["foretop"]
    return f"/join/{using.invitations.issue(lasts_s, once=False)}"


def _describe_invalid_requests(app: OpenAPI) -> None:
    """flask-openapi documents a list of errors for a bad request, where Foretop sends one."""
    for operations in app.api_doc["paths"].values():
        for operation in operations.values():
            content = operation["responses"]["422"]["content"]["application/json"]
            content["schema"] = content["schema"].get("items", content["schema"])

"""The application factory."""

import mimetypes
import threading
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from flask import Flask
from flask_openapi.openapi import OpenAPI
from werkzeug.exceptions import HTTPException

from server import errors, guards
from server.access import Access, Attempts, Invitations
from server.hosting import MOST_BODY_BYTES, MOST_STREAMS
from server.log import Log
from server.models import Problem
from server.routes import calls, events, floor, pages, recordings, session
from server.routes import demo as demo_routes
from server.services import Demo, Services
from server.shelf import Shelf
from tabletop import InputError
from vision.lookout import Lookout


def create_app(
    lookout: Lookout,
    access: Access,
    data_folder: Path,
    *,
    clock: Callable[[], float] = time.monotonic,
    phone_origin: Callable[[], str | None] = lambda: None,
    demo: Demo | None = None,
) -> Flask:
    """Call it before the lookout starts, so as to miss no event. `clock` must agree with the lookout's."""
    log = Log(data_folder / "calls", lookout)
    lookout.subscribe(log.hear)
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
        log=log,
        shelf=Shelf(data_folder / "recordings", lookout),
        demo=demo,
        phone_origin=phone_origin,
    )
    # Windows may call scripts plain text, which browsers refuse to run as modules.
    mimetypes.add_type("text/javascript", ".js")

    app.before_request(guards.refuse_other_sites)
    app.before_request(guards.require_referee)
    app.after_request(guards.add_headers)
    app.register_error_handler(HTTPException, errors.http_error)
    app.register_error_handler(InputError, errors.storage_error)
    for area in (pages, session, floor, events, calls, recordings, *([demo_routes] if demo else [])):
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

"""The application factory."""

import mimetypes
import secrets
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from flask import Flask
from flask_openapi.openapi import OpenAPI
from werkzeug.exceptions import HTTPException

from game.storage.library import Library
from rules import DiceNeededError, RefusalError
from server.auth import pass_routes as passes
from server.auth import session_routes as session
from server.auth.attempts import Attempts
from server.auth.callers import Gate
from server.auth.invitations import Invitations
from server.auth.keys import Access
from server.auth.passes import Passes
from server.auth.roles import Role
from server.auth.side_keys import SideKeys
from server.checkup import routes as setup_pi
from server.floor import call_routes as calls
from server.floor import demo_routes
from server.floor import recording_routes as recordings
from server.floor import routes as floor
from server.floor import stream_routes as events
from server.floor.close_ups import CloseUps
from server.floor.models import ErrorJson
from server.floor.recordings import RecordingsFolder
from server.games.feed import Feed
from server.log import Log
from server.play import action_routes as game_play
from server.play import game_list_routes as games
from server.play import library_routes, requests
from server.play import reading_routes as game
from server.play import side_routes as game_sides
from server.play.role_views import RoleViews
from server.review import routes as reviews
from server.review.review_cache import ReviewCache
from server.services import Demo, Services
from server.setup import fleet_routes as setup_fleet
from server.setup import hall_routes as setup_hall
from server.setup import node_routes as nodes
from server.setup import plan_routes as setup
from server.setup.setup_files import SetupFiles
from server.setup.surveyor import Surveyor
from server.setup.tag_finder import TagFinder
from server.web import errors, guards
from server.web import page_routes as pages
from server.web.hosting import MOST_BODY_BYTES
from server.web.openapi import complete_document
from server.web.streams import Streams
from tabletop import InputError
from vision.lookout import Lookout

_AREAS = (
    pages,
    session,
    passes,
    floor,
    events,
    calls,
    recordings,
    games,
    game,
    game_play,
    game_sides,
    library_routes,
    reviews,
    setup,
    setup_fleet,
    setup_hall,
    setup_pi,
    nodes,
)


def create_app(
    lookout: Lookout,
    access: Access,
    data_folder: Path,
    *,
    clock: Callable[[], float] = time.monotonic,
    phone_origin: Callable[[], str | None] = lambda: None,
    demo: Demo | None = None,
    premises: SetupFiles | None = None,
) -> Flask:
    """Call it before the lookout starts, so as to miss no event. `clock` must agree with the lookout's."""
    log = Log(data_folder / "calls", lookout)
    passes_held = Passes(data_folder / "passes.json", access.cookie_name)
    library = Library(data_folder / "games", clock=time.time, new_seed=secrets.token_hex)
    gate, feed = Gate(access, passes_held, library), Feed(library, lookout, log)
    lookout.subscribe(feed.hear)
    scout = TagFinder(lookout)
    app = OpenAPI(
        "server",
        info={"title": "Foretop", "version": version("foretop")},
        security_schemes={
            Role.REFEREE.value: {"type": "apiKey", "in": "cookie", "name": access.cookie_name},
            Role.SIDE.value: {"type": "apiKey", "in": "cookie", "name": gate.side_cookie},
            Role.TOKEN.value: {"type": "http", "scheme": "bearer"},
        },
        validation_error_model=ErrorJson,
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
        gate=gate,
        passes=passes_held,
        side_keys=SideKeys(clock),
        streams=Streams(clock, gate.is_admitted),
        library=library,
        feed=feed,
        bulletins=RoleViews(library, clock),
        log=log,
        close_ups=CloseUps(lookout),
        reviewer=ReviewCache(library),
        shelf=RecordingsFolder(data_folder / "recordings", lookout),
        premises=premises or SetupFiles.within(data_folder),
        scout=scout,
        surveyor=Surveyor(scout),
        demo=demo,
        phone_origin=phone_origin,
    )
    # Windows may call scripts plain text, which browsers refuse to run as modules.
    mimetypes.add_type("text/javascript", ".js")

    app.before_request(guards.refuse_other_sites)
    app.before_request(guards.require_role)
    app.before_request(guards.require_sound_json)
    app.after_request(guards.add_headers)
    app.register_error_handler(HTTPException, errors.http_error)
    app.register_error_handler(InputError, errors.storage_error)
    app.register_error_handler(RefusalError, requests.refusal)
    app.register_error_handler(DiceNeededError, requests.dice_needed)
    for area in (*_AREAS, *([demo_routes] if demo else [])):
        app.register_api(area.routes)
    app.register_api(game_sides.board_routes)
    complete_document(app)
    return app


def referee_path(app: Flask, lasts_s: float) -> str:
    """The path of a link that signs in whoever opens it in time."""
    using: Services = app.extensions["foretop"]
    return f"/join/{using.invitations.issue(lasts_s, once=False)}"


def close_games(app: Flask) -> None:
    """Lets go of the game's file, once the app has stopped answering."""
    using: Services = app.extensions["foretop"]
    using.library.close()

"""The routes for the pages, the health check and the OpenAPI document, all open to anybody."""

from typing import Literal, cast

from flask import Response, abort, current_app, jsonify, render_template, send_from_directory
from flask_openapi.openapi import OpenAPI

from rules.catalogue import rule_sets
from server.auth.roles import ANYBODY
from server.web import pages
from server.web.models import ApiModel
from server.web.replies import reply
from server.web.routing import Routes

routes = Routes(__name__, roles=ANYBODY)


@routes.get("/", doc_ui=False)
def index() -> str:
    return render_template("page.html", page=pages.REFEREE)


@routes.get("/join", doc_ui=False)
def join_by_fragment() -> str:
    """Passes the key after a link's # on to `/join/<key>`."""
    return render_template("page.html", page=pages.ENCRYPTION, facts={})


@routes.get("/setup", doc_ui=False)
def setup() -> str:
    return render_template("page.html", page=pages.SETUP)


@routes.get("/try", doc_ui=False)
def trial() -> str:
    return render_template("page.html", page=pages.TRIAL)


@routes.get("/review", doc_ui=False)
def review() -> str:
    return render_template("page.html", page=pages.REVIEW)


@routes.get("/play", doc_ui=False)
def play() -> str:
    return render_template("page.html", page=pages.PLAY)


@routes.get("/board", doc_ui=False)
def board() -> str:
    return render_template("page.html", page=pages.BOARD)


class RulesFile(ApiModel):
    rules: str
    filename: str


@routes.get("/static/rules/<rules>/<path:filename>", doc_ui=False)
def rules_file(path: RulesFile) -> Response:
    """Sends one of a rule set's own scripts or style sheets."""
    folder = next((each.pages for each in rule_sets() if each.name == path.rules), None)
    return send_from_directory(folder or abort(404), path.filename)


class HealthJson(ApiModel):
    status: Literal["ok"]


@routes.get("/healthz", responses={200: HealthJson})
def health() -> Response:
    """Check whether the server is answering, whatever the camera is doing."""
    return reply(HealthJson(status="ok"))


@routes.get("/api/openapi.json", doc_ui=False)
def openapi() -> Response:
    return jsonify(cast(OpenAPI, current_app).api_doc)

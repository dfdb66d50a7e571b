"""The pages, and the two documents that anybody may read."""

from typing import cast

from flask import Response, current_app, jsonify
from flask_openapi.blueprint import APIBlueprint
from flask_openapi.openapi import OpenAPI

from server.models import Health, reply

routes = APIBlueprint("pages", __name__)


@routes.get("/", doc_ui=False)
def index() -> Response:
    return current_app.send_static_file("index.html")


@routes.get("/setup", doc_ui=False)
def setup() -> Response:
    return current_app.send_static_file("setup.html")


@routes.get("/review", doc_ui=False)
def review() -> Response:
    return current_app.send_static_file("review.html")


@routes.get("/play", doc_ui=False)
def play() -> Response:
    return current_app.send_static_file("play.html")


@routes.get("/board", doc_ui=False)
def board() -> Response:
    return current_app.send_static_file("board.html")


@routes.get("/healthz", responses={200: Health})
def health() -> Response:
    """Whether the server is answering, whatever the camera is doing"""
    return reply(Health(status="ok"))


@routes.get("/api/openapi.json", doc_ui=False)
def openapi() -> Response:
    return jsonify(cast(OpenAPI, current_app).api_doc)

"""Builds the responses that routes send: JSON, a file to save, or the rows of a QR code."""

import re
from urllib.parse import quote

import segno
from flask import Response
from pydantic import BaseModel


def reply(model: BaseModel, status: int = 200) -> Response:
    return reply_json(model.model_dump_json(by_alias=True), status)


def reply_json(text: str, status: int = 200) -> Response:
    return Response(text, status, mimetype="application/json")


def reply_file(data: bytes, mimetype: str, name: str) -> Response:
    return as_download(Response(data, mimetype=mimetype), name)


def as_download(response: Response, name: str) -> Response:
    """Has a browser save a response under a name, less any character that no file's name may have."""
    name = "_".join(
        re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|%;\u202a-\u202e\u2066-\u2069]', " ", name).split()
    ).lstrip(".")
    names = {"filename": name.encode("ascii", "replace").decode().replace("?", "_")}
    names |= {} if name.isascii() else {"filename*": f"UTF-8''{quote(name, safe='', errors='replace')}"}
    response.headers.set("Content-Disposition", "attachment", **names)
    return response


def qr_rows(link: str) -> list[str]:
    return ["".join(map(str, row)) for row in segno.make_qr(link).matrix]

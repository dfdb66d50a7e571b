"""Builds the responses that routes send: JSON, a file to save, or the rows of a QR code."""

import segno
from flask import Response
from pydantic import BaseModel
from werkzeug.utils import secure_filename


def reply(model: BaseModel, status: int = 200) -> Response:
    return reply_json(model.model_dump_json(by_alias=True), status)


def reply_json(text: str, status: int = 200) -> Response:
    return Response(text, status, mimetype="application/json")


def reply_file(data: bytes, mimetype: str, name: str) -> Response:
    response = Response(data, mimetype=mimetype)
    response.headers.set("Content-Disposition", "attachment", filename=secure_filename(name))
    return response


def qr_rows(link: str) -> list[str]:
    return ["".join(map(str, row)) for row in segno.make_qr(link).matrix]

"""Answers every failure as JSON, with a sentence that a page can show."""

from flask import Response
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from server.web.models import ErrorJson
from server.web.replies import reply
from tabletop import InputError
from tabletop.validation import explain


def http_error(error: HTTPException) -> Response:
    response = reply(ErrorJson(error=error.description or error.name), error.code or 500)
    response.headers.update([header for header in error.get_headers() if header[0] != "Content-Type"])
    return response


def invalid_request(error: ValidationError) -> Response:
    return reply(ErrorJson(error=explain(error, "request")), 422)


def storage_error(error: InputError) -> Response:
    return reply(ErrorJson(error=str(error)), 409)

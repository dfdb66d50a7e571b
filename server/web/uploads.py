"""Reads a file that the referee sends as the body of a PUT, which alone may pass the usual limit."""

import io
from typing import Any, BinaryIO, cast

from flask import abort, request
from pydantic import Field

from server.web.models import ApiModel

MOST_UPLOAD_BYTES = 4_000_000_000
FILE_BODY: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}
"""This describes an upload in a route's `openapi_extensions`."""


class FileQuery(ApiModel):
    name: str = Field("The file", max_length=255)
    """The file's name, for use in messages."""


def too_large(most_bytes: int) -> str:
    limit = f"{most_bytes // 10**6} MB" if most_bytes >= 10**6 else f"{most_bytes // 1024} KB"
    return f"That is over the limit of {limit}. Check that it is the right file, or make it smaller."


def uploaded(most_bytes: int) -> bytes:
    """Returns the present request's body."""
    return upload_stream(most_bytes).read()


def upload_stream(most_bytes: int) -> BinaryIO:
    if (request.content_length or 0) > most_bytes:
        abort(413, too_large(most_bytes))
    request.max_content_length = most_bytes
    return io.BytesIO(request.get_data()) if request.is_json else cast(BinaryIO, request.stream)

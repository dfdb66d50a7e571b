"""Adjusts how waitress treats each connection, for large uploads and long streams."""

import copy
from typing import Any

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from werkzeug.http import parse_cookie

from server.web.uploads import MOST_UPLOAD_BYTES

_MOST_SENT_BYTES = 32 * 1024


def channel_class(app: Flask) -> type[HTTPChannel]:
    access = app.extensions["foretop"].auth.access

    class Parser(HTTPRequestParser):
        def parse_header(self, header_plus: bytes) -> None:
            """Allows a large body only from the referee, since waitress stores it before a route is asked."""
            super().parse_header(header_plus)
            session = parse_cookie(self.headers.get("COOKIE", "")).get(access.cookie_name, "")
            if header_plus.startswith(b"PUT ") and access.is_session(session):
                self.adj = copy.copy(self.adj)
                self.adj.max_request_body_size = MOST_UPLOAD_BYTES

    class Channel(HTTPChannel):
        parser_class = Parser

        def write_soon(self, data: Any) -> int:
            """Makes waitress free what a stream has sent, by saying that its watermark is reached.

            Lowering the watermark instead would make a thread wait on every phone that has vanished.
            """
            if self.current_outbuf_count > _MOST_SENT_BYTES and not self.total_outbufs_len:
                self.current_outbuf_count = self.adj.outbuf_high_watermark
            return super().write_soon(data)

    return Channel

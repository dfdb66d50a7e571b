"""How waitress treats each connection."""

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
            """Waitress stores a whole body before any route is asked, so only the referee's may be large."""
            super().parse_header(header_plus)
            session = parse_cookie(self.headers.get("COOKIE", "")).get(access.cookie_name, "")
            if header_plus.startswith(b"PUT ") and access.is_session(session):
                self.adj = copy.copy(self.adj)
                self.adj.max_request_body_size = MOST_UPLOAD_BYTES

    class Channel(HTTPChannel):
        parser_class = Parser

        def write_soon(self, data: Any) -> int:
            """Waitress keeps what a stream has sent until its watermark, so say that this is reached.

            Lowering the watermark instead would make a thread wait on every phone that has vanished.
            """
            if self.current_outbuf_count > _MOST_SENT_BYTES and not self.total_outbufs_len:
                self.current_outbuf_count = self.adj.outbuf_high_watermark
            return super().write_soon(data)

    return Channel

"""Teaches waitress to take TLS and plain HTTP on one port, and to shed connections that do nothing."""

import copy
import errno
import json
import re
import ssl
import sys
import threading
import time
from collections import Counter
from pathlib import Path
from socket import MSG_PEEK
from tempfile import TemporaryFile
from typing import Any

from waitress.buffers import FileBasedBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import TcpWSGIServer
from waitress.utilities import RequestEntityTooLarge
from werkzeug.http import parse_cookie

from server.auth.callers import Auth
from server.web.uploads import MOST_UPLOAD_BYTES, too_large
from tabletop.files.saving import KEPT_FREE_BYTES, has_room

MOST_CONNECTIONS, MOST_EACH_ADDRESS = 400, 150
REQUEST_S = 20.0
"""A request must arrive within this long, and a second more for every `_SLOWEST_BYTES` of it."""
IDLE_S = 120.0
_SLOWEST_BYTES = 10_000
_MOST_FORM_BYTES = 1024 * 1024
_SPARE_DESCRIPTORS = 96
_MOST_PIPELINED = 4
_MOST_SENT_BYTES = 32 * 1024
_TLS_HELLO = b"\x16"
_TLS_RECORD_BYTES = 16 * 1024
_NOT_YET = (ssl.SSLWantReadError, ssl.SSLWantWriteError, BlockingIOError)


class _TooLarge(RequestEntityTooLarge):
    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], Any]:
        body = json.dumps({"error": self.body}).encode()
        return f"{self.code} {self.reason}", [("Content-Type", "application/json")], body


class _Parser(HTTPRequestParser):
    def __init__(self, adj: Any, server: "Server") -> None:
        super().__init__(adj)
        self._server, self._has_room, self.began_s = server, True, time.monotonic()

    def parse_header(self, header_plus: bytes) -> None:
        """Allows a large body only from the referee, since waitress stores it before a route is asked."""
        # A script may put a file's name into the address as it is, which waitress would refuse unexplained.
        line, end, headers = header_plus.partition(b"\r\n")
        super().parse_header(
            re.sub(rb"[\x80-\xff]", lambda byte: b"%%%02X" % byte[0][0], line) + end + headers
        )
        auth, folder = self._server.auth, self._server.data_folder
        session = parse_cookie(self.headers.get("COOKIE", "")).get(auth.access.cookie_name, "")
        token = auth.passes.find(self.headers.get("AUTHORIZATION", "").rpartition(" ")[2])
        if not (auth.access.is_session(session) or (token and token.game is None)):
            return
        self.adj = copy.copy(self.adj)
        self.adj.max_request_body_size = _MOST_FORM_BYTES
        if (
            not token
            and header_plus.startswith(b"PUT ")
            and (self.chunked or self.content_length >= _MOST_FORM_BYTES)
        ):
            # It is stored once as it arrives, and again in its place.
            self._has_room = has_room(folder, KEPT_FREE_BYTES + 2 * self.content_length)
            if self._has_room or self.content_length >= MOST_UPLOAD_BYTES:
                self._has_room, self.adj.max_request_body_size = True, MOST_UPLOAD_BYTES
                # Not in the temporary folder, which on a Pi may be its memory.
                receiver: Any = self.body_rcv
                spool: Any = TemporaryFile(dir=folder)  # noqa: SIM115 (waitress closes it)
                receiver.buf = FileBasedBuffer(spool)

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if isinstance(self.error, RequestEntityTooLarge):
            no_room = "There is no room for that file. Delete some recordings or old games."
            self.error = _TooLarge(too_large(self.adj.max_request_body_size) if self._has_room else no_room)
        return consumed


class _Channel(HTTPChannel):
    server: Any
    socket: Any
    request: Any

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._is_new, self._tls_lock, self.active_s = True, threading.Lock(), time.monotonic()
        super().__init__(*arguments, **options)

    def parser_class(self, adj: Any) -> _Parser:  # type: ignore[override]
        return _Parser(adj, self.server)

    def is_overdue(self, now_s: float) -> bool:
        if self.requests or self.total_outbufs_len:
            return bool(self.total_outbufs_len) and now_s - self.active_s > IDLE_S
        if self.request is None:
            return now_s - self.active_s > IDLE_S
        allowed_s = REQUEST_S + self.request.body_bytes_received / _SLOWEST_BYTES
        return bool(now_s - self.request.began_s > allowed_s or now_s - self.active_s > REQUEST_S)

    def handle_read(self) -> None:
        try:
            if self._is_new and self.socket.recv(1, MSG_PEEK) == _TLS_HELLO and self.server.tls:
                self.socket = self.server.tls.wrap_socket(
                    self.socket, server_side=True, do_handshake_on_connect=False
                )
                self.adj = self.server.tls_adj
            self._is_new = False
            with self._tls_lock:
                # A whole record, or the rest of it would wait inside OpenSSL where no poll sees it.
                data = self.socket.recv(_TLS_RECORD_BYTES)
        except _NOT_YET:
            return
        except OSError:
            data = b""
        self.active_s = time.monotonic()
        if data:
            self.received(data)
        # Answers to many requests at once would pile up unread, and hold a thread.
        if not data or len(self.requests) > _MOST_PIPELINED:
            self.handle_close()

    def send(self, data: bytes, do_close: bool = True) -> int:
        try:
            with self._tls_lock:
                sent: int = self.socket.send(data)
        except _NOT_YET:
            return 0
        except (OSError, AttributeError):
            if do_close:
                self.handle_close()
            self.connected, self.will_close = False, True
            return 0
        self.active_s = time.monotonic()
        return sent

    def handle_close(self) -> None:
        super().handle_close()
        if self.request is not None:
            self.request.close()

    def write_soon(self, data: Any) -> int:
        """Makes waitress free what a stream has sent, by saying that its watermark is reached.

        Lowering the watermark instead would make a thread wait on every phone that has vanished.
        """
        if self.current_outbuf_count > _MOST_SENT_BYTES and not self.total_outbufs_len:
            self.current_outbuf_count = self.adj.outbuf_high_watermark
        return super().write_soon(data)


class Server(TcpWSGIServer):
    """It never stops accepting. When it is full, the busiest address loses its idlest connection."""

    active_channels: Any
    _map: Any

    def __init__(
        self, *arguments: Any, auth: Auth, data_folder: Path, tls: ssl.SSLContext | None, **options: Any
    ) -> None:
        super().__init__(*arguments, **options)
        self.auth, self.data_folder, self.tls = auth, data_folder, tls
        self.tls_adj = copy.copy(self.adj)
        self.tls_adj.url_scheme = "https"
        self._most, self._swept_s = _most_connections(), time.monotonic()

    def readable(self) -> bool:
        return True

    def close_overdue(self) -> None:
        """Call it between polls, or a new connection could be given the events of one that it closed.

        Waitress's own sweep goes by the date, which jumps on a Pi.
        """
        if (now_s := time.monotonic()) - self._swept_s > 1:
            self._swept_s = now_s
            for channel in [each for each in self.active_channels.values() if each.is_overdue(now_s)]:
                channel.handle_close()

    def handle_accept(self) -> None:
        listener: Any = self.socket
        try:
            connection, (address, port, *_) = listener.accept()
            self.set_socket_options(connection)
            # This computer may call itself by its address on the network.
            address = "127.0.0.1" if address == connection.getsockname()[0] else address
            _Channel(self, connection, (address, port), self.adj, map=self._map)
        except OSError as error:
            if error.errno in (errno.EMFILE, errno.ENFILE):
                self._shed()
                time.sleep(0.01)
            return
        own = sum(each.addr[0] == address for each in self.active_channels.values())
        if len(self.active_channels) > self._most or own > MOST_EACH_ADDRESS:
            self._shed()

    def _shed(self) -> None:
        waiting = [each for each in self.active_channels.values() if not each.requests]
        counts = Counter(each.addr[0] for each in waiting)
        if waiting:
            max(waiting, key=lambda each: (counts[each.addr[0]], -each.active_s)).handle_close()


def _most_connections() -> int:
    if sys.platform == "win32":
        return MOST_CONNECTIONS
    import resource

    allowed = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return MOST_CONNECTIONS if allowed < 0 else max(min(allowed - _SPARE_DESCRIPTORS, MOST_CONNECTIONS), 16)

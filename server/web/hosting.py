"""Opens the listening socket and runs waitress."""

import contextlib
import errno
import ipaddress
import socket
import ssl
import threading
from collections.abc import Iterator
from typing import Any, Self

from flask import Flask
from waitress import wasyncore

from server.web.addresses import PhoneAddress
from server.web.connections import Server
from server.web.streams import MOST_STREAMS
from tabletop import InputError

THREADS = sum(MOST_STREAMS.values()) + 12
"""Each stream holds a thread. The rest answer everything else, polling included."""
MOST_BODY_BYTES = 64 * 1024
"""The referee and tokens may send more."""


class Host:
    """Holds a port for the length of a `with` block. Raises `InputError` if it cannot be had."""

    def __init__(self, host: str, port: int) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family)
        except OSError as error:
            raise InputError(_refusal(host, port, error)) from error
        address, self.port = self._socket.getsockname()[:2]
        self._address = ipaddress.ip_address(address)
        self._phone_address = PhoneAddress()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    @property
    def local_origin(self) -> str:
        """Returns the address at which a browser on this computer finds the server."""
        loopback = "::1" if self._address.version == 6 else "127.0.0.1"
        return self._origin(loopback if self._address.is_unspecified else str(self._address))

    @property
    def address(self) -> str:
        return str(self._address)

    @property
    def phone_address(self) -> PhoneAddress | None:
        """Returns the choice among this computer's addresses, if the server listens at them all."""
        return self._phone_address if self._address.is_unspecified and self._address.version == 4 else None

    def phone_origin(self) -> str | None:
        """Returns a numeric address for phones, since some cannot look up .local names, or else None."""
        if self._address.is_loopback:
            return None
        if not self._address.is_unspecified:
            return self.local_origin
        address = self.phone_address and self.phone_address.current()
        return self._origin(address) if address else None

    @contextlib.contextmanager
    def serving(self, app: Flask, tls: ssl.SSLContext | None = None) -> Iterator[None]:
        """Answers requests in the background."""
        channels: dict[int, Any] = {}
        using, listener = app.extensions["foretop"], self._socket
        waitress = Server(
            app,
            map=channels,
            _sock=listener,
            bind_socket=False,
            sockinfo=(listener.family, listener.type, listener.proto, listener.getsockname()),
            auth=using.auth,
            data_folder=using.setup_files.data_folder,
            tls=tls,
            threads=THREADS,
            max_request_body_size=MOST_BODY_BYTES + 1,
            inbuf_overflow=2 * 1024 * 1024,
            max_request_header_size=32 * 1024,
            ident="Foretop",
        )
        stopping = threading.Event()

        def answer() -> None:
            while not stopping.is_set():
                wasyncore.loop(timeout=0.25, use_poll=True, map=channels, count=1)
                waitress.close_overdue()

        thread = threading.Thread(target=answer, name="http", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            thread.join()
            # Hanging up ends each stream at its next heartbeat, which frees its thread.
            for channel in list(waitress.active_channels.values()):
                channel.handle_close()
            waitress.task_dispatcher.shutdown(timeout=3)
            wasyncore.close_all(channels)

    def _origin(self, address: str) -> str:
        return f"http://{f'[{address}]' if ':' in address else address}:{self.port}"


def _refusal(host: str, port: int, error: OSError) -> str:
    if error.errno == errno.EADDRINUSE:
        return f"Port {port} is in use, perhaps by another Foretop. Stop that, or choose another with --port."
    if error.errno == errno.EACCES:
        return f"This user may not listen on port {port}. Choose another, above 1023, with --port."
    return (
        f"Cannot listen on {host}: {error.strerror}. "
        "Give --host one of this computer's addresses, or 0.0.0.0 for them all."
    )

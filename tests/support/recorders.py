"""Stands between a browser and a test's own server as the hall's Wi-Fi would, and keeps every byte."""

import contextlib
import select
import socket
import socketserver
import sys
import threading
import time

import pytest

PHONE_ADDRESS = "127.0.0.2"
"""The server takes this for another device, though it never leaves the computer."""


def from_a_phone(port, address=PHONE_ADDRESS):
    if sys.platform != "linux":
        pytest.skip("Only Linux has more than one loopback address.")
    return socket.create_connection(("127.0.0.1", port), 60, (address, 0))


class Recorder(socketserver.ThreadingTCPServer):
    daemon_threads, block_on_close = True, False

    def __init__(self, port, upload_bytes_per_s=None):
        """Each connection's uploads may be held to a rate."""
        super().__init__(("127.0.0.1", 0), _Relay)
        self.target, self.rate, self.port, self.streams = port, upload_bytes_per_s, self.server_address[1], []
        self.stopping = threading.Event()

    def heard(self, secret):
        return any(secret.encode() in stream for stream in self.streams)


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        recorder = self.server
        with contextlib.suppress(OSError), from_a_phone(recorder.target) as server:
            ways = {self.request: (server, bytearray()), server: (self.request, bytearray())}
            recorder.streams += [kept for _, kept in ways.values()]
            while not recorder.stopping.is_set():
                for source in select.select(list(ways), [], [], 0.2)[0]:
                    if not (data := source.recv(8192)):
                        return
                    ways[source][1].extend(data)
                    ways[source][0].sendall(data)
                    if recorder.rate and source is self.request:
                        time.sleep(len(data) / recorder.rate)


@contextlib.contextmanager
def recording(port, **options):
    from_a_phone(port).close()
    with Recorder(port, **options) as recorder:
        threading.Thread(target=recorder.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield recorder
        finally:
            recorder.stopping.set()
            recorder.shutdown()

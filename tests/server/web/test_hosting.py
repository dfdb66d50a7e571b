import ipaddress
import threading
import tracemalloc
from collections import Counter
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import ifaddr
import pytest

from server import Host, create_app
from server.auth.roles import Role
from server.web.hosting import THREADS
from server.web.streams import MOST_STREAMS
from tabletop import InputError
from vision.lookout import Lookout, Watch


def test_more_phones_than_threads_starve_nobody(access, tmp_path):
    app = create_app(Lookout(Watch(None)), access, tmp_path)
    cookie = {"Cookie": f"{access.cookie_name}={access.open_session()}"}
    with Host("127.0.0.1", 0) as host, host.serving(app), ExitStack() as phones:

        def ask(path):
            connection = phones.enter_context(closing(HTTPConnection("127.0.0.1", host.port, timeout=60)))
            connection.request("GET", path, headers=cookie)
            return phones.enter_context(connection.getresponse()).status

        streams = Counter(ask("/api/events") for _ in range(THREADS + 5))
        most = MOST_STREAMS[Role.REFEREE]
        assert streams == {200: most, 503: THREADS + 5 - most}
        assert ask("/api/state") == 200


def test_a_stream_keeps_nothing_that_it_has_sent(access, tmp_path):
    app, wanted, piece = (
        create_app(Lookout(Watch(None)), access, tmp_path),
        threading.Semaphore(0),
        bytes(50_000),
    )

    def stream(_environ, start_response):
        start_response("200 OK", [])
        return (piece for _ in range(100) if wanted.acquire(timeout=60))

    app.wsgi_app = stream
    with (
        Host("127.0.0.1", 0) as host,
        host.serving(app),
        closing(HTTPConnection("127.0.0.1", host.port, timeout=60)) as connection,
    ):
        connection.request("GET", "/")
        wanted.release()
        with connection.getresponse() as response:
            tracemalloc.start()
            for _ in range(99):
                assert response.read(len(piece)) == piece
                wanted.release()
            most_bytes = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
    assert most_bytes < 20 * len(piece)


def test_a_port_in_use_is_named():
    with (
        Host("127.0.0.1", 0) as first,
        pytest.raises(InputError, match=f"Port {first.port} is in use.*--port"),
    ):
        Host("127.0.0.1", first.port)


def test_the_link_for_a_phone_has_the_wifi_address(monkeypatch):
    listed = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.3", "wlan0": "10.42.0.1"}
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 16, name)]) for name, ip in listed.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    with Host("127.0.0.1", 0) as host:
        assert host.phone_origin() is None
        # As if it listened everywhere, which a test must not.
        monkeypatch.setattr(host, "_address", ipaddress.ip_address("0.0.0.0"))
        assert host.phone_origin() == f"http://10.42.0.1:{host.port}"
        assert host.local_origin == f"http://127.0.0.1:{host.port}"
        del adapters[1:]
        assert host.phone_origin() is None


def test_only_the_referee_may_send_a_large_body(access, tmp_path):
    app = create_app(Lookout(Watch(None)), access, tmp_path)
    referee = {"Cookie": f"{access.cookie_name}={access.open_session()}"}
    with Host("127.0.0.1", 0) as host, host.serving(app):

        def status(method, headers, body):
            with closing(HTTPConnection("127.0.0.1", host.port, timeout=60)) as connection:
                connection.request(method, "/nowhere", body, {"Content-Length": "3000000", **headers})
                return connection.getresponse().status

        assert status("PUT", {}, None) == status("POST", referee, None) == 413
        assert status("PUT", referee, bytes(3_000_000)) == 404

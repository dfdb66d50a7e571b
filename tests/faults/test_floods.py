"""More connections than the server can hold, and small files that would take all its memory or time."""

import contextlib
import io
import json
import math
import os
import socket
import ssl
import subprocess
import sys
import time
import zipfile
import zlib
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path

import psutil
import pytest

from foretop.serving import run_server
from game.storage import tables
from server import Access, Host
from server.web import connections
from tabletop.files.workbooks import workbook_from_rows
from tests.support.lookouts import eventually
from tests.support.recorders import from_a_phone
from tests.support.servers import FIRE, begin_sample, done, refereed
from tests.support.spreadsheets import cell, open_document, row, zipped
from vision.lookout import Watch

HALVES = (
    b"GET /heal",
    b"POST /api/session HTTP/1.1\r\nContent-Length: 900\r\n\r\n{",
    b"\x16\x03\x01\x02",
    b"",
)


@pytest.mark.parametrize("descriptors", [256, 1024])
def test_stalled_connections_stop_neither_the_watchdog_nor_the_game(tmp_path, descriptors):
    within = ["sh", "-c", f'ulimit -n {descriptors}; exec "$@"', "sh"]
    with refereed(tmp_path, within=within) as (server, referee), contextlib.ExitStack() as held:
        begin_sample(referee)
        phones = [referee.invite("Blue", f"Player {number}") for number in range(24)]
        streams = [held.enter_context(phone.listen("/api/side/events")) for phone in phones * 2]
        secure = HTTPSConnection("127.0.0.1", referee.port, context=ssl._create_unverified_context())
        for number in range(600):
            stalled = held.enter_context(from_a_phone(referee.port, f"127.0.0.{1 + number % 5}"))
            with contextlib.suppress(OSError):
                stalled.sendall(HALVES[number % len(HALVES)])
        held.enter_context(contextlib.closing(secure)).request("GET", "/healthz")
        assert (secure.getresponse().status, referee.ask("/healthz")[0]) == (200, 200)
        done(referee, "/api/game/actions", {"action": FIRE})
        for stream in streams:
            heard = b""
            while b"Resolute fires" not in heard:
                heard += (part := stream.recv(1 << 16))
                assert part
        assert psutil.Process(server.process.pid).num_fds() <= min(descriptors - 50, 450)


def test_a_request_that_trickles_in_is_hung_up_on(tmp_path, monkeypatch):
    monkeypatch.setattr(connections, "REQUEST_S", 0.5)
    with (
        Host("127.0.0.1", 0) as host,
        run_server(host, Access(tmp_path), tmp_path, Watch(None), camera=False),
        socket.create_connection(("127.0.0.1", host.port), 60) as slow,
    ):

        def trickle():
            slow.sendall(b"POST /api/session HTTP/1.1\r\nContent-Length: 60000\r\n\r\n")
            for _ in range(600):
                slow.sendall(b" ")
                time.sleep(0.1)

        with pytest.raises(ConnectionError):
            trickle()


def test_an_upload_waits_in_the_data_folder_and_may_have_a_name_in_latin_1(tmp_path):
    with refereed(tmp_path) as (server, referee):

        def begin_upload(length, name=b"game"):
            sender = socket.create_connection(("127.0.0.1", referee.port), 60)
            head = f" HTTP/1.0\r\nCookie: {referee.cookie}\r\nContent-Length: {length}\r\n\r\n"
            sender.sendall(b"PUT /api/library/games?name=" + name + head.encode())
            return sender

        def answer(sender):
            with sender, sender.makefile("rb") as reply:
                head, _, body = reply.read().partition(b"\r\n\r\n")
            return int(head.split()[1]), json.loads(body)["error"]

        def spooled():
            links = (each for each in Path(f"/proc/{server.process.pid}/fd").iterdir() if each.exists())
            return [each.readlink().parent for each in links if each.stat().st_size > 4_000_000]

        sender = begin_upload(6_000_000)
        sender.sendall(bytes(5_000_000))
        if sys.platform == "linux":
            assert eventually(spooled) == [tmp_path]
        sender.sendall(bytes(1_000_000))
        assert answer(sender)[0] == 409
        assert answer(begin_upload(10**10)) == (413, connections.too_large(4 * 10**9))
        for name in (b"K\xf6ln.foretop", b"K%F6ln.foretop"):
            (sender := begin_upload(4, name)).sendall(b"none")
            status, error = answer(sender)
            assert (status, "Köln.foretop" in error) == (409, True)


def test_an_upload_that_there_is_no_room_for_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(connections, "has_room", lambda *_: False)
    access = Access(tmp_path)
    headers = {"Cookie": f"{access.cookie_name}={access.open_session()}", "Content-Length": "5000000"}
    with (
        Host("127.0.0.1", 0) as host,
        run_server(host, access, tmp_path, Watch(None), camera=False),
        contextlib.closing(HTTPConnection("127.0.0.1", host.port, timeout=60)) as connection,
    ):
        connection.request("PUT", "/api/archive", None, headers)
        answer = connection.getresponse()
        assert (answer.status, "no room" in json.load(answer)["error"]) == (413, True)


def test_a_hundred_islands_are_taken_and_a_larger_form_is_told_the_limit(tmp_path):
    def island(number):
        turns = (math.tau * corner / 50 for corner in range(50))
        corners = [[number * 3 + math.cos(turn), 200 + math.sin(turn)] for turn in turns]
        return {"kind": "land", "corners_in": corners}

    (tmp_path / "fleet.csv").write_text(
        "name,side,type,tag,tag_size,tag_height\nA,Blue,cruiser,1,2,4\nB,Red,cruiser,2,2,4"
    )
    with refereed(tmp_path) as (_, referee):
        done(
            referee, "/api/games", {"rules": "sampson", "scenario": {"areas": list(map(island, range(100)))}}
        )
        assert len(done(referee, "/api/game/setup")["scenario"]["areas"]) == 100
        status, answer = referee.ask("/api/games", {"rules": "x" * 1_020_000})
        assert (status, "limit of 1 MB" in answer["error"]) == (413, True)


def altered_workbook(part, old, new, more=()):
    with zipfile.ZipFile(io.BytesIO(workbook_from_rows([["name"], [7.0]], "Fleet"))) as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    for name, was, now in ((part, old, new), *more):
        assert was in files[name]
        files[name] = files[name].replace(was, now)
    return zipped(files)


SHEET = "xl/worksheets/sheet1.xml"
AS_A_DATE = ("xl/styles.xml", '<xf numFmtId="0" fontId="1"', '<xf numFmtId="14" fontId="1"')
GREEDY = {
    "dotted.toml": (b"a." * 20_000 + b"a = 1", "over 2000 full stops"),
    "headings.toml": (b"[" + b'"#".' * 10_000 + b"a]", "over 2000 full stops"),
    "nested.toml": (b"a = " + b"[" * 40_000, "not a floor file"),
    "stray.ods": (
        open_document(row(cell("name")) + row(cell(""), 60_000) + row(cell("", 1000) + cell("x"))),
        "stray cell",
    ),
    "repeated.ods": (open_document(row(cell("x" * 500, 1000), 50_000)), "far more than a fleet"),
    "stray.xlsx": (altered_workbook(SHEET, '<c r="A2">', '<c s="0" r="XFD1048576">'), "stray cell"),
    "date.xlsx": (
        altered_workbook(SHEET, '"A2"><v>7<', '"A2" s="1"><v>-1e300<', [AS_A_DATE]),
        "impossible date",
    ),
}


@pytest.mark.parametrize("name", GREEDY)
def test_a_small_and_greedy_file_is_refused_within_a_cap_on_memory_and_time(name, tmp_path):
    data, words = GREEDY[name]
    (path := tmp_path / name).write_bytes(data)
    reader = (
        "calibration import read_floor as read"
        if name.endswith("toml")
        else "tabletop import read_fleet as read"
    )
    program = (
        f"import resource, sys, pathlib, tabletop; from {reader}\n"
        "resource.setrlimit(resource.RLIMIT_CPU, (6, 6))\n"
        "resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))\n"
        "path = pathlib.Path(sys.argv[1])\n"
        "try: read(path) if path.suffix == '.toml' else read(path, tabletop.Units.INCHES)\n"
        "except tabletop.InputError as error: print(error)"
    )
    said = subprocess.run([sys.executable, "-c", program, path], capture_output=True, text=True, check=True)
    assert words in said.stdout


def test_a_row_of_a_game_that_would_inflate_without_end_is_damage():
    with pytest.raises(zlib.error, match="too long"):
        tables._unpacked(zlib.compress(b" " * 40_000_000))


def test_files_with_latin_1_in_or_on_them_break_no_list(tmp_path):
    with refereed(tmp_path) as (_, referee):
        game = begin_sample(referee)
        data = done(referee, f"/api/library/games/{game}")
        for name in (
            b"games/K\xf6ln.foretop",
            b"games/deleted/K\xf6ln.foretop",
            b"fleets/K\xf6ln.json",
            b"recordings/K\xf6ln/x",
        ):
            (path := tmp_path / os.fsdecode(name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        for route in ("games", "library/deleted", "setup/fleets", "recordings", "archive"):
            assert referee.ask(f"/api/{route}")[0] == 200, route
        with contextlib.closing(HTTPConnection("127.0.0.1", referee.port, timeout=60)) as connection:
            connection.request(
                "PUT",
                "/api/library/games",
                data.replace(b"spares", b"sp\xe4res", 1),
                {"Cookie": referee.cookie},
            )
            assert connection.getresponse().status == 409

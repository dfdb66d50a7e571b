"""The outside rules programs in examples/, against a real server on loopback."""

import contextlib
import os
import sqlite3
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from server import Host
from tabletop import Placement, Pose
from tests.support.games import EMBER
from tests.support.lookouts import eventually
from tests.support.manuals import EXAMPLES, ROOT
from tests.support.routes import post
from tests.support.servers import FIRE, begin_sample, done, refereed


@pytest.mark.parametrize("examples", EXAMPLES)
def test_it_follows_the_floor_with_a_token_until_that_is_revoked(app, referee, lookout, examples):
    lookout.wait = lambda after, timeout_s: time.sleep(0.05) or lookout.outlook
    token = post(referee, "/api/tokens", name="Open fire")
    environment = os.environ | {"FORETOP_TOKEN": token["token"], "no_proxy": "127.0.0.1"}
    with Host("127.0.0.1", 0) as host, host.serving(app):
        command = [sys.executable, examples / "open_fire.py", host.local_origin, "65"]
        with subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        ) as program:
            try:
                assert program.stdout.readline() == "Dart and Ember may open fire.\n"
                report = lookout.outlook.report
                away = replace(report.pieces[EMBER], placement=Placement(EMBER, Pose(70, 50, 0)))
                lookout.change(report=replace(report, pieces={**report.pieces, EMBER: away}))
                assert program.stdout.readline() == "Dart and Ember cease fire.\n"
                referee.delete(f"/api/tokens/{token['id']}")
                assert "Only the referee" in program.stderr.read()
            finally:
                program.kill()


@contextlib.contextmanager
def scorekeeper(server, token, book):
    command = [sys.executable, ROOT / "examples/scorekeeper.py", server.origin, book]
    environment = os.environ | {"FORETOP_TOKEN": token, "no_proxy": "127.0.0.1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=environment, text=True, **pipes) as program:
        try:
            yield program
        finally:
            program.kill()


def test_the_scorekeeper_has_every_entry_once_across_a_kill_of_itself_and_of_the_server(tmp_path):
    data, book = tmp_path / "data", tmp_path / "score.db"

    def rows(query):
        with contextlib.closing(sqlite3.connect(book)) as connection:
            return connection.execute(query).fetchall()

    def catch_up():
        """Waits for the program to have the game's last entry, and returns the ids of all of them."""
        ids = [line["id"] for line in done(referee, "/api/game/log?after=0&limit=500")["entries"]]
        eventually(lambda: (ids[-1],) in rows("SELECT id FROM heard"))
        return ids

    def hit():
        return done(referee, "/api/game/actions", {"action": FIRE | {"verdict": "hit"}})["entry"]

    with contextlib.ExitStack() as stack:
        server, referee = stack.enter_context(refereed(data))
        token = done(referee, "/api/tokens", {"name": "Score"})
        begin_sample(referee)
        withdrawn = hit()
        with scorekeeper(server, token["token"], book) as program:
            assert program.stdout.readline().startswith("1 ")  # It is killed while it catches up.
        done(referee, "/api/game/actions", {"action": {"type": "next_turn"}})
        kept = hit()
        program = stack.enter_context(scorekeeper(server, token["token"], book))
        catch_up()
        assert rows("SELECT entry FROM deeds WHERE deed = 'hit by guns'") == [(withdrawn,), (kept,)]

        server.process.kill()
        server.process.wait()
        server, referee = stack.enter_context(refereed(data, port=referee.port))
        done(referee, f"/api/game/log/{withdrawn}/withdraw", {"id": "slip"})
        moved = done(referee, "/api/game/places", {"tag": 1, "place": {"x": 7, "y": 8, "heading": 0}})[
            "entry"
        ]
        ids = catch_up()
        assert rows(f"SELECT * FROM deeds WHERE entry >= {withdrawn} ORDER BY entry") == [
            (kept, FIRE["target"], "hit by guns"),
            (moved, 1, "to 7.0 8.0"),
        ]

        begin_sample(referee)
        ids += catch_up()
        assert rows("SELECT id FROM heard ORDER BY rowid") == [(each,) for each in ids]
        assert rows(f"SELECT * FROM deeds WHERE entry >= {withdrawn}") == []
        done(referee, f"/api/tokens/{token['id']}", method="DELETE")
        assert "Only the referee" in program.stderr.read()

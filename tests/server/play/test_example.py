"""The outside rules program in examples/, against a real server on loopback."""

import os
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from server import Host
from tabletop import Placement, Pose
from tests.support.games import EMBER
from tests.support.manuals import EXAMPLES
from tests.support.routes import post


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

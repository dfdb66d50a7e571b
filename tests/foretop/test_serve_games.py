"""A game served with nothing but a fleet, through a kill."""

import contextlib
import json
import urllib.request

from tabletop import Fleet, Units, fleet_csv
from tests.support.browsing import running
from tests.support.games import LION, PIECES, TIGER


@contextlib.contextmanager
def refereeing(data):
    browser = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
    )
    with running("serve", "--data", data, "--camera", "none") as server:
        browser.open(server.link).close()

        def ask(path, **body):
            sent = json.dumps(body).encode() if body else None
            request = urllib.request.Request(server.origin + path, sent, {"Content-Type": "application/json"})
            with browser.open(request) as answer:
                return json.load(answer)

        yield server, ask


def test_a_game_needs_no_camera_or_calibration_and_resumes_after_a_kill(tmp_path):
    (tmp_path / "fleet.csv").write_text(fleet_csv(Fleet(PIECES), Units.INCHES))
    shot = {"type": "fire", "firer": LION, "target": TIGER, "estimate_in": "6' 6\"", "taped_range_in": 78}
    with refereeing(tmp_path) as (server, ask):
        chart = ask("/api/chart")
        assert (chart["floor"], chart["wanting"], len(chart["pieces"])) == (None, [], len(PIECES))
        assert "no camera" in ask("/api/state")["camera"]["message"]
        ask("/api/games", rules="sampson")
        ask("/api/game/actions", action={"type": "next_turn"})
        fired = ask("/api/game/actions", id="shot", action=shot)
        assert "hit" in fired["results"][0]["summary"]
        before = ask("/api/game")
        server.process.kill()
    with refereeing(tmp_path) as (_, ask):
        assert ask("/api/game/actions", id="shot", action=shot) == fired
        assert ask("/api/game") == before

"""Two games that differ in every secret, but not in what Blue is told, must look the same to Blue.

After each step Blue's phone and the board try every route, send good and bad orders, and listen to their
streams. Every status, header and byte is compared, and so is the time at which each stream sends.
"""

from dataclasses import dataclass, replace
from secrets import token_hex

import pytest

from game import StorageError
from game.storage.game_file import GameFile
from server import Access, close_games, create_app
from tabletop import Pose
from tests.support.games import DART, EMBER, LION, MORAY, OTTER, POSES, TIGER
from tests.support.lookouts import moved
from tests.support.routes import act, begin, join, place, post, routes, signed_in

TYPED = {"shell/1/score": 50}


@dataclass(frozen=True)
class World:
    seed: str
    tiger: Pose
    """Lion's estimate of 78 hits her in either, and Dart's of 20 is short."""
    moray: tuple[float, float]
    busy: bool
    """Whether Red and the referee do things that Blue is not told of."""


QUIET = World("one", Pose(78, 0, 0), (200, 200), busy=False)
BUSY = World("two", Pose(-50, -62, 0.7), (1, 55), busy=True)


def steps(world, referee, red):
    """Yields after each thing that Blue might notice."""

    def in_secret():
        if world.busy:
            order = {"type": "seal_estimate", "firer": TIGER, "target": LION, "estimate_in": 81}
            post(red, "/api/side/actions", action=order)
            place(referee, EMBER, Pose(70, 80, 2))
            post(referee, "/api/game/undo")
            post(referee, "/api/game/actions", action={"type": "next_turn"}, preview=True)

    in_secret()
    yield
    if world.busy:
        # With the id that Blue uses, too.
        post(
            red, "/api/side/actions", id="1", action={"type": "submarine_order", "boat": MORAY, "east_in": 1}
        )
    yield
    shot = {"type": "fire", "firer": LION, "target": TIGER, "turrets": [3], "guns": 1}
    slip = post(referee, "/api/game/actions", action=shot | {"estimate_in": 99})["entry"]
    yield
    act(referee, "fire", firer=DART, target=TIGER, estimate_in=20, turrets=[1])
    in_secret()
    yield
    post(referee, f"/api/game/log/{slip}/correct", action=shot | {"estimate_in": 78}, dice=TYPED)
    yield
    place(referee, DART, replace(POSES[DART], y_in=62), steamed=True)
    attack = act(referee, "depth_charge", ship=DART)
    assert attack["results"][0]["facts"][0]["hits"] == ([MORAY] if world.busy else [])
    if world.busy:
        (die,) = referee.get(f"/api/game/log/{attack['entry']}").json["dice"]
        post(referee, f"/api/game/log/{attack['entry']}/correct", dice={die["roll"]["key"]: 100})
        cards = referee.get("/api/game").json["game"]["view"]["cards"]
        assert [card["status"] for card in cards if card["tag"] == MORAY] == ["sunk"]
    yield
    act(referee, "end_go")
    yield
    act(referee, "next_turn")
    in_secret()
    yield
    post(referee, "/api/game/end", reason="Time")
    yield


ORDERS = [
    {"id": "1", "action": {"type": "seal_estimate", "firer": DART, "target": EMBER, "estimate_in": "5'"}},
    {"action": {"type": "seal_estimate", "firer": DART, "target": MORAY, "estimate_in": 30}},
    {"action": {"type": "seal_estimate", "firer": DART, "target": MORAY, "estimate_in": None}},
    {"action": {"type": "seal_estimate", "firer": LION, "target": TIGER, "estimate_in": 500}},
    {"action": {"type": "seal_estimate", "firer": MORAY, "target": LION, "estimate_in": 5}},
    {"action": {"type": "submarine_order", "boat": OTTER, "north_in": 3}},
    {"action": {"type": "submarine_order", "boat": MORAY}},
    {"action": {"type": "submarine_order", "boat": MORAY, "side": "Red"}},
    {"action": {"type": "depth_charge", "ship": DART}},
    {"action": {"type": "fire", "firer": LION, "target": MORAY, "estimate_in": 5}},
]


def whole(response):
    with response:
        body = b"" if response.mimetype == "text/event-stream" else response.data
        return response.status_code, sorted(h for h in response.headers if h[0] != "Date"), body


@pytest.fixture
def play(lookout, clock, tmp_path_factory, monkeypatch):
    apps = []

    def play(world):
        monkeypatch.setattr("secrets.token_hex", lambda size=None: token_hex(size) if size else world.seed)
        folder = tmp_path_factory.mktemp("hall")
        apps.append(app := create_app(lookout, Access(folder), folder, clock=clock))
        referee = signed_in(app)
        begin(referee, POSES | {TIGER: world.tiger}, moray=world.moray)
        assert app.extensions["foretop"].library.current.record.header.seed == world.seed
        return app, join(referee, "Blue"), steps(world, referee, join(referee, "Red"))

    yield play
    for app in apps:
        close_games(app)


def answers(app, blue, script):
    board, heard = app.test_client(), []
    table = [
        route for route in routes(app) if route[:2] != ("DELETE", "/api/side") and "openapi" not in route[1]
    ]
    for _ in script:
        heard += [whole(blue.post("/api/side/actions", json=order)) for order in ORDERS]
        if app.extensions["foretop"].library.current.record.outcome:
            # The end of the game opens the review, which is meant to give everything away.
            table = [route for route in table if "/side/review/" not in route[1]]
        heard += [
            whole(c.open(path, method=method, json={})) for c in (blue, board) for method, _, path in table
        ]
    return heard


def test_every_answer_is_the_same(play):
    quiet, busy = answers(*play(QUIET)), answers(*play(BUSY))
    assert quiet == busy
    assert {code for code, _, _ in quiet} >= {200, 401, 403, 409, 422}
    assert any(b"Dart drops depth charges" in body and b"Tiger: hit" in body for _, _, body in quiet)


def test_the_comparison_would_notice_a_difference(play):
    """Here Dart's estimate hits."""
    assert answers(*play(QUIET)) != answers(*play(replace(QUIET, tiger=Pose(0, 69, 0))))


def test_an_order_follows_moves_that_the_disk_refused_and_says_nothing_of_them(
    app, referee, lookout, monkeypatch
):
    def refuse(*_, **__):
        raise StorageError("/secret/place is full.")

    begin(referee)
    blue, order = join(referee, "Blue"), {"action": {"type": "submarine_order", "boat": OTTER}}
    with monkeypatch.context() as patch:
        patch.setattr(GameFile, "commit", refuse)
        with_nothing_waiting = whole(blue.post("/api/side/actions", json=order))
        lookout.report(moved(EMBER, POSES[EMBER], Pose(60, 64, 0)))
        assert whole(blue.post("/api/side/actions", json=order)) == with_nothing_waiting
    assert with_nothing_waiting[0] == 409
    assert b"secret" not in with_nothing_waiting[2]
    post(blue, "/api/side/actions", **order)
    kinds = [line["kind"] for line in referee.get("/api/game/log?limit=2").json["entries"]]
    assert kinds == ["submarine_order", "move"]


@pytest.mark.parametrize("path", ["/api/side/events", "/api/board/events"])
def test_a_stream_sends_the_same_at_the_same_times(play, clock, path):
    def listen(app, blue, script):
        """A step falls every 0.375 s, and wakes the stream only if it changed the game."""
        library, began_s = app.extensions["foretop"].library, clock.now_s
        times_s, wakes = [began_s + 0.375 * number for number in range(1, 10)], []

        def wait(edition, timeout_s):
            deadline_s = clock.now_s + timeout_s
            while library.edition == edition and times_s and times_s[0] <= deadline_s:
                clock.now_s = times_s.pop(0)
                next(script)
            wakes.append(library.edition != edition)
            clock.now_s = clock.now_s if wakes[-1] else deadline_s

        library.wait, sent = wait, []
        with blue.get(path) as stream:
            while clock.now_s < began_s + 5:
                chunk = next(stream.response)
                sent.append((clock.now_s - began_s, chunk))
        return sent, sum(wakes)

    (quiet, few_wakes), (busy, more_wakes) = listen(*play(QUIET)), listen(*play(BUSY))
    assert few_wakes < more_wakes
    assert quiet == busy
    assert [time_s for time_s, chunk in quiet if b"event: beat" in chunk] == [1, 2, 3, 4, 5]
    assert len(quiet) >= 5 + 7

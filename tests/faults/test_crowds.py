"""Two referees at once, phones that vanish, more streams than threads, and a clock that jumps."""

import contextlib
import socket
import struct
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.devices import Device
from foretop.serving import run_server
from server import Access, Host, referee_path
from server.web import streams
from server.web.hosting import THREADS
from tests.support.lookouts import PATIENCE_S
from tests.support.servers import FIRE, begin_sample, done, entries
from vision.lookout import Watch


class Clock:
    """The date, which a test may change."""

    def __init__(self):
        self.lead_s, self._true = 0, time.time

    def __call__(self):
        return self._true() + self.lead_s


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(time, "time", clock := Clock())
    return clock


@pytest.fixture
def sign_in(tmp_path, clock):
    with (
        Host("127.0.0.1", 0) as host,
        run_server(host, Access(tmp_path), tmp_path, Watch(None), camera=False) as running,
    ):
        link = referee_path(running.app, 600)

        def sign_in():
            device = Device(host.port)
            device.ask(link)
            return device

        yield sign_in


@pytest.fixture
def referee(sign_in):
    begin_sample(device := sign_in())
    return device


def at_once(*requests):
    gate = threading.Barrier(len(requests))

    def send(device, *request):
        gate.wait()
        return device.ask(*request)

    with ThreadPoolExecutor(len(requests)) as pool:
        return sorted(pool.map(lambda each: send(*each), requests), key=lambda answer: answer[0])


def until(condition):
    deadline_s = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline_s
        time.sleep(0.1)


def test_two_referees_who_tap_the_same_button_act_once_and_the_second_is_told(referee, sign_in, in_full):
    other = sign_in()
    for _ in range(25 if in_full else 3):
        game = done(referee, "/api/game")["game"]
        turn = game["view"]["public"]["turn"]
        for path, body in [
            ("/api/game/actions", {"action": FIRE}),
            ("/api/game/undo", {}),
            ("/api/game/actions", {"action": {"type": "end_go"}}),
            ("/api/game/actions", {"action": {"type": "next_turn"}}),
        ]:
            seen = {"seen": entries(referee)}
            first, second = at_once(
                (referee, path, body | seen | {"id": f"laptop {seen}"}),
                (other, path, body | seen | {"id": f"phone {seen}"}),
            )
            assert (first[0], second[0], second[1]["code"]) == (200, 409, "out_of_turn")
            assert "another device" in second[1]["error"]
        assert done(other, "/api/game")["game"]["view"]["public"]["turn"] == turn + 1


def test_two_referees_who_do_different_things_are_both_heeded(referee, sign_in):
    seen, reply = {"seen": entries(referee)}, FIRE | {"firer": 10, "target": 1}
    answers = at_once(
        (referee, "/api/game/actions", {"action": FIRE, "id": "laptop"} | seen),
        (sign_in(), "/api/game/actions", {"action": reply, "id": "phone"} | seen),
    )
    assert sorted(answer["entry"] - seen["seen"] for _, answer in answers) == [1, 2]


def test_more_streams_than_threads_starve_nobody_and_vanished_phones_give_theirs_back(referee, monkeypatch):
    phones = [referee.invite("Blue", f"Player {number}") for number in range(30)]
    wanted = [(phone, "/api/side/events") for phone in phones] * 2
    wanted += [(referee, "/api/game/events"), (Device(referee.port), "/api/board/events")] * 40
    monkeypatch.setattr(streams, "LIFETIME_S", 6)
    outcomes = Counter()
    with contextlib.ExitStack() as held:
        for number, (device, path) in enumerate(wanted):
            try:
                stream = held.enter_context(device.listen(path))
            except ConnectionRefusedError as refusal:
                outcomes[str(refusal).split()[1]] += 1
                continue
            outcomes["200"] += 1
            # Some are switched off, and the rest fall asleep: they neither read nor hang up.
            if number % 3 == 0:
                stream.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                stream.close()
        assert len(wanted) > THREADS
        assert set(outcomes) == {"200", "503"}
        done(referee, "/api/game/actions", {"action": FIRE})
        assert "Resolute fires" in done(phones[-1], "/api/side")["game"]["news"][-1]["text"]
        until(lambda: not any(phone["listening"] for phone in done(referee, "/api/phones")["phones"]))
        phones[-1].listen("/api/side/events").close()


@pytest.mark.parametrize("lead_s", [-3600, 57 * 365 * 86400])
def test_an_alert_keeps_its_age_when_the_clock_jumps(referee, clock, lead_s):
    place = {"x_in": 72, "y_in": 40, "heading_rad": 0}
    done(referee, "/api/game/places", {"tag": 14, "place": place, "steamed": False})
    done(referee, "/api/game/actions", {"action": {"type": "launch", "ship": 5, "bearing_rad": 1.57}})
    clock.lead_s = lead_s
    log = done(referee, "/api/log")
    assert 0 <= log["now"] - log["calls"][0]["made_at"] < PATIENCE_S


@pytest.mark.parametrize("lead_s", [-55 * 365 * 86400, -3600, 400 * 86400])
def test_a_clock_that_jumps_changes_no_order_and_signs_nobody_out(referee, sign_in, clock, lead_s):
    phone, first = referee.invite("Blue", "A player"), done(referee, "/api/game")["id"]
    key = done(referee, "/api/phones/invitations", {"side": "Red"})["key"]
    with phone.listen("/api/side/events") as stream:
        clock.lead_s = lead_s
        shot = done(sign_in(), "/api/game/actions", {"action": FIRE})["entry"]
        heard = b""
        while b"Resolute fires" not in heard:
            heard += (part := stream.recv(1 << 16))
            assert part
    done(Device(referee.port), "/api/side", {"key": key, "name": "Latecomer"})
    assert done(referee, "/api/game/log")["entries"][0]["entry"] == shot
    assert "Resolute fires" in done(referee, f"/api/reviews/{first}/review.json")["beats"][-1]["text"]
    assert done(referee, f"/api/reviews/{first}/chart.svg").startswith(b"<")
    second = begin_sample(referee)
    assert [game["id"] for game in done(referee, "/api/games")["games"]] == [second, first]

"""The server is killed at random moments while a referee and two phones act as fast as it answers.

Each sender then repeats the request that was cut off, as the pages do. Every acknowledged request must be in
its game's file once, with the answer that was given.
"""

import itertools
import random
import shutil
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException

from game import Game
from tests.support.servers import FIRE, begin_sample, done, refereed

KILLS_A_GAME = 20


def referees_play(chance):
    while True:
        yield "/api/game/actions", {"action": {"type": "next_turn"}}
        for _ in range(4):
            place = {"x": chance.uniform(40, 60), "y": chance.uniform(50, 80), "heading": 90}
            yield "/api/game/places", {"tag": 1, "place": place}
            yield "/api/game/actions", {"action": FIRE | {"estimate": chance.randint(20, 90)}}
        yield "/api/game/undo", {}


def players_play(chance, firer, target):
    while True:
        sealed = {
            "type": "seal_estimate",
            "firer": firer,
            "target": target,
            "estimate": chance.randint(20, 90),
        }
        yield "/api/side/actions", {"action": sealed}


class Sender:
    def __init__(self, name, device, play):
        self.device, self.acknowledged, self._cut_off = device, {}, []
        self._play = ((path, body | {"id": f"{name}/{n}"}) for n, (path, body) in enumerate(play))

    def send_until_cut_off(self):
        for path, body in itertools.chain(self._cut_off, self._play):
            try:
                status, answer = self.device.ask(path, body)
            except (OSError, HTTPException):
                self._cut_off = [(path, body)]
                return
            assert status < 500, answer
            if status == 200:
                self.acknowledged[body["id"]] = answer.get("entry")


def check(path, senders):
    with Game.open(path, clock=time.time, writable=False) as game:
        logged = [(e.request[0], number) for number, e in enumerate(game.record.entries, 1) if e.request]
    assert max(Counter(id for id, _ in logged).values()) == 1
    numbers = dict(logged)
    for sender in senders:
        assert sender.acknowledged.keys() <= numbers.keys()
        assert all(entry in (None, numbers[id]) for id, entry in sender.acknowledged.items())


def test_no_acknowledged_action_is_lost_and_the_file_always_opens(tmp_path, in_full):
    chance, data, copy, everybody, mid_write = random.Random(1), tmp_path / "data", tmp_path / "copy", [], 0
    for kill in range(kills := 200 if in_full else 3):
        with refereed(data) as (server, referee), ThreadPoolExecutor(3) as pool:
            if kill % KILLS_A_GAME == 0:
                name = f"{begin_sample(referee)}.foretop"
                senders = [
                    Sender("referee", referee, referees_play(random.Random(kill))),
                    Sender("blue", referee.invite("Blue", "Blue"), players_play(random.Random(kill), 1, 10)),
                    Sender("red", referee.invite("Red", "Red"), players_play(random.Random(kill), 10, 1)),
                ]
                everybody += senders
            state = done(referee, "/api/game")
            assert (f"{state['id']}.foretop", state["trouble"]) == (name, None)
            for sender in senders:
                sender.device.port = referee.port
            sending = [pool.submit(sender.send_until_cut_off) for sender in senders]
            time.sleep(chance.uniform(0.05, 0.4))
            server.process.kill()
            for each in sending:
                each.result()
        # A copy, so that it is the next server that has to recover the real one.
        shutil.rmtree(copy, ignore_errors=True)
        copy.mkdir()
        for part in (data / "games").glob(f"{name}*"):
            shutil.copy(part, copy)
        mid_write += any(journal.stat().st_size for journal in copy.glob("*-journal"))
        check(copy / name, senders)
    acknowledged = sum(len(sender.acknowledged) for sender in everybody)
    print(f"{kills} kills, {mid_write} in the midst of a write; {acknowledged} actions acknowledged")
    assert acknowledged

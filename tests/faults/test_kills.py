"""The server is killed at random moments while a referee and two phones act as fast as it answers.

Each sender then repeats the request that was cut off, as the pages do. Every acknowledged request must be in
its game's file once, with the answer that was given. The saved positions must be those that the log comes to,
and the backup must be an earlier stage of the game. Meanwhile somebody downloads it again and again.
"""

import contextlib
import itertools
import lzma
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException

from game import Game
from game.storage.log_reader import check_game
from tests.promises.pinned_record import PINNED, differences, read_pinned, shown
from tests.support.games import assert_replays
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


def download_until_cut_off(referee, game):
    with contextlib.suppress(OSError, HTTPException):
        for path in itertools.cycle([f"/api/library/games/{game}", "/api/archive"]):
            referee.ask(path)


def check(path, senders):
    check_game(path)
    with Game.open(path, clock=time.time, writable=False) as game:
        assert_replays(game.record)
        if (backup := path.parent / "backups" / path.name).exists():
            check_game(backup)
            with Game.open(backup, clock=time.time, writable=False) as earlier:
                assert earlier.record.entries[:] == game.record.entries[: earlier.record.count]
        logged = [(e.request[0], number) for number, e in enumerate(game.record.entries, 1) if e.request]
    assert max(Counter(id for id, _ in logged).values()) == 1
    numbers = dict(logged)
    for sender in senders:
        assert sender.acknowledged.keys() <= numbers.keys()
        assert all(entry in (None, numbers[id]) for id, entry in sender.acknowledged.items())


def test_no_acknowledged_action_is_lost_and_the_file_always_opens(tmp_path, in_full):
    chance, data, copy, everybody, mid_write = random.Random(1), tmp_path / "data", tmp_path / "copy", [], 0
    drafts = 0
    for kill in range(kills := 200 if in_full else 3):
        with refereed(data) as (server, referee), ThreadPoolExecutor(4) as pool:
            assert not list(data.rglob(".*"))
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
            sending.append(pool.submit(download_until_cut_off, referee, state["id"]))
            time.sleep(chance.uniform(0.05, 0.4))
            server.process.kill()
            for each in sending:
                each.result()
        # A copy, so that it is the next server that has to recover the real one.
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(data / "games", copy)
        mid_write += any(journal.stat().st_size for journal in copy.rglob("*.foretop-wal"))
        drafts += any(copy.rglob(".*"))
        check(copy / name, senders)
    acknowledged = sum(len(sender.acknowledged) for sender in everybody)
    print(
        f"{kills} kills, {mid_write} in a write and {drafts} in a copy; {acknowledged} actions acknowledged"
    )
    assert acknowledged


CONVERTER = """
import sys
from pathlib import Path
from game import Game

print(flush=True)
Game.open(Path(sys.argv[1]), clock=float).close()
"""


def test_a_conversion_that_is_killed_loses_nothing_and_leaves_nothing(tmp_path, in_full):
    chance, then = random.Random(1), read_pinned("hms")["played"][0]
    original, path = lzma.decompress((PINNED / "hms-0.foretop.xz").read_bytes()), tmp_path / "old.foretop"
    stages, whole_s = Counter(), 60.0
    for _ in range(101 if in_full else 4):
        path.write_bytes(original)
        with subprocess.Popen([sys.executable, "-c", CONVERTER, path], stdout=subprocess.PIPE) as converter:
            converter.stdout.readline()
            began_s = time.monotonic()
            # The first is let finish, so that the rest can be killed near the end, when the files change.
            with contextlib.suppress(subprocess.TimeoutExpired):
                converter.wait(whole_s * chance.uniform(0.5, 1) if stages else whole_s)
            whole_s = whole_s if stages else time.monotonic() - began_s
            converter.kill()
        stages["before" if path.read_bytes() == original else "after"] += 1
        with Game.open(path, clock=float) as game:
            assert list(differences(then, shown(game.record, views_every=15))) == []
        assert sorted(each.name for each in tmp_path.iterdir()) == ["old.foretop", "old.foretop.format1"]
        kept = tmp_path / "old.foretop.format1"
        assert kept.read_bytes() == original
        kept.unlink()
    print(f"Conversions killed before and after the new file was in place: {stages}")

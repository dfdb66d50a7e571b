"""The demo's game in this process, for tests that play it through the camera.

with demo_of(tmp_path, poses={1: Pose(60, 60, 0), 2: None}) as demo:
    page.goto(demo.link)
    demo.move(1, Pose(60, 70, 0))    # returns once the game has heard of it
"""

import contextlib
import math
import time
from dataclasses import dataclass

from foretop.demo.game import GameDemo, game_demo
from server import Host, referee_path
from tests.support.lookouts import PATIENCE_S


@dataclass(frozen=True)
class Rehearsal(GameDemo):
    @property
    def origin(self):
        return self.server.host.local_origin

    @property
    def link(self):
        """Signs in the referee."""
        return self.origin + referee_path(self.server.app, math.inf)

    @property
    def view(self):
        record = self.record
        return record.rules.referee_view(record.now.state, record.now.floor)

    def until(self, condition):
        deadline_s = time.monotonic() + PATIENCE_S
        while not (found := condition()):
            assert time.monotonic() < deadline_s, "the demo never got there"
            time.sleep(0.05)
        return found

    def is_seen(self, tag):
        """Whether the camera has told the game where the model now is."""
        truth, seen = self.hall.pose(tag), self.record.now.lying.get(tag)
        if truth is None or seen is None:
            return truth is seen
        turned_rad = math.remainder(truth.heading_rad - seen.heading_rad, math.tau)
        return truth.distance_to(seen.pose) < 0.5 and abs(turned_rad) < 0.1

    def move(self, tag, pose):
        """Puts a model down, or with None takes it away."""
        self.hall.move(tag, pose)
        self.until(lambda: self.is_seen(tag))


@contextlib.contextmanager
def demo_of(folder, rules="sampson", *, poses=None, seed="tests", playing=False):
    """With no poses it is the demo's own turn 2. Give some, or {}, for turn 1 with no torpedoes running."""
    with (
        Host("127.0.0.1", 0) as host,
        game_demo(host, folder, rules, playing=playing, seed=seed, poses=poses) as demo,
    ):
        rehearsal = Rehearsal(demo.server, demo.hall)
        rehearsal.until(lambda: all(rehearsal.is_seen(piece.tag) for piece in demo.hall.fleet))
        yield rehearsal

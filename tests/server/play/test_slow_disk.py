"""The camera reports while the disk is stuck. The test's own thread plays the camera's."""

import itertools
import threading
import time

import pytest

from game import Game
from game.storage.game_file import GameFile
from server import close_games
from tabletop import Pose
from tests.support.games import DART, EMBER, POSES
from tests.support.lookouts import moved
from tests.support.routes import act, begin


@pytest.fixture
def disk(referee, monkeypatch):
    """Every write waits until this event is set, and notes its thread in `writers`."""
    begin(referee)
    free = threading.Event()
    free.writers = set()

    def stuck(write):
        def wait_and_write(*arguments, **options):
            free.writers.add(threading.current_thread())
            assert free.wait(30)
            return write(*arguments, **options)

        return wait_and_write

    monkeypatch.setattr(GameFile, "commit", stuck(GameFile.commit))
    yield free
    free.set()


def report_moves(lookout):
    poses = [POSES[EMBER], *(Pose(60, 61 + 3 * step, 0) for step in range(5))]
    for start, end in itertools.pairwise(poses):
        lookout.report(moved(EMBER, start, end))
    return [pose.y_in for pose in poses[1:]]


def test_the_camera_does_not_wait_and_stopping_saves_all_that_it_reported_in_order(app, lookout, disk):
    game = app.extensions["foretop"].library.current
    before = len(game.record.entries)
    places = report_moves(lookout)
    assert len(game.record.entries) == before
    threading.Timer(0.1, disk.set).start()
    close_games(app)
    assert threading.current_thread() not in disk.writers
    with Game.open(game.path, clock=time.time, writable=False) as saved:
        last = len(saved.record.entries)
        assert [
            saved.record.floor_at(entry)[EMBER].pose.y_in for entry in range(last - 4, last + 1)
        ] == places


def test_a_change_comes_after_the_moves_that_were_reported_before_it(referee, lookout, disk):
    report_moves(lookout)
    threading.Timer(0.1, disk.set).start()
    act(referee, "next_turn")
    kinds = [line["kind"] for line in referee.get("/api/game/log?limit=6").json["entries"]]
    assert kinds == ["next_turn"] + ["move"] * 5


def test_a_read_waits_a_moment_for_the_moves_but_not_for_ever(referee, lookout, disk):
    def range_to_ember():
        return next(
            each for each in referee.get(f"/api/game/ranges/{DART}").json["ranges"] if each["to"] == EMBER
        )["range"]

    before = range_to_ember()
    places = report_moves(lookout)
    assert range_to_ember() == before
    threading.Timer(0.1, disk.set).start()
    assert range_to_ember() == pytest.approx(POSES[DART].distance_to(Pose(60, places[-1], 0)))

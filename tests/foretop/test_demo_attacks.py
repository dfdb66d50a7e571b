"""The demo that has no game, whose player stages torpedo attacks."""

import itertools

from foretop.demo.hall import frames_in
from foretop.demo.staged_attacks import FLEET, STATIONS, StagedAttacks, staged_hall
from tabletop import Pose
from tabletop.geometry.interceptions import Verdict
from vision.tracking import Interception, Tracker


def play(hall, seconds):
    """The true poses at each frame, with nothing photographed."""
    for _ in zip(frames_in(seconds), StagedAttacks(hall).script(), strict=False):
        yield {piece.tag: hall.pose(piece.tag) for piece in FLEET}


def test_the_first_half_minute_has_every_kind_of_call():
    hall = staged_hall(paced=False)
    tracker, script = Tracker(hall.watch().calibration, FLEET), StagedAttacks(hall).script()
    frames = itertools.takewhile(lambda frame: frame.time_s < 30, hall.open_camera().frames())
    verdicts = set()
    for frame in frames:
        next(script)
        verdicts |= {
            event.verdict for event in tracker.update(frame).events if isinstance(event, Interception)
        }
        if verdicts == set(Verdict):
            break
    assert verdicts == set(Verdict)


def test_ships_and_torpedoes_are_still_busy_after_half_an_hour():
    late = list(play(staged_hall(), 1800))[-len(frames_in(300)) :]
    busy = {piece.tag for piece in FLEET if len({poses.get(piece.tag) for poses in late}) > 2}
    assert len(busy & STATIONS.keys()) >= 10
    assert len(busy - STATIONS.keys()) >= 3


def test_the_players_leave_a_dragged_ship_alone_and_can_start_paused(monkeypatch):
    monkeypatch.setattr("foretop.demo.hall._LEFT_ALONE_S", 3600)
    hall = staged_hall()
    hall.move(1, Pose(108, 70, 0))
    assert {poses[1] for poses in play(hall, 60)} == {Pose(108, 70, 0)}
    first, *_, last = play(staged_hall(playing=False), 20)
    assert first == last

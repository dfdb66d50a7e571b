import itertools

from foretop.demo.battle import FLEET, OPTICS, STATIONS, DemoBattle
from foretop.demo.players import Players
from tabletop import Pose
from tabletop.geometry.interceptions import Verdict
from vision.simulator import Hall
from vision.tracking import Interception, Tracker


def play(battle, seconds):
    """The true poses at each quarter of a second, with nothing photographed."""
    hall, players = Hall(OPTICS, FLEET), Players(FLEET, battle)
    for tick in range(seconds * 4):
        players.set_out(hall, tick / 4)
        yield dict(hall.poses)


def test_the_first_half_minute_has_every_kind_of_call():
    battle = DemoBattle()
    tracker = Tracker(battle.watch().calibration, FLEET)
    frames = itertools.takewhile(lambda frame: frame.time_s < 30, battle.open_camera(paced=False).frames())
    verdicts = set()
    for frame in frames:
        verdicts |= {
            event.verdict for event in tracker.update(frame).events if isinstance(event, Interception)
        }
        if verdicts == set(Verdict):
            break
    assert verdicts == set(Verdict)


def test_ships_and_torpedoes_are_still_busy_after_half_an_hour():
    late = list(play(DemoBattle(), 1800))[-1200:]
    busy = {piece.tag for piece in FLEET if len({poses.get(piece.tag) for poses in late}) > 2}
    assert len(busy & STATIONS.keys()) >= 10
    assert len(busy - STATIONS.keys()) >= 3


def test_the_players_leave_a_dragged_ship_alone_and_can_start_paused(monkeypatch):
    monkeypatch.setattr("foretop.demo.battle._LEFT_ALONE_S", 3600)
    battle = DemoBattle()
    battle.move(1, Pose(108, 70, 0))
    assert {poses[1] for poses in play(battle, 60)} == {Pose(108, 70, 0)}
    first, *_, last = play(DemoBattle(playing=False), 20)
    assert first == last

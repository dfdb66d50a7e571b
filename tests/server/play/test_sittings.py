"""A game outlasts what happens between sittings: a new floor, calibration, fleet or player."""

from dataclasses import replace

import pytest

from calibration.orienting import reframed
from server import Access, close_games, create_app
from tabletop import Fleet, Pose
from tests.support.games import DART, DOWEL, EMBER, LION, OTTER, PIECES, POSES, TIGER
from tests.support.lookouts import moved, placed
from tests.support.routes import act, begin, join, place, post, signed_in
from vision.tracking import Arrival, State, Whereabouts

SHOT = {"type": "fire", "firer": LION, "target": TIGER, "estimate": 78}
NEXT_WEEK = {LION: Pose(20, 30, 1), DART: Pose(5, 5, 0), TIGER: Pose(0, 95, 0), EMBER: Pose(33, 70, 2)}


class Club:
    def __init__(self, app, lookout, folder, clock):
        self.app, self.lookout, self._folder, self._clock = app, lookout, folder, clock
        self.referee, self._report = signed_in(app), lookout.outlook.report

    def restart(self, poses):
        close_games(self.app)
        self.app = create_app(self.lookout, Access(self._folder), self._folder, clock=self._clock)
        self.referee = signed_in(self.app)
        self.show(poses)

    def show(self, poses, *events):
        """The camera finds the pieces there."""
        pieces = {tag: Whereabouts(State.RESTING, placed(tag, pose)) for tag, pose in poses.items()}
        self.lookout.change(report=replace(self._report, pieces=pieces))
        self.lookout.tell(*(events or (Arrival(tag, placed(tag, pose), 0) for tag, pose in poses.items())))

    def list_fleet(self, pieces, poses=POSES):
        self.lookout.assign(replace(self.lookout.outlook.watch, fleet=Fleet(pieces)))
        self.show(poses)

    @property
    def state(self):
        return self.referee.get("/api/game?form=stored").json

    @property
    def floor(self):
        return {each["tag"]: (each["x_in"], each["y_in"]) for each in self.state["game"]["floor"]}

    @property
    def errands(self):
        return {
            each["tag"]: (each["place"]["x_in"], each["place"]["y_in"])
            for each in self.state["game"]["put_back"]
        }

    def card(self, tag):
        return next(each for each in self.state["game"]["view"]["cards"] if each["tag"] == tag)

    def fire(self, **changes):
        return self.referee.post("/api/game/actions", json={"action": SHOT | changes}).json


def points(poses):
    return {tag: (pose.x_in, pose.y_in) for tag, pose in poses.items()}


def but(tag, **changes):
    return [replace(piece, **changes) if piece.tag == tag else piece for piece in PIECES]


@pytest.fixture
def club(app, lookout, tmp_path, clock, request):
    club = Club(app, lookout, tmp_path, clock)
    rules = getattr(request, "param", "sampson")
    begin(club.referee, {}, rules=rules, **({"house_rules": {}} if rules == "one-hour" else {}))
    yield club
    close_games(club.app)


@pytest.fixture
def armed(club):
    """Dart's torpedo lies ahead of her, where next week's battleship will be put down."""
    club.show(POSES | {DOWEL: Pose(0, 95, 0)})
    act(club.referee, "launch", ship=DART, torpedo=DOWEL, force=True)
    return club


def test_next_weeks_ships_are_not_entered_in_last_weeks_game(armed):
    before = armed.state["game"]
    armed.restart(NEXT_WEEK)
    armed.show(NEXT_WEEK | {LION: Pose(20, 40, 1)}, moved(LION, NEXT_WEEK[LION], Pose(20, 40, 1)))
    after = armed.state
    assert after["paused"] == {"in_place": 0, "ships": 4}
    assert (after["game"]["entries"], after["game"]["view"]["cards"]) == (
        before["entries"],
        before["view"]["cards"],
    )
    assert armed.fire()["code"] == "measurement_needed"


def test_a_paused_game_is_laid_out_again_without_a_move_or_an_alert(armed):
    floor = armed.floor
    armed.restart(NEXT_WEEK)
    post(armed.referee, "/api/game/put-back")
    assert (armed.state["paused"], armed.errands) == (None, floor)
    armed.show(POSES | {DOWEL: Pose(0, 95, 0)})
    assert (armed.errands, armed.floor, armed.state["game"]["view"]["questions"]) == ({}, floor, [])
    assert "hit" in armed.fire()["results"][0]["summary"]


def test_the_referee_may_play_on_as_the_pieces_lie(club):
    club.restart(NEXT_WEEK)
    assert club.referee.post("/api/game/play-on", json={}).status_code == 204
    assert (club.state["paused"], club.floor) == (None, points(NEXT_WEEK))


@pytest.mark.parametrize("club", ["sampson", "measuring"], indirect=True)
def test_a_restart_on_the_same_floor_goes_straight_on_with_what_moved_meanwhile(club):
    club.restart(later := POSES | {LION: Pose(0, 9, 0)})
    assert (club.state["paused"], club.floor) == (None, points(later))


def test_packing_away_under_the_camera_loses_no_place(club):
    club.fire()
    heap = {LION: Pose(100, 100, 0), DART: Pose(104, 100, 0)}
    club.show(heap, *(moved(tag, POSES[tag], pose) for tag, pose in heap.items()))
    club.restart(heap)
    assert club.state["paused"] == {"in_place": 0, "ships": 4}
    post(club.referee, "/api/game/put-back")
    assert club.errands == points(POSES)


def test_a_ship_that_was_dragged_meanwhile_takes_the_cameras_place_when_it_is_heeded_again(club):
    settings = club.state["game"]["settings"]
    club.referee.put("/api/game/settings", json={"settings": settings | {"camera": False}})
    place(club.referee, DART, Pose(22, 50, 0))
    club.referee.put("/api/game/settings", json={"settings": settings})
    assert club.floor == points(POSES)


@pytest.mark.parametrize("club", ["one-hour"], indirect=True)
def test_a_submarine_that_joins_late_is_hidden_among_her_markers(club):
    markers = [replace(PIECES[2], tag=tag, name=f"Marker {tag}", type="periscope") for tag in (20, 21)]
    club.list_fleet([*PIECES, *markers, replace(PIECES[2], tag=7, name="Seal")])
    told = [post(club.referee, "/api/game/fleet/join", tag=tag)["results"][0] for tag in (20, 21, 7)][-1]
    assert {"Seal is marker 20.", "Seal is marker 21."} & {each["text"] for each in told["announcements"]}


def test_a_game_keeps_its_frame_through_a_new_calibration(armed):
    lookout, before = armed.lookout, armed.state["game"]
    watch, origin = lookout.outlook.watch, Pose(70, -40, 1.5)
    lookout.assign(replace(watch, calibration=reframed(watch.calibration, origin)))
    armed.show({tag: Pose(*origin.local_from_floor(pose.point_in), -1.5) for tag, pose in POSES.items()})
    for anchor, was in zip(lookout.outlook.watch.calibration.anchors, watch.calibration.anchors, strict=True):
        assert anchor.pose.point_in == pytest.approx(was.pose.point_in, abs=1e-6)
    armed.show(POSES | {DOWEL: Pose(0, 95, 0)})
    assert (armed.state["paused"], armed.state["game"]) == (None, before)


def test_a_corrected_hull_is_not_shot_at_until_the_game_adopts_it(club):
    club.show(end_on := POSES | {TIGER: Pose(78, 0, 1.5708)})
    club.list_fleet(but(TIGER, length_in=10.0, tag_from_bow_in=5.0), end_on)
    assert club.state["fleet"]["changes"][0].startswith("The length of Tiger is now 10")
    assert club.fire(estimate=86)["code"] == "measurement_needed"
    post(club.referee, "/api/game/fleet/adopt")
    assert club.state["fleet"]["changes"] == []
    assert club.fire(estimate=86)["results"][0]["facts"][0]["verdict"] == "over"


def test_swapped_tags_never_log_one_ships_move_as_anothers(club):
    swap = {LION: TIGER, TIGER: LION}
    swapped = {swap.get(tag, tag): pose for tag, pose in POSES.items()}
    club.list_fleet([replace(piece, tag=swap.get(piece.tag, piece.tag)) for piece in PIECES], swapped)
    assert (len(club.state["fleet"]["changes"]), club.floor) == (2, points(POSES))
    post(club.referee, "/api/game/fleet/adopt")
    club.show(swapped | {TIGER: Pose(0, 9, 0)}, moved(TIGER, POSES[LION], Pose(0, 9, 0)))
    assert club.floor == points(POSES) | {LION: (0, 9)}
    lines = club.referee.get(f"/api/game/log?tag={LION}").json["entries"]
    assert lines[0]["text"].startswith("Lion moves 9")
    assert not any("Tiger" in line["text"] for line in lines)


def test_a_latecomer_gets_a_ship_and_a_leaver_hands_over(club):
    club.list_fleet([*PIECES, replace(PIECES[1], tag=7, name="Swift")], POSES | {7: Pose(30, 0, 0)})
    assert ([each["name"] for each in club.state["fleet"]["newcomers"]], 7 in club.floor) == (
        ["Swift"],
        False,
    )
    post(club.referee, "/api/game/fleet/join", tag=7, player="Cy")
    assert (club.card(7)["player"], club.floor[7]) == ("Cy", (30, 0))
    assert club.fire(firer=7, estimate=20)["results"][0]["facts"][0]["player"] == "Cy"
    post(club.referee, "/api/game/fleet/hand-over", tags=[7, LION], player="Di")
    phone = join(club.referee, "Blue").get("/api/side").json["game"]["view"]
    assert {each["tag"]: each["player"] for each in phone["cards"]} == {
        LION: "Di",
        DART: "",
        OTTER: "",
        7: "Di",
    }
    post(club.referee, "/api/game/undo")
    assert club.card(7)["player"] == "Cy"
    assert club.referee.post("/api/game/fleet/join", json={"tag": 7}).status_code == 422


def test_play_again_starts_one_fresh_game_and_guides_the_opening_layout(club):
    first, scenario = club.state["id"], club.referee.get("/api/game/setup").json["scenario"]
    club.show(later := POSES | {LION: Pose(0, 9, 0)}, moved(LION, POSES[LION], Pose(0, 9, 0)))
    act(club.referee, "adjust", ship=TIGER, dp=5)
    post(club.referee, "/api/game/end")
    again = [post(club.referee, "/api/games/again", id="again", game=first)["id"] for _ in range(2)]
    assert again[0] == again[1] != first
    assert club.referee.get("/api/game/setup").json["scenario"] == scenario
    club.show(later)
    assert (club.card(TIGER)["stats"][0]["value"], club.errands) == (250, {LION: (0, 0)})
    club.show(POSES, moved(LION, later[LION], POSES[LION]))
    assert (club.errands, club.floor) == ({}, points(POSES))

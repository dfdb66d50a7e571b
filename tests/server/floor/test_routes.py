import json
import math
from dataclasses import replace

import pytest

from server import create_app, referee_path
from server.auth.roles import Role
from server.web.streams import LIFETIME_S, MOST_STREAMS
from tabletop import Pose, Units
from vision.lookout import Watch
from vision.tracking import Footing, State


def stale_tags(referee):
    return {piece["tag"] for piece in referee.get("/api/state").json["pieces"] if piece["stale"]}


def next_state(stream):
    return json.loads(next(stream.response).decode().partition("event: state\ndata: ")[2])


def use_units(lookout, units):
    watch = lookout.outlook.watch
    lookout.change(watch=replace(watch, calibration=replace(watch.calibration, units=units)))


def test_a_range_is_mast_to_mast_and_leaves_out_torpedoes(referee):
    (line,) = referee.get("/api/ranges/1").json["ranges"]
    assert line == {
        "from": 1,
        "to": 2,
        "range": 50,
        "sigma": 0.2,
        "bearing": 36.87,
        "bearing_sigma": 0.23,
        "relative_bearing": -53.13,
        "relative_bearing_sigma": 0.23,
        "stale": False,
    }


@pytest.mark.parametrize("tag", [3, 77])
def test_there_is_no_range_from_a_ship_that_was_never_seen(referee, tag):
    assert referee.get(f"/api/ranges/{tag}").status_code == 404


def test_lengths_are_in_the_floors_units(referee, lookout):
    before = referee.get("/api/chart").json
    use_units(lookout, Units.CENTIMETRES)
    chart, state = referee.get("/api/chart").json, referee.get("/api/state").json
    assert chart["units"] == "cm"
    assert chart["edition"] == state["edition"] != before["edition"]
    assert chart["pieces"][0]["outline"][0] == [0, 25.4]
    assert chart["floor"]["bounds"] == pytest.approx(
        [edge * 2.54 for edge in before["floor"]["bounds"]], abs=1e-3
    )
    assert (state["pieces"][1]["x"], state["pieces"][1]["y"]) == (76.2, 101.6)
    assert referee.get("/api/ranges/1").json["ranges"][0]["range"] == 127


@pytest.mark.parametrize(("hidden_s", "stale"), [(0.5, False), (12, True)])
def test_a_hidden_ship_turns_stale_after_a_moment(referee, lookout, clock, hidden_s, stale):
    report = lookout.outlook.report
    hidden = replace(report.pieces[2], state=State.HIDDEN, lost_s=clock() - hidden_s)
    lookout.change(report=replace(report, pieces={**report.pieces, 2: hidden}))
    assert stale_tags(referee) == ({2} if stale else set())
    assert referee.get("/api/state").json["pieces"][1]["age_s"] == hidden_s
    assert [referee.get(f"/api/ranges/{tag}").json["ranges"][0]["stale"] for tag in (1, 2)] == [stale, stale]


def test_a_tag_seen_twice_is_stale_at_once(referee, lookout):
    lookout.change(report=replace(lookout.outlook.report, duplicates=frozenset({2})))
    assert stale_tags(referee) == {2}


def test_no_range_is_fresh_while_the_camera_is_adrift(referee, lookout):
    report = lookout.outlook.report
    lookout.change(report=replace(report, health=replace(report.health, footing=Footing.LOST)))
    assert referee.get("/api/state").json["camera"]["condition"] == "adrift"
    assert referee.get("/api/ranges/1").json["ranges"][0]["stale"]


def test_only_a_hidden_piece_can_be_cleared_and_then_it_has_no_range(referee, lookout):
    def become(state):
        report = lookout.outlook.report
        piece = replace(report.pieces[2], state=state, lost_s=0)
        lookout.change(report=replace(report, pieces={**report.pieces, 2: piece}))

    become(State.HIDDEN)
    assert [referee.delete(f"/api/pieces/{tag}").status_code for tag in (1, 2, 3)] == [409, 204, 404]
    assert lookout.cleared == [2]
    become(State.OFF_FLOOR)
    assert referee.get("/api/state").json["off_floor"] == [2]
    assert referee.get("/api/ranges/1").json["ranges"] == []


def test_a_silent_camera_makes_everything_stale(referee, clock):
    clock.now_s += 5
    assert stale_tags(referee) == {1, 2, 100}
    assert referee.get("/api/state").json["camera"]["age_s"] == 5


def test_a_fault_is_passed_on_while_the_server_stays_healthy(referee, lookout):
    lookout.change(fault="Reseat the cable.")
    lookout.jpeg = None
    assert stale_tags(referee) == {1, 2, 100}
    assert referee.get("/api/state").json["camera"]["message"] == "Reseat the cable."
    assert referee.get("/api/pictures/floor.jpg").json == {"error": "Reseat the cable."}
    assert referee.get("/healthz").json == {"status": "ok"}


def test_with_nothing_set_up_the_chart_says_what_to_do(referee, lookout):
    lookout.change(watch=Watch(None, wanting=("Calibrate.",)), report=None, heard_s=None)
    chart = referee.get("/api/chart").json
    assert (chart["floor"], chart["pieces"], chart["wanting"]) == (None, [], ["Calibrate."])
    assert referee.get("/api/state").json["camera"]["condition"] == "starting"


def test_the_stream_beats_with_fresh_ages_and_ends_by_itself(referee, clock):
    with referee.get("/api/events") as stream:
        assert next_state(stream) == referee.get("/api/state").json
        clock.now_s += 2
        assert next_state(stream)["camera"]["age_s"] == 2
        clock.now_s += LIFETIME_S
        assert next(stream.response, None) is None


def test_signing_out_ends_the_stream(referee):
    with referee.get("/api/events") as stream:
        next_state(stream)
        referee.delete("/api/session")
        assert next(stream.response, None) is None


def test_a_closed_stream_frees_its_place(referee):
    streams = [referee.get("/api/events") for _ in range(MOST_STREAMS[Role.REFEREE])]
    assert referee.get("/api/events").status_code == 503
    streams.pop().close()
    streams.append(referee.get("/api/events"))
    assert {stream.status_code for stream in streams} == {200}
    for stream in streams:
        stream.close()


def test_the_demo_moves_a_ship_in_the_floors_units(referee, lookout, moves):
    use_units(lookout, Units.FEET)
    assert referee.put("/api/demo/ships/2", json={"x": 2, "y": -1, "heading": 450}).status_code == 204
    assert moves == {2: Pose(24, -12, math.pi / 2)}


@pytest.mark.parametrize(
    ("tag", "x", "code"), [(77, 0, 404), (100, 0, 404), (1, 1e9, 422), (1, math.nan, 422)]
)
def test_a_bad_move_changes_nothing(referee, moves, tag, x, code):
    assert referee.put(f"/api/demo/ships/{tag}", json={"x": x, "y": 0, "heading": 0}).status_code == code
    assert not moves


def test_a_real_floor_has_no_hand(lookout, access, tmp_path):
    app = create_app(lookout, access, tmp_path)
    referee = app.test_client()
    referee.get(referee_path(app, 60))
    assert referee.get("/api/chart").json["demo"] is False
    assert referee.put("/api/demo/ships/1", json={"x": 0, "y": 0, "heading": 0}).status_code == 404

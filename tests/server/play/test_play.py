"""The referee's and the players' requests, and the camera's part in the game."""

import json
import math
from dataclasses import replace

import pytest

from game import StorageError
from rules.sampson.view_models import SampsonSideView
from server.play.side_routes import SideState
from tabletop import Pose
from tabletop.files.overhead_pictures import stamp_of
from tests.support.games import DART, EMBER, LION, OTTER, POSES, TIGER
from tests.support.lookouts import FLOOR_JPEG, eventually, moved, placed
from tests.support.routes import act, begin, join, post
from vision.tracking import State

SHOT = {"type": "fire", "firer": LION, "target": TIGER, "estimate_in": 78}


@pytest.fixture
def referee(referee):
    """In the first turn, with every ship where the camera found it."""
    begin(referee, {})
    return referee


def page(referee):
    return referee.get("/api/game").json["game"]


def dp(referee, tag):
    return next(card for card in page(referee)["view"]["cards"] if card["tag"] == tag)["stats"][0]["value"]


def test_the_options_offer_each_rule_set_with_the_fleets_cards(referee):
    options = referee.get("/api/games/options").json
    sampson, measuring = options["rules"][0], options["rules"][-1]
    assert (options["sides"], len(options["pieces"]), measuring["name"]) == (["Blue", "Red"], 7, "measuring")
    assert [card["name"] for card in sampson["cards"]][:2] == ["Lion", "Dart"]
    assert "no_backfire" in [rule["name"] for rule in sampson["house_rules"]]
    scenario = {"tables": sampson["tables"], "house_rules": {"no_backfire": True}}
    made = post(
        referee, "/api/games", rules="sampson", scenario=scenario, tags=[1, 4], cards={"4": {"dp": "99"}}
    )
    assert (made["game"]["view"]["public"]["turn"], dp(referee, TIGER)) == (0, 99)
    setup = referee.get("/api/game/setup").json
    assert ([rule["name"] for rule in setup["house_rules"]], len(setup["pieces"])) == (["no_backfire"], 2)
    assert [each["current"] for each in referee.get("/api/games").json["games"]] == [True, False]


def test_the_sample_battle_is_made_once_and_takes_no_notice_of_the_camera(referee, lookout):
    made = post(referee, "/api/games", id="new", rules="sampson", sample=True)
    lookout.tell(moved(LION, POSES[LION], Pose(0, 10, 0)))
    assert post(referee, "/api/games", id="new", rules="sampson", sample=True) == made
    assert len(made["game"]["floor"]) > 15


def test_a_sealed_estimate_is_fired_explained_and_pictured(referee, lookout):
    lookout.jpeg = FLOOR_JPEG
    phone = join(referee, "Blue")
    order = {"type": "seal_estimate", "firer": LION, "target": TIGER, "estimate_in": "6' 6\""}
    assert post(phone, "/api/side/actions", action=order) == {"heard": []}
    aim = referee.get(f"/api/game/aim/{LION}/{TIGER}").json
    assert (aim["range"], aim["guns"], aim["sealed"]["estimate"]) == (78, 8, 78)
    shot = {"type": "fire", "firer": LION, "target": TIGER}
    preview = post(referee, "/api/game/actions", action=shot, preview=True)
    assert (preview["entry"], dp(referee, TIGER)) == (None, 250)
    fired = post(referee, "/api/game/actions", id="1", action=shot)
    assert fired["results"] == preview["results"]
    assert post(referee, "/api/game/actions", id="1", action=shot) == fired
    told = phone.get("/api/side?form=stored").json
    told["game"]["view"] = SampsonSideView.model_validate(told["game"]["view"])
    assert "Lion fires at Tiger: hit." in [news.text for news in SideState.model_validate(told).game.news]
    (line,) = referee.get("/api/game/log?limit=1").json["entries"]
    assert {"measurement", "roll", "modifier", "row"} <= {
        step["kind"] for step in line["results"][0]["steps"]
    }
    eventually(lambda: referee.get(f"/api/game/log/{fired['entry']}").json["picture"])
    assert stamp_of(referee.get(f"/api/game/log/{fired['entry']}/picture.jpg").data) == pytest.approx(
        (-4, -12.5, 82, 12.5), abs=0.6
    )


def test_real_dice_are_asked_for_and_a_shot_undone_redone_corrected_and_withdrawn(referee):
    referee.put("/api/game/settings", json={"settings": {"real_dice": ["Blue"]}})
    dice = {}
    while (
        answer := referee.post("/api/game/actions", json={"action": SHOT, "dice": dice})
    ).status_code == 409:
        assert answer.json["code"] == "dice_needed"
        dice |= {roll["key"]: roll["sides"] // 2 for roll in answer.json["dice"]}
    entry, left = answer.json["entry"], [dp(referee, TIGER)]
    for path, body in [
        ("undo", {"entry": entry}),
        ("redo", {}),
        (f"log/{entry}/correct", {"dice": {"shell/1/score": 66}}),
        (f"log/{entry}/withdraw", {}),
    ]:
        assert post(referee, f"/api/game/{path}", **body)["changes"][0]["entry"] == entry
        left.append(dp(referee, TIGER))
    assert left == [248, 250, 248, 184, 250]


@pytest.mark.parametrize(
    ("path", "body", "code", "words"),
    [
        ("/api/game/actions", {"action": {"type": "ram"}}, 422, "ram"),
        ("/api/game/actions", {"action": 7}, 422, "object"),
        ("/api/game/actions", {"action": SHOT | {"estimate_in": "far"}}, 422, "not a length"),
        ("/api/game/actions", {"action": SHOT | {"estimate_in": math.nan}}, 422, "estimate must be a number"),
        ("/api/game/actions", {"action": SHOT | {"estimate_in": 500}}, 422, "Lion"),
        ("/api/game/actions", {"action": SHOT, "dice": {"gun/2": 9}}, 422, "1 to 6"),
        ("/api/game/actions", {"action": SHOT, "game": "another"}, 409, "Another game"),
        ("/api/game/actions", {"action": SHOT, "preveiw": True}, 422, "preveiw"),
        ("/api/games", {"rules": "measuring", "scenario": {"tables": {"a": "\ud800"}}}, 422, "JSON"),
        ("/api/game/actions", {"action": json.loads("[" * 300 + "]" * 300)}, 422, "JSON"),
        ("/api/game/redo", {}, 409, "nothing to redo"),
        ("/api/game/log/99/withdraw", {}, 404, "no entry 99"),
        ("/api/game/places", {"tag": 77, "place": None}, 422, "tag 77"),
        ("/api/game/put-back", {"entry": 1, "turn": 1}, 422, "not both"),
        ("/api/game/end", {"winner": "Green"}, 422, "Green"),
        ("/api/games", {"rules": "chess"}, 422, "sampson"),
        ("/api/games", {"rules": "sampson", "tags": [100]}, 422, "needs ships"),
        ("/api/games", {"rules": "sampson", "cards": {"1": {"dp": "lots"}}}, 422, "Lion"),
    ],
)
def test_a_bad_request_is_explained_and_changes_nothing(app, referee, path, body, code, words):
    library = app.extensions["foretop"].library
    record = library.current.record
    answer = referee.post(path, data=json.dumps(body), content_type="application/json")
    assert (answer.status_code, words in answer.json["error"]) == (code, True), answer.json
    assert library.current.record is record
    assert len(library.listings()) == 1


def test_an_order_out_of_turn_or_for_another_side_is_refused(referee):
    phone, dive = join(referee, "Blue"), {"type": "submarine_order", "boat": OTTER, "north_in": 4}
    assert "Otter lies" in post(phone, "/api/side/actions", action=dive)["heard"][0]
    tries = (dive, dive | {"side": "Red"}, {"type": "next_turn"}, SHOT)
    codes = [phone.post("/api/side/actions", json={"action": action}).status_code for action in tries]
    assert codes == [409, 403, 403, 403]


def test_a_shot_is_never_ruled_on_a_place_that_is_out_of_date_but_takes_a_tape(referee, lookout):
    report = lookout.outlook.report
    in_hand = replace(report.pieces[TIGER], state=State.MOVING, placement=placed(TIGER, Pose(99, 0, 0)))
    lookout.change(report=replace(report, pieces={**report.pieces, TIGER: in_hand}))
    assert [each["tag"] for each in page(referee)["floor"] if each["stale"]] == [TIGER]
    assert referee.get(f"/api/game/aim/{LION}/{TIGER}").json["range"] is None
    lookout.tell(moved(EMBER, POSES[EMBER], Pose(60, 61, 0)))
    lookout.change(report=None, fault="Unplugged.")
    ranges = {line["to"]: line for line in referee.get(f"/api/game/ranges/{DART}").json["ranges"]}
    assert (ranges[EMBER]["range"], ranges[EMBER]["stale"]) == (61, True)
    refused = referee.post("/api/game/actions", json={"action": {"type": "fire"} | SHOT})
    assert refused.json["code"] == "measurement_needed"
    assert "hit" in act(referee, **{"kind": "fire", "taped_range": 78} | SHOT)["results"][0]["summary"]


def test_a_kick_is_ruled_and_the_ship_guided_back(referee, lookout):
    lookout.tell(moved(TIGER, POSES[TIGER], kicked := Pose(70, 9, 2)))
    kick = page(referee)["entries"]
    assert referee.get(f"/api/game/floor?entry={kick - 1}").json["floor"][2]["x"] == 78
    post(referee, f"/api/game/log/{kick}/withdraw")
    (errand,) = page(referee)["put_back"]
    assert (errand["place"]["x"], errand["lying"]["x"]) == (78, 70)
    lookout.tell(moved(TIGER, kicked, POSES[TIGER]))
    assert page(referee)["put_back"] == []
    standings = [line["standing"] for line in referee.get("/api/game/log?moves=false").json["entries"]]
    assert standings == ["stands", "kicked", "stands"]


def test_moves_that_the_disk_refuses_are_kept_and_go_in_before_the_next_shot(
    app, referee, lookout, monkeypatch
):
    def refuse(*_):
        raise StorageError("/the/disk is full.")

    phone = join(referee, "Blue")
    with monkeypatch.context() as patch:
        patch.setattr(app.extensions["foretop"].library.current._file, "commit", refuse)
        lookout.tell(moved(EMBER, POSES[EMBER], Pose(60, 61, 0)))
        assert "is full" in referee.get("/api/game").json["trouble"]
        assert referee.post("/api/game/actions", json={"action": SHOT}).status_code == 409
        order = phone.post("/api/side/actions", json={"action": {"type": "submarine_order", "boat": OTTER}})
        assert (order.status_code, "disk" in order.text) == (409, False)
    post(referee, "/api/game/actions", action=SHOT)
    assert [line["kind"] for line in page(referee)["latest"][-2:]] == ["move", "fire"]
    assert referee.get("/api/game").json["trouble"] is None


def test_the_referees_stream_follows_the_game(referee):
    with referee.get("/api/game/events") as stream:
        next(stream.response)
        act(referee, "next_turn")
        sent = json.loads(next(stream.response).decode().partition("event: game\ndata: ")[2])
    assert sent["game"]["view"]["public"]["turn"] == 2


def test_the_openapi_document_describes_a_rule_sets_own_fields_apart_from_the_shared_ones(referee):
    schemas = referee.get("/api/openapi.json").json["components"]["schemas"]
    for view, field in (("RefereeView", "submarines"), ("SideView", "estimates"), ("Aim", "turrets")):
        assert field in schemas[f"Sampson{view}"]["properties"]
        assert field not in schemas[view]["properties"]

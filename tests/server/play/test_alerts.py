"""The referee's answer governs the game. Every test looks at the ship's card, and not only at the alert."""

import math
from dataclasses import replace

import pytest

from tabletop import Pose
from tabletop.geometry.torpedo_judge import Visibility
from tests.support.games import DART, DOWEL, EMBER, LION, POSES, TIGER
from tests.support.lookouts import eventually, moved, placed
from tests.support.routes import act, begin, join, place, post
from vision.tracking import Arrival, Departure, State, Whereabouts
from vision.tracking.reports import Circumstances

TIP = Pose(0, 15, math.pi)
ONTO_THE_TIP = moved(LION, POSES[LION], Pose(0, 10, 0))


def page(referee):
    return referee.get("/api/game").json["game"]


def dp(referee, tag=LION):
    return next(card["stats"][0]["value"] for card in page(referee)["view"]["cards"] if card["tag"] == tag)


def alerts(referee):
    calls = referee.get("/api/log").json["calls"]
    return [each for each in calls if each["verdict"] != "miss" and each["answer"] is None]


def answer(referee, word, was=None, number=1, **more):
    return referee.put(f"/api/calls/{number}", json={"answer": word, "was": was, **more})


def lay(lookout, pose):
    report, laid = lookout.outlook.report, placed(DOWEL, pose)
    lookout.tell(Arrival(DOWEL, laid, 0))
    lookout.change(report=replace(report, pieces={**report.pieces, DOWEL: Whereabouts(State.RESTING, laid)}))


@pytest.fixture
def referee(referee, lookout):
    """Dart has launched a torpedo south, and its tip lies 5 inches off Lion's bow."""
    begin(referee, {})
    place(referee, DART, Pose(0, 32.25, math.pi))
    lay(lookout, TIP)
    act(referee, "launch", ship=DART, torpedo=DOWEL)
    return referee


def test_nothing_is_rolled_or_shown_until_the_hit_is_accepted_and_undo_asks_again(referee, lookout, stranger):
    phone = join(referee, "Blue")
    before = phone.get("/api/side").text, stranger.get("/api/board").text
    lookout.tell(ONTO_THE_TIP)
    assert ([each["verdict"] for each in alerts(referee)], dp(referee)) == (["hit"], 250)
    assert "torpedo hits" not in phone.get("/api/side").text + stranger.get("/api/board").text
    assert stranger.get("/api/board").text == before[1]
    assert not any(line["dice"] for line in referee.get("/api/game/log?limit=2").json["entries"])

    assert [answer(referee, "accepted").status_code for _ in range(2)] == [204, 204]
    left = dp(referee)
    assert (left < 250, alerts(referee), lookout.spent) == (True, [], {DOWEL: True})
    assert "A torpedo hits Lion." in phone.get("/api/side").text
    post(referee, "/api/game/undo")
    assert (dp(referee), len(alerts(referee)), lookout.spent) == (250, 1, {DOWEL: False})
    answer(referee, "accepted")
    assert dp(referee) == left


def test_after_no_hit_the_torpedo_runs_on(referee, lookout):
    lookout.tell(ONTO_THE_TIP)
    assert answer(referee, "dismissed").status_code == 204
    assert (dp(referee), [each["task"] for each in page(referee)["view"]["torpedoes"]]) == (250, ["none"])


def test_no_hit_three_turns_later_returns_the_damage(referee, lookout):
    lookout.tell(ONTO_THE_TIP)
    answer(referee, "accepted")
    place(referee, LION, Pose(40, 10, 0))
    for _ in range(3):
        act(referee, "next_turn")
    assert dp(referee) < 250
    assert answer(referee, "dismissed", was="accepted").status_code == 204
    assert (dp(referee), page(referee)["view"]["public"]["turn"]) == (250, 4)


def test_a_side_that_throws_real_dice_is_asked_for_its_d100(referee, lookout):
    referee.put("/api/game/settings", json={"settings": {"real_dice": ["Blue"]}})
    lookout.tell(ONTO_THE_TIP)
    (die,) = answer(referee, "accepted", dice={}).json["dice"]
    assert (die["sides"], dp(referee)) == (100, 250)
    assert answer(referee, "accepted", dice={die["key"]: 1}).status_code == 204
    assert dp(referee) == 240


def test_play_goes_on_but_the_turn_cannot_end_while_an_alert_waits(referee, lookout):
    lookout.tell(ONTO_THE_TIP)
    act(referee, "fire", firer=LION, target=TIGER, verdict="hit", force=True)
    for path, body in (("actions", {"action": {"type": "next_turn"}}), ("end", {})):
        assert "First answer the alert" in referee.post(f"/api/game/{path}", json=body).json["error"]
    answer(referee, "accepted")
    act(referee, "next_turn")
    assert dp(referee) < 250


def test_a_computed_run_raises_an_alert_with_a_picture_and_leaves_the_shot_its_headline(referee, lookout):
    act(referee, "next_turn")
    shot = act(referee, "fire", firer=LION, target=TIGER, verdict="short", force=True)
    assert "Lion" in shot["results"][0]["summary"]
    assert shot["results"][0]["kind"] == "shot"
    assert (len(alerts(referee)), dp(referee)) == (1, 250)
    assert referee.get("/api/calls/1/picture.jpg").data == lookout.jpeg
    answer(referee, "accepted")
    assert dp(referee) < 250


def test_a_due_run_that_hits_stops_next_turn(referee):
    act(referee, "next_turn")
    act(referee, "next_turn")
    assert (page(referee)["view"]["public"]["turn"], len(alerts(referee)), dp(referee)) == (2, 1, 250)


def test_a_run_that_is_ruled_a_kick_takes_its_alert_and_its_damage_with_it(referee, lookout):
    act(referee, "next_turn")
    lookout.tell(moved(DOWEL, TIP, TIP.ahead(12)))
    run = page(referee)["entries"] - 1
    answer(referee, "accepted")
    post(referee, f"/api/game/log/{run}/withdraw")
    assert (dp(referee), alerts(referee)) == (250, [])
    assert answer(referee, "accepted").status_code == 409
    assert answer(referee, "dismissed").status_code == 204
    shot = act(referee, "fire", firer=LION, target=TIGER, verdict="short", force=True)
    assert (shot["results"][0]["kind"], alerts(referee), dp(referee)) == ("shot", [], 250)


def test_the_log_has_the_alerts_outline_path_and_picture(referee, lookout):
    lookout.tell(ONTO_THE_TIP)
    (alert,) = alerts(referee)
    eventually(lambda: referee.get("/api/calls/1/picture.jpg").status_code == 200)
    answer(referee, "accepted")
    for line in referee.get("/api/game/log?limit=2").json["entries"]:
        assert line["call"]["sketch"]["hull"] == alert["sketch"]["hull"]
        assert line["call"]["sketch"]["path"] == alert["sketch"]["path"]
        assert line["picture"]


def test_a_hull_that_stops_over_the_dowels_tag_raises_an_alert(referee, lookout):
    hidden = Circumstances(others={DOWEL: Visibility.BURIED})
    lookout.tell(replace(ONTO_THE_TIP, circumstances=hidden), Departure(DOWEL, 2))
    assert (len(alerts(referee)), dp(referee)) == (1, 250)


def test_lifting_the_dowel_to_let_a_ship_by_dodges_nothing(referee, lookout):
    lookout.tell(
        Departure(DOWEL, 0),
        replace(ONTO_THE_TIP, circumstances=Circumstances(others={DOWEL: Visibility.GONE})),
    )
    lookout.tell(Arrival(DOWEL, placed(DOWEL, TIP), 40))
    assert len(alerts(referee)) == 1
    answer(referee, "accepted")
    assert dp(referee) < 250


@pytest.mark.parametrize("was_lifted", [False, True])
def test_a_ship_that_is_found_beyond_a_tip_has_moved_across_it(referee, lookout, was_lifted):
    lookout.tell(*[Departure(LION, 0)] * was_lifted, Arrival(LION, placed(LION, Pose(0, 9, 0)), 40))
    assert [each["doubt"] for each in alerts(referee)] == ["lost"]
    assert "Lion moves 9 in." in [line["text"] for line in page(referee)["latest"]]
    answer(referee, "accepted")
    assert dp(referee) < 250


def test_a_hit_on_a_stale_place_is_only_a_question(referee, lookout):
    act(referee, "next_turn")
    unseen = Circumstances(others={LION: Visibility.UNSEEN})
    lookout.tell(replace(moved(DOWEL, TIP, TIP.ahead(12)), circumstances=unseen))
    assert ([each["doubt"] for each in alerts(referee)], dp(referee)) == (["unseen"], 250)


def test_a_dowel_whose_launch_is_not_recorded_raises_an_alert_that_waits_for_that(referee, lookout):
    act(referee, "remove_torpedo", torpedo=DOWEL)
    place(referee, DART, Pose(60, 75.25, math.pi))
    lay(lookout, Pose(60, 58, math.pi))
    lookout.tell(moved(EMBER, POSES[EMBER], Pose(60, 55, 0)))
    assert "not been launched" in answer(referee, "accepted").json["error"]
    act(referee, "launch", ship=DART, torpedo=DOWEL)
    assert len(alerts(referee)) == 1
    assert answer(referee, "accepted").status_code == 204
    assert (dp(referee, EMBER) < 70, alerts(referee)) == (True, [])


def test_a_ship_that_pivots_is_swept_along_a_pivot_and_a_straight_run(referee, lookout):
    post(referee, "/api/games", rules="one-hour", tags=[LION, TIGER, DOWEL])
    lay(lookout, Pose(20, -0.5, 0))
    act(referee, "next_turn")
    unseen = moved(LION, POSES[LION], Pose(24, 0, math.pi / 2))
    lookout.tell(replace(unseen, paths=replace(unseen.paths, seen=False)))
    assert [each["verdict"] for each in alerts(referee)] == ["hit"]
    assert "torpedo" not in referee.get("/api/board").text
    answer(referee, "accepted")
    assert "A torpedo hits Lion." in referee.get("/api/board").text


def test_after_no_hit_on_one_ship_the_next_along_the_run_is_still_in_question(referee, lookout):
    for tag, y_in in ((LION, -40), (TIGER, 11), (EMBER, 6)):
        place(referee, tag, Pose(0, y_in, math.pi / 2))
    act(referee, "next_turn")
    lookout.tell(moved(DOWEL, TIP, TIP.ahead(12)))
    answer(referee, "dismissed")
    assert [(each["ship"], each["doubt"]) for each in alerts(referee)] == [(EMBER, "earlier")]
    answer(referee, "accepted", number=2)
    assert (dp(referee, TIGER), dp(referee, EMBER) < 70) == (250, True)


def test_a_near_miss_is_a_hit_only_while_its_move_stands_and_its_torpedo_runs(referee, lookout):
    lookout.tell(moved(LION, POSES[LION], Pose(0, 4, 0)))
    move = page(referee)["entries"] - 1
    answer(referee, "accepted")
    assert dp(referee) < 250
    post(referee, f"/api/game/log/{move}/withdraw")
    assert dp(referee) == 250
    post(referee, "/api/game/undo")
    answer(referee, None, was="accepted")
    act(referee, "remove_torpedo", torpedo=DOWEL)
    assert (answer(referee, "accepted").status_code, dp(referee)) == (409, 250)


def test_a_late_no_hit_leaves_the_dowels_next_launch_and_its_hit_alone(referee, lookout):
    lookout.tell(ONTO_THE_TIP)
    answer(referee, "accepted")
    place(referee, LION, Pose(40, 10, 0))
    act(referee, "next_turn")
    place(referee, DART, Pose(78, 25, math.pi))
    lay(lookout, Pose(78, 7.75, math.pi))
    act(referee, "launch", ship=DART, torpedo=DOWEL)
    answer(referee, "accepted", number=alerts(referee)[0]["id"])
    left = dp(referee, TIGER)
    assert answer(referee, "dismissed", was="accepted").status_code == 204
    assert (dp(referee), dp(referee, TIGER), page(referee)["set_aside"], alerts(referee)) == (
        250,
        left,
        [],
        [],
    )
    assert left < 250


def test_a_ship_that_crosses_a_tip_while_the_game_is_over_is_noticed_when_that_is_undone(referee, lookout):
    post(referee, "/api/game/end")
    report = lookout.outlook.report
    lookout.change(
        report=replace(report, pieces={**report.pieces, LION: Whereabouts(State.RESTING, ONTO_THE_TIP.end)})
    )
    lookout.tell(ONTO_THE_TIP)
    post(referee, "/api/game/undo")
    assert ([each["doubt"] for each in alerts(referee)], dp(referee)) == (["lost"], 250)

"""A game on a floor that was taped in centimetres."""

import json
import math
import re
from collections import defaultdict
from dataclasses import replace

import pytest
from pydantic import BaseModel

from rules import MoveAction
from server.play.json_forms import floor_name, in_floor_form, in_stored_form
from server.web.openapi import schemas_under
from tabletop import Units
from tabletop.geometry.motion import Leg, Path
from tests.support.games import DART, LION, MORAY, OTTER, POSES, TIGER
from tests.support.routes import act, join, post, routes

ISLAND = [[254, 254], [508, 254], [254, 508]]


@pytest.fixture
def referee(referee, lookout):
    watch = lookout.outlook.watch
    lookout.change(watch=replace(watch, calibration=replace(watch.calibration, units=Units.CENTIMETRES)))
    scenario = {
        "marker": [0, 0],
        "areas": [{"kind": "land", "corners": ISLAND}],
        "submerged": {OTTER: {"north": -254}, MORAY: {"east": 508}},
        "house_rules": {"ignore_spotting": True},
    }
    post(referee, "/api/games", rules="sampson", scenario=scenario)
    act(referee, "next_turn")
    return referee


def test_ranges_and_cards_are_in_the_floors_units_and_degrees(referee):
    aim = referee.get(f"/api/game/aim/{LION}/{TIGER}").json
    assert (aim["range"], aim["relative_bearing"]) == (198.12, 90)
    shown, stored = (
        referee.get(f"/api/game?form={form}").json["game"]["view"]["cards"][0]["stats"]
        for form in ("floor", "stored")
    )
    assert any(stat["is_length"] and stat["value"] for stat in stored)
    for one, other in zip(shown, stored, strict=True):
        assert one["value"] == pytest.approx(other["value"] * (2.54 if other["is_length"] else 1))


def test_requests_are_in_the_floors_units_and_degrees(referee):
    assert referee.get("/api/game/setup").json["scenario"]["areas"][0]["corners"] == ISLAND
    scenario = referee.get("/api/game/setup?form=stored").json["scenario"]
    assert scenario["submerged"][str(OTTER)]["north_in"] == pytest.approx(-100)
    post(referee, "/api/game/places", tag=DART, place={"x": 25.4, "y": 127, "heading": 90}, steamed=False)
    newest = referee.get("/api/game/log?limit=1&form=stored").json["entries"][0]["entry"]
    floor = referee.get(f"/api/game/floor?entry={newest}&form=stored").json["floor"]
    dart = next(at for at in floor if at["tag"] == DART)
    assert (dart["x_in"], dart["y_in"], dart["heading_rad"]) == pytest.approx((10, 50, math.pi / 2))


@pytest.mark.parametrize("estimate", [{"estimate": 198.12}, {"estimate": "6' 6"}, {"estimate_in": 78}])
def test_an_estimate_may_be_given_in_any_form(referee, estimate):
    (result, *_) = act(referee, "fire", firer=LION, target=TIGER, **estimate)["results"]
    salvo = result["facts"][0]
    assert (salvo["verdict"], salvo["estimate"]) == ("hit", 198.12)
    assert (salvo["target"], salvo["target_at"]) == (TIGER, [198.12, 0])
    assert next(step["value"] for step in result["steps"] if step["kind"] == "measurement") == 198.12


def test_a_side_is_answered_and_streamed_in_the_same_form(referee):
    blue = join(referee, "Blue")
    order = {"type": "seal_estimate", "firer": LION, "target": TIGER, "estimate": 200}
    post(blue, "/api/side/actions", action=order)
    with blue.get("/api/side/events") as stream:
        streamed = json.loads(next(stream.iter_encoded()).partition(b"data: ")[2])
    assert streamed == blue.get("/api/side").json
    assert streamed["game"]["view"]["estimates"][0]["estimate"] == 200


def test_a_logged_move_can_be_sent_back_as_it_was_shown():
    stored = MoveAction.along(LION, Path(POSES[LION], (Leg(6, 0.4), Leg(3)))).model_dump(mode="json")
    shown = in_floor_form(stored, Units.FEET)
    assert shown["courses"][0]["legs"][0] == pytest.approx([0.5, math.degrees(0.4), 0])
    back = MoveAction.model_validate(in_stored_form(shown, MoveAction, Units.FEET))
    assert back.courses[0].legs[0] == pytest.approx((6, 0.4, 0))
    assert back.end.point_in == pytest.approx((stored["end"]["x_in"], stored["end"]["y_in"]))


def test_no_answer_or_schema_keeps_a_stored_name_or_loses_a_field(app, referee):
    act(referee, "fire", firer=LION, target=TIGER, estimate=198)
    for method, rule, path in routes(app):
        # Setting up comes before there is a floor to give units, and a review is a stored file.
        in_inches = rule.startswith(("/api/setup", "/api/reviews"))
        if (
            method == "GET"
            and rule.startswith("/api/")
            and not in_inches
            and not rule.endswith(("events", ".jpg", "openapi.json", "archive"))
        ):
            assert not re.findall(r'"\w+_(?:in|rad)":', referee.get(path).text), path
    paths, schemas = app.api_doc["paths"], app.api_doc["components"]["schemas"]
    in_units = [paths[path] for path in paths if not re.match("/api/(setup|reviews|side/review)", path)]
    for name in schemas_under(in_units, schemas):
        assert not re.findall(r'"\w+_(?:in|rad)":', json.dumps(schemas[name])), name
    for kind in _models(BaseModel):
        if kind.__module__.startswith(("server", "game", "rules")):
            assert len(set(map(floor_name, kind.model_fields))) == len(kind.model_fields), kind


def _models(base):
    return {kind for each in base.__subclasses__() for kind in (each, *_models(each))}


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/api/game/places", {"tag": DART, "place": {"x": "far", "y": 0, "heading": 0}}, "The x must"),
        ("/api/game/places", {"tag": DART, "place": {"x": 10**400, "y": 0, "heading": 0}}, "The x must"),
        ("/api/games", {"rules": "sampson", "scenario": {"areas": 3}}, "The areas must be a list."),
        ("/api/game/actions?form=inches", {"action": {"type": "next_turn"}}, "floor or stored"),
    ],
)
def test_a_bad_request_is_refused_by_name(referee, path, body, cause):
    before = referee.get("/api/game").json["game"]["entries"]
    refusal = referee.post(path, json=body)
    assert (refusal.status_code, cause in refusal.json["error"]) == (422, True)
    assert referee.get("/api/game").json["game"]["entries"] == before


def test_no_two_models_share_a_name_in_the_openapi_document(app):
    """The document keeps one schema for each name, and would give it to both."""
    fields = defaultdict(set)
    for model in (each for each in _models(BaseModel) if each.__module__.startswith("server.")):
        whole = model.model_json_schema()
        for name, schema in (whole.get("$defs", {}) | {model.__name__: whole}).items():
            fields[name].add(tuple(schema.get("properties") or schema.get("enum", ())))
    described = app.api_doc["components"]["schemas"]
    assert {name: each for name, each in fields.items() if len(each) > 1 and name in described} == {}
    assert [name for name in fields if "__" in name] == []


def test_routes_that_answer_in_inches_are_never_described_in_the_floors_units(app):
    paths, schemas = app.api_doc["paths"], app.api_doc["components"]["schemas"]
    in_inches = [paths[path] for path in paths if path.startswith(("/api/setup", "/api/reviews"))]
    described = {name: json.dumps(schemas[name]) for name in schemas_under(in_inches, schemas)}
    assert "length_in" in described["PieceType"]
    assert [name for name, text in described.items() if "Stored as" in text] == []

import time

import pytest

from server import create_app
from server.setup.setup_files import SetupFiles
from tabletop import Units, read_fleet
from tests.support.routes import post, signed_in

AJAX = {"name": "Ajax", "side": "Blue", "type": "cruiser", "tag": "1", "tag_size": "4", "tag_height": "10"}


def sheet(*rows, units="cm"):
    return {"units": units, "rows": list(rows)}


def test_a_saved_fleet_means_the_same_in_any_floors_units_and_the_old_one_is_kept(referee, tmp_path):
    (tmp_path / "fleet.csv").write_text("the old one")
    assert (
        referee.put("/api/setup/fleet", json=sheet(AJAX | {"speed": "25,4", "dp": "90"})).status_code == 204
    )
    (piece,) = read_fleet(tmp_path / "fleet.csv", Units.FEET)
    assert (piece.tag_height_in, piece.card) == (pytest.approx(10 / 2.54), {"speed": "25,4 cm", "dp": "90"})
    assert [path.read_text() for path in tmp_path.glob("earlier/fleet.*.csv")] == ["the old one"]
    (row,) = referee.get("/api/setup/fleet").json["sheet"]["rows"]
    assert (row["tag_height"], row["length"], row["tag_from_bow"]) == ("3.93701", "", "")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"tag_height": "tall"}, "Ajax, tag height: “tall”"),
        ({"tag": "200"}, "an anchor's"),
        ({"tag_height": "1 m"}, "camera only"),
    ],
)
def test_a_fleet_that_cannot_be_used_replaces_nothing(referee, tmp_path, cells, message):
    assert message in referee.put("/api/setup/fleet", json=sheet(AJAX | cells)).json["error"]
    assert not (tmp_path / "fleet.csv").exists()


def test_each_fault_is_tied_to_its_cell(referee):
    rows = [
        AJAX,
        AJAX,
        AJAX | {"tag": "17"},
        AJAX | {"tag": "3", "name": ""},
        AJAX | {"tag": "4", "dp": "many"},
        {},
    ]
    remarks = post(referee, "/api/setup/fleet/checks", **sheet(*rows))["remarks"]
    assert sorted((each["row"], each["key"], each["blocks"]) for each in remarks) == [
        (1, "tag", True),
        (2, "tag", False),
        (3, "name", True),
        (4, "card", False),
        (5, "name", True),
    ]


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_the_largest_fleet_goes_out_and_comes_back(referee, kind):
    rows = [AJAX | {"tag": str(tag), "name": f"-{tag} Köln", "notes": "n" * 300} for tag in range(200)]
    file = referee.post("/api/setup/fleet/export", json=sheet(*rows, units="in") | {"format": kind}).data
    back = referee.put("/api/setup/fleet/import?units=mm", data=file).json["rows"]
    assert [{key: cell for key, cell in row.items() if cell} for row in back] == rows


def test_an_import_names_the_file_and_the_cell(referee):
    response = referee.put(
        "/api/setup/fleet/import?name=club.csv", data=b"name,type,tag,tag_size,tag_height\nA,cruiser,x,1,1"
    )
    assert "club.csv, cell C2" in response.json["error"]


def test_fleets_are_saved_by_any_name_finished_or_not_and_nothing_is_destroyed(referee, tmp_path):
    post(referee, "/api/setup/fleets", name="../Narvik", **sheet(AJAX))
    (saved,) = post(referee, "/api/setup/fleets", name="../NARVIK ", **sheet({"name": "Half done"}))["saved"]
    assert referee.get(f"/api/setup/fleets/{saved['key']}").json == sheet({"name": "Half done"})
    path = tmp_path / "fleets" / f"{saved['key']}.json"
    path.write_text(path.read_text().replace('"version":1', '"version":2'))
    assert "newer Foretop" in referee.get(f"/api/setup/fleets/{saved['key']}").json["error"]
    assert referee.delete(f"/api/setup/fleets/{saved['key']}").json["saved"] == []
    assert sorted("Half done" in each.read_text() for each in path.parent.glob("earlier/*")) == [False, True]


def test_every_fleet_that_was_in_use_or_saved_can_be_opened_again(referee, tmp_path):
    (tmp_path / "fleet.previous.csv").write_text("name,type,tag,tag_size,tag_height\nOldest,cruiser,1,2,3\n")
    for name in ("First", "Second", "First", "Third", "Fourth"):
        referee.put("/api/setup/fleet", json=sheet(AJAX | {"name": name}))
        post(referee, "/api/setup/fleets", name="Club", **sheet(AJAX | {"name": name.upper()}))
    earlier = referee.get("/api/setup/fleets").json["earlier"]
    names = [referee.get(f"/api/setup/fleets/{each['key']}").json["rows"][0]["name"] for each in earlier]
    assert sorted(names) == ["FIRST", "First", "Oldest", "SECOND", "Second", "THIRD", "Third"]
    assert all(abs(each["saved_s"] - time.time()) < 600 for each in earlier)


def test_a_fixed_fleet_stays_fixed(lookout, access, tmp_path):
    app = create_app(
        lookout, access, tmp_path / "demo", setup_files=SetupFiles.within(tmp_path, fixed="Not here.")
    )
    assert signed_in(app).put("/api/setup/fleet", json=sheet(AJAX)).json == {"error": "Not here."}

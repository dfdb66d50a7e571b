"""One download holds every game, hall and fleet, and restores on another machine."""

import io
import shutil
import zipfile
from pathlib import Path

import pytest

from server import Access, close_games, create_app
from tests.support.routes import act, post, signed_in

SAMPLE = Path(__file__).parents[1] / "promises" / "samples" / "1" / "data"


@pytest.fixture
def serve(lookout, tmp_path):
    apps = []

    def serve(name):
        folder = tmp_path / name
        if not folder.exists():
            folder.mkdir()
            shutil.copy(SAMPLE / "access.json", folder)
        apps.append(create_app(lookout, Access(folder), folder))
        return signed_in(apps[-1])

    yield serve
    for app in apps:
        close_games(app)


@pytest.fixture
def club(serve, tmp_path):
    """A referee with a hall, fleets, a deleted game, and another in play."""
    shutil.copytree(SAMPLE, tmp_path / "club")
    referee = serve("club")
    referee.delete(f"/api/library/games/{post(referee, '/api/games', rules='hms', sample=True)['id']}")
    post(referee, "/api/games", rules="sampson", sample=True)
    act(referee, "next_turn")
    for count in (1, 2):
        post(
            referee,
            "/api/setup/fleets",
            name="Tonight",
            units="in",
            rows=[{"name": "Ajax"}] * count,
            replace=True,
        )
    return referee


def holdings(referee):
    games = [referee.get(path).json["games"] for path in ("/api/games", "/api/library/deleted")]
    reviews = [referee.get(f"/api/reviews/{game['id']}/review.json").json for game in games[0]]
    lists = [referee.get(f"/api/setup/{kind}").json for kind in ("fleets", "halls")]
    saved = [(each["saved"], [old["summary"] for old in each["earlier"]]) for each in lists]
    return [[(game["rules"], game["entries"]) for game in each] for each in games], reviews, saved


def test_another_machine_gets_everything_but_the_sign_ins_and_gets_it_once(club, serve, tmp_path):
    archive, other = club.get("/api/archive").data, serve("other")
    assert not {"access.json", "passes.json", "nodes.json"} & set(
        zipfile.ZipFile(io.BytesIO(archive)).namelist()
    )
    assert other.put("/api/archive", data=archive).json == {
        "games": 3,
        "files": 7,
        "already_here": 0,
        "notes": [],
    }
    assert holdings(other) == holdings(club)
    for name in ("calibration.json", "fleet.csv", "plan.json"):
        assert (tmp_path / "other" / name).read_bytes() == (SAMPLE / name).read_bytes()
    assert other.put("/api/archive", data=archive).json == {
        "games": 0,
        "files": 0,
        "already_here": 10,
        "notes": [],
    }
    assert not list(tmp_path.rglob(".*"))


def test_play_goes_on_while_it_is_sent_and_restoring_it_replaces_nothing(club, tmp_path):
    chunks = []
    with club.get("/api/archive", buffered=False) as response:
        for chunk in response.response:
            chunks.append(chunk)
            act(club, "set_weather", weather="fine")
    (tmp_path / "club" / "fleet.csv").write_text(
        newer := "name,type,tag,tag_size,tag_height\nNew,cruiser,1,2,3\n"
    )
    playing = club.get("/api/game").json
    restored = club.put("/api/archive", data=b"".join(chunks)).json
    assert (restored["games"], "another version of the fleet in use" in restored["notes"][0]) == (1, True)
    assert (club.get("/api/game").json, (tmp_path / "club" / "fleet.csv").read_text()) == (playing, newer)
    assert "Earlier fleet" in [each["name"] for each in club.get("/api/setup/fleets").json["earlier"]]


def repacked(archive, rename=str, **more):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as old, zipfile.ZipFile(file, "w") as new:
        for name, data in ({rename(name): old.read(name) for name in old.namelist()} | more).items():
            new.writestr(name, data)
    return file.getvalue()


def test_it_may_be_packed_again_and_nothing_else_in_it_is_taken(club, serve, tmp_path):
    strays = {
        f"copy/{name}": "x"
        for name in ("access.json", "../evil.json", "halls/../x.json", "games/../x.foretop")
    }
    archive = repacked(club.get("/api/archive").data, "copy/{}".format, **strays)
    assert serve("other").put("/api/archive", data=archive).json["games"] == 3
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and path.read_bytes() == b"x"]


def test_a_damaged_part_costs_only_itself(club, serve):
    archive = repacked(club.get("/api/archive").data).replace(b'"rules":"hms"', b'"rules":"HMS"')
    restored = serve("other").put("/api/archive", data=archive).json
    assert (restored["games"], "damaged in the archive" in restored["notes"][0]) == (2, True)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda archive: archive[:5000], "not a whole ZIP file"),
        (
            lambda archive: repacked(archive, lambda name: name.replace("foretop-", "")),
            "not an archive of Foretop's",
        ),
        (lambda archive: repacked(archive, **{"foretop-archive.json": '{"version": 2}'}), "newer Foretop"),
    ],
)
def test_a_file_that_is_no_archive_is_refused_by_name(club, serve, tmp_path, spoil, words):
    error = (
        serve("other")
        .put("/api/archive?name=club.zip", data=spoil(club.get("/api/archive").data))
        .json["error"]
    )
    assert (error.startswith("club.zip"), words in error) == (True, True)
    assert [path.name for path in (tmp_path / "other").iterdir()] == ["access.json"]


def test_a_ruined_game_comes_with_its_backup_and_one_deleted_meanwhile_spoils_nothing(club, serve, tmp_path):
    ruined, doomed = (
        club.get("/api/game").json["id"],
        post(club, "/api/games", rules="hms", sample=True)["id"],
    )
    (tmp_path / "club" / "games" / f"{ruined}.foretop").write_bytes(bytes(9000))
    with club.get("/api/archive", buffered=False) as response:
        archive = next(chunks := iter(response.response))
        club.delete(f"/api/library/games/{doomed}")
        archive += b"".join(chunks)
    other = serve("other")
    assert [other.put("/api/archive", data=archive).json["games"] for _ in range(2)] == [5, 0]
    listed = [
        (game["rules"], game["turn"], game["damaged"]) for game in other.get("/api/games").json["games"]
    ]
    assert listed[:2] == [("sampson", 1, False), ("", 0, True)]

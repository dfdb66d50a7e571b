"""Keeping games, and who may see a review."""

import shutil

import pytest

from rules import NextTurn
from tests.support.games import LION, TIGER
from tests.support.routes import act, begin, join, post

PAPERS = ("review.json", "review.html", "chart.svg", "tracks.csv", "pictures/1")


def ids(referee, path="/api/games"):
    return [game["id"] for game in referee.get(path).json["games"]]


def settle(referee, **changes):
    settings = referee.get("/api/game").json["game"]["settings"]
    assert referee.put("/api/game/settings", json={"settings": settings | changes}).status_code == 200


def test_players_get_the_review_only_while_the_referee_releases_it(referee):
    begin(referee)
    blue = join(referee, "Blue")

    def is_open():
        codes = {blue.get(f"/api/side/review/{paper}").status_code for paper in PAPERS}
        assert codes == ({200, 404} if blue.get("/api/side").json["game"]["review"] else {409})
        return codes != {409}

    assert not is_open()
    assert blue.get(f"/api/reviews/{ids(referee)[0]}/review.json").status_code == 401
    settle(referee, released=True)
    assert is_open()
    settle(referee, released=False)
    assert not is_open()
    post(referee, "/api/game/end")
    assert not is_open()
    settle(referee, released=True)
    assert is_open()
    post(referee, "/api/game/undo")
    assert (is_open(), referee.get("/api/game").json["game"]["redo"]["kind"]) == (False, "end_game")


def test_a_new_game_is_never_born_released_or_open_to_the_last_ones_phones(referee):
    begin(referee)
    blue = join(referee, "Blue")
    post(referee, "/api/games", rules="measuring", settings={"released": True})
    assert not referee.get("/api/game").json["game"]["settings"]["released"]
    post(referee, "/api/game/end")
    assert blue.get("/api/side/review/review.json").status_code == 401


def test_a_review_follows_the_game(referee):
    begin(referee)
    path = f"/api/reviews/{ids(referee)[0]}/review.json"
    assert referee.get(path).json["figures"]["gunners"] == []
    act(referee, "fire", firer=LION, target=TIGER, estimate_in=70)
    assert referee.get(path).json["figures"]["gunners"][0]["bias_in"] == -8
    post(referee, "/api/games", rules="measuring")
    assert referee.get(path).json["figures"]["gunners"][0]["bias_in"] == -8


def test_a_game_goes_out_comes_back_and_is_renamed(referee, tmp_path):
    begin(referee)
    with referee.get(f"/api/library/games/{ids(referee)[0]}") as response:
        file = response.data
    copy = referee.put("/api/library/games", data=file).json["id"]
    assert referee.patch(f"/api/library/games/{copy}", json={"name": " ../Copy "}).status_code == 204
    assert [
        (game["name"], game["turn"], game["current"]) for game in referee.get("/api/games").json["games"]
    ] == [
        ("../Copy", 1, False),
        ("The strait", 1, True),
    ]
    assert not list((tmp_path / "games").glob(".*"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda file: b"GIF89a", "club.foretop is not a Foretop game"),
        (lambda file: file[:60] + b"\0\0\0\x09" + file[64:], "club.foretop comes from a newer Foretop"),
        (lambda file: file.replace(b"next_turn", b"next_tern"), "club.foretop is damaged"),
    ],
)
def test_a_bad_upload_is_refused_and_leaves_nothing(referee, tmp_path, change, message):
    begin(referee)
    with referee.get(f"/api/library/games/{ids(referee)[0]}") as response:
        file = response.data
    before = set((tmp_path / "games").iterdir())
    assert (
        referee.put("/api/library/games?name=club.foretop", data=change(file))
        .json["error"]
        .startswith(message)
    )
    assert set((tmp_path / "games").iterdir()) == before


def test_a_deleted_game_can_be_restored_until_it_is_removed_for_good(referee):
    begin(referee)
    blue, (first,) = join(referee, "Blue"), ids(referee)
    assert referee.delete(f"/api/library/deleted/{first}").status_code == 404
    assert referee.delete(f"/api/library/games/{first}").status_code == 204
    assert (ids(referee), ids(referee, "/api/library/deleted"), referee.get("/api/game").json["game"]) == (
        [],
        [first],
        None,
    )
    assert referee.post(f"/api/library/deleted/{first}/restore", json={}).status_code == 204
    assert referee.put("/api/games/current", json={"game": first}).json["game"]["view"]["public"]["turn"] == 1
    referee.delete(f"/api/library/games/{first}")
    assert referee.delete(f"/api/library/deleted/{first}").status_code == 204
    begin(referee)
    assert ids(referee) == [first]
    assert blue.get("/api/side").status_code == 401


def test_a_file_that_is_copied_over_the_game_is_noticed_and_can_be_resumed(referee, tmp_path):
    begin(referee)
    blue, (game,) = join(referee, "Blue"), ids(referee)
    with referee.get(f"/api/library/games/{game}") as response:
        copy = response.data
    act(referee, "next_turn")
    (tmp_path / "games" / f"{game}.foretop").write_bytes(copy)
    refused = referee.post("/api/game/actions", json={"action": {"type": "next_turn"}})
    assert (refused.status_code, "has been replaced" in refused.json["error"]) == (409, True)
    assert "Resume the game" in referee.get("/api/game").json["trouble"]
    assert referee.put("/api/games/current", json={"game": game}).json["trouble"] is None
    act(referee, "next_turn")
    assert blue.get("/api/side").json["game"]["view"]["public"]["turn"] == 2


@pytest.mark.parametrize("turns_since", [0, 15])
def test_a_damaged_game_is_listed_and_salvaged_and_its_phones_learn_nothing(
    app, referee, tmp_path, turns_since
):
    begin(referee)
    blue, (game,) = join(referee, "Blue"), ids(referee)
    shot = act(referee, "fire", firer=LION, target=TIGER, estimate_in=78)["entry"]
    for _ in range(turns_since):
        act(referee, "next_turn")
    act(referee, "end_go")
    before, path = blue.get("/api/side").json, tmp_path / "games" / f"{game}.foretop"
    app.extensions["foretop"].library.close()
    shutil.rmtree(tmp_path / "games" / "backups")
    path.write_bytes(path.read_bytes().replace(b'"estimate_in":78', b'"estimate_in":79'))
    referee.put("/api/games/current", json={"game": game})
    assert "entry" not in blue.get("/api/side").text
    if turns_since:
        assert shot not in [line["entry"] for line in referee.get("/api/game/log").json["entries"]]
    assert [each["damaged"] for each in referee.get("/api/games").json["games"]] == [True]
    assert f"entry {shot}" in post(referee, f"/api/library/games/{game}/salvage")["losses"][0]
    assert (referee.get("/api/game").json["trouble"], blue.get("/api/side").json) == (None, before)
    assert ids(referee, "/api/library/deleted") == [f"{game}_damaged"]


def test_a_phone_can_page_back_through_all_its_news(app, referee):
    begin(referee)
    blue = join(referee, "Blue")
    with (game := app.extensions["foretop"].library.current).together():
        for _ in range(229):
            game.act(NextTurn())
    news = blue.get("/api/side").json["game"]["news"]
    assert len(news) == 100
    while earlier := blue.get(f"/api/side/news?before={news[0]['number']}").json["news"]:
        news = earlier + news
    assert [line["text"] for line in news if "spotted" not in line["text"]] == [
        f"Turn {turn}." for turn in range(1, 231)
    ]


def test_neither_a_new_name_nor_any_other_setting_changes_when_a_game_was_played(referee):
    def dates():
        return [game["played_s"] for game in referee.get("/api/games").json["games"]]

    begin(referee)
    post(referee, "/api/games", rules="measuring", settings={"camera": False})
    before = dates()
    for game in ids(referee):
        assert referee.patch(f"/api/library/games/{game}", json={"name": "Renamed"}).status_code == 204
    settle(referee, released=True, real_chores=True)
    assert dates() == before
    act(referee, "next_turn")
    assert dates()[0] > before[1]


@pytest.mark.parametrize("name", ["", "  ", "\u200b", "a\nb"])
def test_a_game_cannot_be_renamed_to_nothing(referee, name):
    begin(referee)
    for refusal in (
        referee.patch(f"/api/library/games/{ids(referee)[0]}", json={"name": name}),
        referee.put("/api/game/settings", json={"settings": {"name": name}}),
    ):
        assert (refusal.status_code, refusal.json["error"]) == (422, "Give a name, in ordinary characters.")
    assert referee.put("/api/game/settings", json={"settings": {"real_chores": True}}).status_code == 200
    assert referee.get("/api/games").json["games"][0]["name"] == "The strait"


def test_a_game_may_begin_with_no_name_and_keep_none(referee):
    post(referee, "/api/games", rules="measuring", settings={"name": "  "})
    settle(referee, real_chores=True)
    assert referee.get("/api/games").json["games"][0]["name"] == ""

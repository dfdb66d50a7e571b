"""An outside program is given each entry once and in order, and all that each amendment changes."""

import json

import pytest

from game import log_line
from game.referee_views import line_as_made, revised_lines
from rules import RULE_SETS
from tests.support.evenings import evening_of
from tests.support.games import DART, DOWEL, EMBER, LION, MORAY, TIGER
from tests.support.routes import act, begin, post, program

SHOT = {"type": "fire", "firer": LION, "target": TIGER, "estimate_in": 78}


def after(client, mark, **query):
    answer = client.get("/api/game/log", query_string={"after": mark, **query})
    assert answer.status_code == 200, answer.text
    return answer.json["entries"]


def numbers(lines):
    return [line["entry"] for line in lines]


def heard(stream, count):
    """Returns a stream's next entries, and checks that each event has its line's id."""
    events = [next(stream.response).decode().splitlines() for _ in range(count)]
    fields = [dict(line.split(": ", 1) for line in each if line) for each in events]
    lines = [json.loads(each["data"]) for each in fields]
    assert [(each["event"], each["id"]) for each in fields] == [("entry", line["id"]) for line in lines]
    return lines


def fire(referee):
    return post(referee, "/api/game/actions", action=SHOT)["entry"]


@pytest.mark.parametrize("name", [*RULE_SETS, "measuring"])
def test_the_entries_as_made_and_their_revisions_add_up_to_the_log_at_every_stage(name, tmp_path):
    def reading(line):
        return line.model_dump(
            include={"turn", "standing", "reason", "action", "first_action", "results", "dice"}
        )

    stages = {}
    with evening_of(name, 1, tmp_path / "evening.foretop") as evening:
        for entries in (60, 120):
            evening.play_until(entries, amending=20)
            record = evening.game.record
            stages[record.count] = {n: reading(log_line(record, n)) for n in range(1, record.count + 1)}
        held, revisions = {}, 0
        for number in range(1, record.count + 1):
            for line in revised_lines(record, number):
                assert held[line.entry] != reading(line)
                held[line.entry], revisions = reading(line), revisions + 1
            held[number] = reading(line_as_made(record, number))
            assert held == stages.get(number, held)
    assert revisions > 5


def test_an_amendment_says_what_it_changed_however_late_it_is_read(referee):
    begin(referee)
    rules, shot, live = program(referee), fire(referee), []
    miss = {"action": SHOT | {"estimate_in": 60}}
    live += after(rules, shot - 1)
    for path, body in [
        ("undo", {}),
        ("redo", {}),
        (f"log/{shot}/correct", miss),
        (f"log/{shot}/withdraw", {}),
    ]:
        post(referee, f"/api/game/{path}", **body)
        live += after(rules, live[-1]["id"])
    assert after(rules, shot - 1) == live
    assert [(hit["weapon"], hit["firer"], hit["target"]) for hit in live[0]["hits"]] == [
        ("guns", LION, TIGER)
    ]
    assert [
        [(each["entry"], each["standing"], each["hits"]) for each in line["revised"]] for line in live[1:]
    ] == [
        [(shot, "undone", [])],
        [(shot, "stands", live[0]["hits"])],
        [(shot, "stands", [])],
        [(shot, "withdrawn", [])],
    ]
    assert numbers(after(rules, shot - 1, tag=TIGER)) == numbers(live)
    assert after(rules, shot - 1, tag=DART) == after(rules, live[-1]["id"]) == []
    assert numbers(after(rules, 0, limit=3)) == [1, 2, 3]


def test_every_weapon_gives_its_hits_in_one_form(referee):
    def hits(receipt):
        found = referee.get(f"/api/game/log/{receipt['entry']}").json["hits"]
        return [(hit["weapon"], hit["firer"], hit["target"], hit["count"]) for hit in found]

    begin(referee)
    charges = act(referee, "depth_charge", ship=DART, taped_in={MORAY: 0}, force=True)
    assert hits(charges) == [("depth_charges", DART, MORAY, 1)]
    assert hits(act(referee, "launch", ship=DART, torpedo=DOWEL, force=True)) == []
    assert hits(act(referee, "torpedo_contact", torpedo=DOWEL, ship=EMBER)) == [("torpedoes", DART, EMBER, 1)]
    begin(referee, rules="measuring")
    assert hits(act(referee, "torpedo_contact", torpedo=DOWEL, ship=LION, hit=False)) == []
    assert hits(act(referee, "torpedo_contact", torpedo=DOWEL, ship=LION)) == [("torpedoes", None, LION, 1)]


def test_a_stream_goes_on_from_its_last_event_and_into_the_next_game(referee):
    begin(referee)
    rules = program(referee)
    first = after(rules, 0)
    with rules.get("/api/game/log/events?after=1", headers={"Last-Event-ID": first[2]["id"]}) as stream:
        assert heard(stream, len(first) - 3) == first[3:]
        shot = fire(referee)
        begin(referee)
        second = after(rules, 0)
        lines = heard(stream, 1 + len(second))
    assert (lines[0]["entry"], lines[0]["game"], lines[1:]) == (shot, first[0]["game"], second)
    assert second[0]["game"] != first[0]["game"]
    assert after(rules, first[-1]["id"]) + after(rules, lines[0]["id"]) == lines
    referee.delete(f"/api/library/games/{first[0]['game']}")
    assert after(rules, first[-1]["id"]) == lines[1:]


@pytest.mark.parametrize(("asked", "start"), [(4, 4), (99, 0)])
def test_a_stream_that_is_given_a_number_loses_nothing_of_the_next_game(referee, asked, start):
    begin(referee)
    with referee.get(f"/api/game/log/events?after={asked}") as stream:
        expected = after(referee, start)
        assert heard(stream, len(expected)) == expected
        begin(referee)
        assert numbers(heard(stream, 2)) == [1, 2]


def test_a_game_that_goes_back_to_its_backup_is_sent_again_from_its_start(app, referee):
    begin(referee)
    library = app.extensions["foretop"].library
    library.resume(library.current_id)  # waits for the backup of turn 1
    (lost,) = after(referee, fire(referee) - 1)
    assert referee.post(f"/api/library/games/{lost['game']}/backup/restore", json={}).status_code == 204
    assert act(referee, "end_go")["entry"] == lost["entry"]
    assert numbers(after(referee, lost["id"])) == list(range(1, lost["entry"] + 1))


@pytest.mark.parametrize(
    ("path", "words"),
    [("?after=-1", "number or its id"), ("/events?after=last", "'last'"), ("?after=1&before=3", "not both")],
)
def test_a_bad_place_in_the_log_is_explained(referee, path, words):
    begin(referee)
    answer = referee.get(f"/api/game/log{path}")
    assert (answer.status_code, words in answer.json["error"]) == (422, True)

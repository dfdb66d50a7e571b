"""A saved game is history: no change to the rules alters it, and only an amendment plays any of it again."""

import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from game import Game, Request, board, log_line, referee_page, side_page
from game.review import review_of
from game.review.exports import exported
from game.revision import Revision
from game.storage.library import Library
from rules import RULE_SETS, EndGo, NextTurn, RefusalError, catalogue, rule_set
from rules.sampson import gunnery
from rules.sampson.actions import Adjust, Fire, SealEstimate
from tabletop import InputError
from tests.support.evenings import evening_of
from tests.support.games import BLUE, DART, EMBER, LION, TIGER, assert_replays, begun, clock, dp, steam

HIT = Fire(firer=LION, target=TIGER, estimate_in=78)
REPLY = Fire(firer=TIGER, target=LION, estimate_in=78)


def shown(record):
    lines = [log_line(record, number) for number in range(1, record.count + 1)]
    sides = [side_page(record, side) for side in record.opening.sides]
    return lines, referee_page(record), sides, board(record), review_of(record)


def refuse(*_):
    raise AssertionError("The rules were run.")


@pytest.mark.parametrize("number", [0, 1])
@pytest.mark.parametrize("name", [*RULE_SETS, "measuring"])
def test_a_game_opens_as_it_was_without_running_its_rules_and_goes_on(name, number, tmp_path, monkeypatch):
    with evening_of(name, number, tmp_path / "game.foretop") as evening:
        evening.play_until(130)
        played, then = evening.game.record, shown(evening.game.record)
    with monkeypatch.context() as patch:
        for method in ("start", "apply"):
            patch.setattr(rule_set(name), method, refuse)
        game = Game.open(evening.game.path, clock=clock())
        assert (shown(game.record), game.record.now) == (then, played.now)
    with game:
        evening.game = game
        evening.play_until(160)
        assert_replays(game.record)


@pytest.fixture
def mend(monkeypatch):
    """Makes every salvo fall 5 inches long from now on."""
    return lambda: monkeypatch.setattr(gunnery, "_scatter", lambda *_: 5)


def test_a_mended_rule_reaches_only_what_an_amendment_reaches(tmp_path, mend):
    with begun(tmp_path / "game.foretop") as game:
        hit, reply = game.act(HIT).entry, game.act(REPLY).entry
        seal = game.act(SealEstimate(side="Blue", firer=DART, target=EMBER, estimate_in=9), BLUE).entry
        game.act(EndGo())
        played, steps = game.record.now, list(game.record.steps)
    mend()
    with Game.open(game.path, clock=clock()) as game:
        game.undo()
        game.withdraw(seal)
        game.undo()
        assert (dp(game, TIGER) < 250, dp(game, LION) < 250) == (True, True)

        foreseen = game.withdraw(hit, Request(preview=True))
        assert [(change.entry, change.after) for change in foreseen.changes] == [
            (hit, ()),
            (reply, ("Tiger fires at Lion: over.",)),
        ]
        game.withdraw(hit)
        assert dp(game, LION) == 250
        game.undo()
        assert list(game.record.steps[:seal]) == steps[:seal]
        game.act(EndGo())
        assert game.record.now == played


def test_redo_brings_back_what_was_played_and_not_what_the_rules_now_say(tmp_path, mend):
    with begun(tmp_path / "game.foretop") as game:
        game.act(HIT)
        played = game.record.now
        mend()
        game.undo()
        game.redo()
        assert game.record.now == played


def test_an_action_that_mended_rules_cannot_read_is_set_aside_only_when_it_is_played_again(
    tmp_path, monkeypatch
):
    with begun(tmp_path / "game.foretop") as game:
        hit, ruling = game.act(HIT).entry, game.act(Adjust(ship=DART, dp=7)).entry
        rules, parse = game.record.rules, game.record.rules.parse_action
        monkeypatch.setattr(
            rules, "parse_action", lambda data: parse(data | {"gone": 1} if "dp" in data else data)
        )
        assert log_line(game.record, ruling).standing == "stands"
        change = game.withdraw(hit).changes[-1]
        assert (change.entry, change.now, "gone" in change.reason) == (ruling, "set_aside", True)


def test_a_later_result_that_an_amendment_changes_says_so_and_so_does_the_amendment(game):
    move = game.place(TIGER, game.record.now.floor[TIGER].pose.ahead(60)).entry
    shot = game.act(Fire(firer=LION, target=TIGER, estimate_in=98.4)).entry
    other = game.act(Fire(firer=DART, target=EMBER, estimate_in=5)).entry
    amendment = game.withdraw(move).entry
    line, cause = log_line(game.record, shot), log_line(game.record, amendment)
    assert ("hit" in line.first_results[0].summary, line.text) == (True, "Lion fires at Tiger: over.")
    assert (line.amended_by, log_line(game.record, other).amended_by) == ((amendment,), ())
    assert (cause.concerns, [change.entry for change in cause.changes]) == ((move, shot), [move, shot])
    (evidence,) = (each for each in review_of(game.record).evidence if each.entry == shot)
    assert [each.text for each in evidence.amendments] == [f"Changed by an amendment to entry {move}"]


def test_a_cameras_entry_keeps_its_first_result_too(game):
    ruling = game.act(Adjust(ship=DART, dp=30)).entry
    move = steam(game, DART, 12)
    game.correct(ruling, Adjust(ship=DART, dp=0))
    line = log_line(game.record, move)
    assert (line.results, line.first_results[0].summary) == ((), "Dart moves 12 in.")


def test_a_side_keeps_all_its_news_in_order_through_corrections(game):
    with game.together():
        shots = [game.act(HIT.model_copy(update={"force": True, "estimate_in": 5})).entry for _ in range(130)]
    game.withdraw(shots[3])
    news = side_page(game.record, "Red").news
    assert [line.number for line in news] == list(range(1, len(news) + 1))
    assert [line.text for line in news].count("Lion fires at Tiger: short.") == 129
    assert side_page(game.record, "Red", 100).news == news[-100:]


@contextlib.contextmanager
def uninstalled(name):
    with pytest.MonkeyPatch.context() as patch:
        sources = {key: value for key, value in catalogue._sources().items() if key != name}
        patch.setattr(catalogue, "_sources", lambda: sources)
        patch.setattr("game.record.rule_set", catalogue.rule_set.__wrapped__)
        patch.setattr("game.storage.listings.rule_set", catalogue.rule_set.__wrapped__)
        yield


def test_a_game_whose_rules_have_gone_is_reviewed_exported_and_renamed_but_not_played(tmp_path):
    with evening_of("hms", 0, tmp_path / "old.foretop") as evening:
        evening.play_until(80)
        review = review_of(evening.game.record)
    with uninstalled("hms"), Library(tmp_path, clock=clock(), new_seed=str) as library:
        with library.borrowed("old", writable=True) as game:
            assert review_of(game.record) == review
            assert exported(review_of(game.record), "events", "csv") == exported(review, "events", "csv")
            with pytest.raises(RefusalError, match="can be reviewed, but to play it"):
                game.act(NextTurn())
        with pytest.raises(InputError, match="no rules called 'hms'"):
            library.resume("old")
        library.rename("old", "Kept")
        assert [(each.name, each.installed, each.trouble) for each in library.listings()] == [
            ("Kept", False, None)
        ]
    with Game.open(tmp_path / "old.foretop", clock=clock()) as game:
        assert game.record.now == evening.game.record.now


@pytest.mark.parametrize("meanwhile", ["shots", "an undo", "the same request"])
def test_play_goes_on_during_a_long_correction_which_then_takes_it_in(game, monkeypatch, meanwhile):
    first = game.act(HIT).entry
    with game.together():
        for _ in range(30):
            game.act(NextTurn())
    begun_work, let_go, catch_up = threading.Event(), threading.Event(), Revision.catch_up

    def held(revision, record):
        if threading.current_thread() is not threading.main_thread():
            begun_work.set()
            assert let_go.wait(60)
        catch_up(revision, record)

    monkeypatch.setattr(Revision, "catch_up", held)
    with ThreadPoolExecutor(1) as thread:
        withdrawing = thread.submit(game.withdraw, first, Request(id="once"))
        assert begun_work.wait(60)
        game.act(REPLY)
        steam(game, DART, 12)
        if meanwhile == "an undo":
            game.undo()
        elif meanwhile == "the same request":
            game.withdraw(first, Request(id="once"))
        assert not withdrawing.done()
        let_go.set()
        assert withdrawing.result().entry == game.record.count
    assert (dp(game, TIGER), dp(game, LION) < 250) == (250, meanwhile != "an undo")
    assert len(game.record.amended_by(first)) == 1

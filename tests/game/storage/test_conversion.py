"""A game of format 1 converts on opening. tests/promises checks that it shows what it showed."""

import contextlib
import lzma
import sqlite3

import pytest

from game import Game, Request
from game.storage.connections import format_of
from game.storage.library import Library
from game.storage.salvage import salvage
from rules.sampson import gunnery
from tabletop import InputError
from tests.promises.pinned_record import PINNED, shown
from tests.support.games import clock

SAMPLES = PINNED.with_name("samples") / "1"


def unpacked(source, folder):
    path = folder / "old.foretop"
    path.write_bytes(lzma.decompress(source.read_bytes()))
    return path


@pytest.fixture
def old(tmp_path):
    return unpacked(PINNED / "sampson-0.foretop.xz", tmp_path)


def test_it_converts_once_keeps_its_original_and_no_later_mend_touches_it(old, monkeypatch):
    original = old.read_bytes()
    with Game.open(old, clock=clock(), writable=False) as game:
        then = shown(game.record, 50)
    assert [path.read_bytes() for path in old.parent.iterdir()] == [original]
    Game.open(old, clock=clock()).close()
    monkeypatch.setattr(gunnery, "_scatter", lambda *_: 5)
    with Game.open(old, clock=clock()) as game:
        assert (shown(game.record, 50), format_of(old)) == (then, 2)
    assert sorted(path.name for path in old.parent.iterdir()) == ["old.foretop", "old.foretop.format1"]
    assert (old.parent / "old.foretop.format1").read_bytes() == original


def test_an_original_is_never_replaced_by_another_and_goes_where_its_game_goes(old):
    first = old.read_bytes()
    Game.open(old, clock=clock()).close()
    second = unpacked(PINNED / "measuring-0.foretop.xz", old.parent).read_bytes()
    with Library(old.parent, clock=clock(), new_seed=str) as library:
        assert [each.id for each in library.listings()] == ["old"]
        library.resume("old")
        library.salvage("old")
        library.destroy("old_damaged")
        library.delete("old")
        assert {path.read_bytes() for path in old.parent.glob("deleted/*.format1*")} == {first, second}
        library.destroy("old")
    assert not list(old.parent.rglob("old*"))


def test_rules_that_play_it_otherwise_are_refused_unless_it_is_salvaged(old, monkeypatch):
    original = old.read_bytes()
    monkeypatch.setattr(gunnery, "_scatter", lambda *_: 5)
    with pytest.raises(InputError, match=r"do not play entry \d+ as it was played"):
        Game.open(old, clock=clock())
    assert [path.read_bytes() for path in old.parent.iterdir()] == [original]
    (loss,) = salvage(old, old.with_name("saved.foretop")).losses
    assert "are no longer those that were first given" in loss


def test_its_undo_goes_back_through_its_old_amendments(tmp_path):
    with (
        Game.open(unpacked(SAMPLES / "sampson-untidy.foretop.xz", tmp_path), clock=clock()) as game,
        game.together(),
    ):
        ended, undone = game.record.now, []
        for _ in range(30):
            undone.append(game.draft.entry(game.draft.tally.undo).deed.kind)
            game.undo(Request(roll_rest=True))
        assert {"correct", "withdraw", "put_back"} & set(undone)
        assert game.draft.now != ended
        for _ in undone:
            game.redo()
        assert game.draft.now == ended


def test_an_amendment_keeps_the_dice_whose_names_have_since_changed(tmp_path):
    renamed = set()
    with Game.open(unpacked(SAMPLES / "jutland-dice.foretop.xz", tmp_path), clock=clock()) as game:
        for entry, old in enumerate(game.record.steps[:], 1):
            if kinds := {die.roll.key.partition("/")[0] for die in old.dice} & {"running", "chosen"}:
                game.correct(entry)
                new, renamed = game.record.step(entry), renamed | kinds
                assert [die.roll.key for die in new.dice] != [die.roll.key for die in old.dice]
                assert [die.value for die in new.dice] == [die.value for die in old.dice]
    assert renamed == {"running", "chosen"}


def test_a_latecomer_that_was_sunk_still_enters_as_she_did(tmp_path):
    with Game.open(unpacked(SAMPLES / "sampson-untidy.foretop.xz", tmp_path), clock=clock()) as game:
        assert "Kestrel enters." in [said.text for said in game.record.step(84).heard]


def test_a_damaged_picture_does_not_stop_it(old):
    with contextlib.closing(sqlite3.connect(old)) as file, file:
        file.executemany("INSERT INTO pictures VALUES (?, ?)", [(1, b"A" * 30_000), (2, b"B" * 30_000)])
    data = bytearray(old.read_bytes())
    page = data.index(b"A" * 4092) // 4096 * 4096
    data[page : page + 4096] = b"\xff" * 4096
    old.write_bytes(data)
    with Game.open(old, clock=clock()) as game:
        assert (game.picture(1), game.picture(2)) == (None, b"B" * 30_000)

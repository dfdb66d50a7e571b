"""Damage costs only what was damaged, and no loss goes untold."""

import contextlib
import lzma
import random
import shutil
import sqlite3

import pytest
from click.testing import CliRunner

from foretop.cli import main
from game import Game, log_line, referee_page, side_page
from game.review import review_of
from game.storage.game_file import copy_game
from game.storage.log_reader import check_game
from game.storage.page_scan import PAGE_BYTES, rows_in
from game.storage.salvage import salvage
from rules import EndGame
from tabletop import InputError
from tests.promises.pinned_record import PINNED
from tests.support.evenings import evening_of
from tests.support.games import act_with_picture, clock

PICTURES = {number: random.Random(number).randbytes(20_000) for number in (20, 40, 60)}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """A record, whose file has a copy beside it from part of the way through."""
    with evening_of("sampson", 0, tmp_path_factory.mktemp("whole") / "whole.foretop") as evening:
        evening.play_until(100)
        for number, jpeg in PICTURES.items():
            evening.game.attach_picture(number, jpeg)
        copy_game(evening.game.path, evening.game.path.with_name("backup"))
        evening.play_until(130)
        assert not evening.game.record.outcome
    return evening.game.record


@pytest.fixture
def path(whole, tmp_path):
    return shutil.copy(whole.log.path, tmp_path / "damaged.foretop")


def column(path, query):
    with contextlib.closing(sqlite3.connect(path)) as file:
        return file.execute(query).fetchone()[0]


def flip(path, part):
    """Flips one bit of some bytes, wherever the file has them."""
    data, part = path.read_bytes(), part if isinstance(part, bytes) else part.encode()
    assert part in data
    path.write_bytes(data.replace(part, bytes([part[0] ^ 1]) + part[1:]))


def lose_entry(path, number):
    flip(path, column(path, f"SELECT substr(body, 1, 40) FROM entries WHERE number = {number}"))


def lose_step(path, number):
    flip(path, column(path, f"SELECT body FROM steps WHERE number = {number} ORDER BY revision DESC")[10:200])


@contextlib.contextmanager
def salvaged(path, backup=None):
    before, out = path.read_bytes(), path.with_name("saved.foretop")
    out.unlink(missing_ok=True)
    report = salvage(path, out, backup)
    assert path.read_bytes() == before
    check_game(out)
    with Game.open(out, clock=clock()) as game:
        yield report, game


def a_shot(whole):
    return next(n for n, step in enumerate(whole.steps, 1) if step.kind == "fire" and len(step.dice) > 1)


def test_the_scan_finds_the_rows_that_sqlite_does(path):
    with contextlib.closing(sqlite3.connect(path)) as file, path.open("rb") as raw:
        found = {values for row_id, values in rows_in(raw) if row_id and len(values) == 6}
        assert found == set(file.execute("SELECT * FROM steps"))


def test_a_sound_game_is_copied_whole(path, whole):
    with salvaged(path) as (report, game):
        assert (report.losses, report.entries, report.pictures) == ((), whole.count, 3)
        assert (game.record.now, game.record.tally) == (whole.now, whole.tally)
        assert review_of(game.record) == review_of(whole)


@pytest.mark.parametrize("whole_page", [False, True])
def test_a_damaged_picture_loses_that_picture(path, whole, whole_page):
    part = PICTURES[40][9000:9020]
    if whole_page:
        data = bytearray(path.read_bytes())
        page = data.index(part) // PAGE_BYTES * PAGE_BYTES
        data[page : page + PAGE_BYTES] = b"\xff" * PAGE_BYTES
        path.write_bytes(data)
    else:
        flip(path, part)
    check_game(path)
    with Game.open(path, clock=clock()) as game:
        assert [game.picture(number) for number in PICTURES] == [PICTURES[20], None, PICTURES[60]]
        assert game.picture(act_with_picture(game, EndGame(), b"later").entry) == b"later"
    with salvaged(path) as (report, _):
        assert report.losses == ("The picture of entry 40 could not be read.",)


def test_a_lost_entry_is_made_again_from_its_step(path, whole):
    lose_entry(path, shot := a_shot(whole))
    with salvaged(path) as (report, game):
        assert report.losses == (f"The time and the sender of entry {shot} are lost, but not the results.",)
        assert (game.record.now, game.record.step(shot)) == (whole.now, whole.step(shot))
        assert side_page(game.record, "Red") == side_page(whole, "Red")
        assert report.losses[0] in log_line(game.record, game.record.count).text
        assert referee_page(game.record).undo is None


def test_a_lost_step_is_worked_out_again_even_if_an_older_one_survives(path, whole):
    struck = next(number for number, step in enumerate(whole.steps, 1) if step.is_struck)
    for number in (struck, a_shot(whole)):
        lose_step(path, number)
    with salvaged(path) as (report, game):
        assert "were worked out again" in report.losses[0]
        assert (game.record.now, game.record.steps[:-1]) == (whole.now, whole.steps[:])


def test_an_entry_that_is_wholly_lost_costs_no_other(path, whole):
    for lose in (lose_entry, lose_step):
        lose(path, shot := a_shot(whole))
    with salvaged(path) as (report, game):
        assert report.losses == (
            f"Nothing could be read of entry {shot}. Check the ships' cards and places.",
        )
        assert "was lost" in log_line(game.record, shot).text
        assert (game.record.now, game.record.steps[shot:-1]) == (whole.now, whole.steps[shot:])
    with salvaged(path, whole.log.path.with_name("backup")) as (report, game):
        assert (report.losses, report.from_backup, game.record.steps[:]) == ((), 1, whole.steps[:])


def test_a_backup_of_another_game_is_not_used(path, whole, tmp_path):
    with evening_of("sampson", 1, tmp_path / "other.foretop") as other:
        other.play_until(100)
    lose_entry(path, a_shot(whole))
    with salvaged(path, other.game.path) as (report, _):
        assert (report.from_backup, len(report.losses)) == (0, 1)


def test_a_file_that_is_cut_short_says_so(path, whole):
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with salvaged(path) as (report, game):
        assert "The end of the file is missing" in " ".join(report.losses)
        assert game.record.steps[:40] == whole.steps[:40]


@pytest.mark.parametrize("seed", range(4))
def test_any_bad_page_leaves_a_game_that_is_whole_or_says_what_it_lost(path, whole, seed):
    chance, data, steps = random.Random(seed), path.read_bytes(), whole.steps[:]
    pages = len(data) // PAGE_BYTES
    for page in [seed, 4 + seed, pages - 1 - seed, *chance.sample(range(pages), 5)]:
        noise = chance.choice([bytes, chance.randbytes])(PAGE_BYTES)
        path.write_bytes(data[: page * PAGE_BYTES] + noise + data[(page + 1) * PAGE_BYTES :])
        with salvaged(path) as (report, game):
            record = game.record
            assert report.losses or (record.steps[:], record.now, report.pictures) == (steps, whole.now, 3), (
                page
            )
            assert sum(old != new for old, new in zip(steps, record.steps, strict=False)) < 8, page
            assert review_of(record).ships
            game.act(EndGame())


def test_a_damaged_game_of_format_1_is_salvaged_too(tmp_path):
    path = tmp_path / "old.foretop"
    path.write_bytes(lzma.decompress((PINNED / "hms-0.foretop.xz").read_bytes()))
    count = column(path, "SELECT count(*) FROM entries")
    lose_entry(path, count - 1)
    with salvaged(path) as (report, game):
        assert report.losses[0].startswith(f"Nothing could be read of entry {count - 1}.")
        assert (report.entries, game.record.outcome is not None) == (count - 1, True)


def test_the_command_says_what_was_lost_and_replaces_nothing(path, whole, tmp_path):
    def run(source, out):
        return CliRunner().invoke(main, ["salvage", str(source), "--out", str(tmp_path / out)])

    lose_entry(path, shot := a_shot(whole))
    assert f"Saved {whole.count} entries and 3 pictures" in (ran := run(path, "new.foretop")).output
    assert (ran.exit_code, f"of entry {shot} are lost" in ran.output) == (0, True)
    (tmp_path / "letter.txt").write_text("Dear Sir")
    for source, out, words in [
        (path, "new.foretop", "already exists"),
        (path, path.name, "already exists"),
        (tmp_path / "letter.txt", "other", "Nothing can be salvaged"),
        (tmp_path / "nowhere", "other", "no such file"),
    ]:
        assert ((ran := run(source, out)).exit_code, words in ran.output) == (2, True), ran.output
    assert sorted(each.name for each in tmp_path.iterdir()) == [
        "damaged.foretop",
        "letter.txt",
        "new.foretop",
    ]


def test_a_newer_game_is_not_mistaken_for_a_damaged_one(path):
    with contextlib.closing(sqlite3.connect(path)) as file:
        file.execute("PRAGMA user_version = 3")
    with pytest.raises(InputError, match="newer Foretop"):
        salvage(path, path.with_name("saved.foretop"))

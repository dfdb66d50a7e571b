"""The file itself: what it keeps, and what it refuses to touch."""

import contextlib
import sqlite3

import pytest

from game.storage.game_file import VERSION, GameFile, StorageError
from tabletop import InputError


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "what? 100% #1.foretop"
    with contextlib.closing(GameFile.create(path, "the setup")) as logbook:
        logbook.append(1, [("act", "estimate 78"), ("undo", "second")], {2: b"jpeg"})
        logbook.append(3, [("act", f"filler {number} " * 40) for number in range(60)], {})
    return path


def read_whole(path):
    with contextlib.closing(GameFile.open(path)) as logbook:
        return logbook.setup(), logbook.entries()


def run_sql(path, statement):
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


def test_a_closed_game_is_one_file_that_reads_back(path):
    assert list(path.parent.iterdir()) == [path]
    with contextlib.closing(GameFile.open(path, writable=False)) as logbook:
        assert logbook.setup() == "the setup"
        assert logbook.entries()[:2] == ["estimate 78", "second"]
        assert (logbook.picture(1), logbook.picture(2)) == (None, b"jpeg")
        with pytest.raises(StorageError, match="only for reading"):
            logbook.append(63, [("act", "more")], {})


@pytest.mark.parametrize(
    "statement", ["DELETE FROM entries", "UPDATE entries SET body = ''", "DELETE FROM setup"]
)
def test_the_file_itself_refuses_anything_but_additions(path, statement):
    with pytest.raises(sqlite3.IntegrityError, match="only be added to"):
        run_sql(path, statement)


def replace_bytes(old, new):
    return lambda path: path.write_bytes(path.read_bytes().replace(old, new))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(b""), "not a Foretop game"),
        (lambda path: path.write_text("name,side,type\n" * 20), "not a Foretop game"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "not a Foretop game"),
        (lambda path: run_sql(path, f"PRAGMA user_version = {VERSION + 1}"), "newer Foretop"),
        (lambda path: path.write_bytes(path.read_bytes()[:-5000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:100] + bytes(40000)), "damaged"),
        (lambda path: run_sql(path, "DROP TABLE entries"), "damaged"),
        (replace_bytes(b"estimate 78", b"estimate 87"), "entry 1 is missing or has been altered"),
        (replace_bytes(b"estimate 78", b"estimate \xff\xfe"), "damaged"),
        (replace_bytes(b"the setup", b"the upset"), "setup has been altered"),
    ],
)
def test_a_damaged_foreign_or_newer_file_is_refused_and_untouched(path, spoil, message):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(InputError, match=message) as refusal:
        read_whole(path)
    assert path.name in str(refusal.value)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_an_existing_file_is_never_replaced(path):
    with pytest.raises(InputError, match="already exists"):
        GameFile.create(path, "another")
    assert read_whole(path)[0] == "the setup"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"nowhere.*cannot be written"):
        GameFile.create(tmp_path / "nowhere" / "game.foretop", "")


def test_a_second_writer_is_stopped_before_it_can_interleave(path):
    with contextlib.closing(GameFile.open(path)) as first, contextlib.closing(GameFile.open(path)) as second:
        first.append(63, [("act", "mine")], {})
        with pytest.raises(StorageError, match="second Foretop"):
            second.append(63, [("act", "theirs"), ("act", "and more")], {})
    assert read_whole(path)[1][62:] == ["mine"]


def test_a_full_disk_adds_nothing_and_the_game_goes_on_afterwards(path):
    with contextlib.closing(GameFile.open(path)) as logbook:
        logbook._connection.execute("PRAGMA max_page_count = 1")  # SQLite's own way to be full
        with pytest.raises(StorageError, match="free space"):
            logbook.append(63, [("act", "fits")], {63: bytes(100_000)})
        logbook._connection.execute("PRAGMA max_page_count = 100000")
        logbook.append(63, [("act", "later")], {})
    assert read_whole(path)[1][62:] == ["later"]

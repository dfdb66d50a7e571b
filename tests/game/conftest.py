import pytest

from game import Game
from tests.support.games import assert_replays, begun, clock


@pytest.fixture
def game(tmp_path):
    """Whatever a test does to it, its file must open as it was in memory, and as its log plays out."""
    with begun(tmp_path / "battle.foretop") as playing:
        yield playing
    with Game.open(playing.path, clock=clock(), writable=False) as replayed:
        assert replayed.record.now == playing.record.now
        assert replayed.record.tally == playing.record.tally
        assert_replays(replayed.record)

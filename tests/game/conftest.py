import pytest

from game import Game
from tests.support.games import begun, clock


@pytest.fixture
def game(tmp_path):
    """Whatever a test does to it, its file must replay to just what was in memory."""
    with begun(tmp_path / "battle.foretop") as playing:
        yield playing
    with Game.open(playing.path, clock=clock(), writable=False) as replayed:
        assert replayed.record.entries == playing.record.entries
        assert replayed.record.steps == playing.record.steps
        assert replayed.record.amendments == playing.record.amendments

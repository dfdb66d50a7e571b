import math
from dataclasses import replace

import numpy as np
import pytest

from server import Access, create_app, referee_path
from tabletop import Placement, Pose
from tests.support.lookouts import FLEET, small_hall
from vision.lookout import Outlook, PieceState, Report, Watch


class Clock:
    now_s = 1000.0

    def __call__(self):
        return self.now_s


class StillLookout:
    """Knows whatever the test tells it."""

    def __init__(self, now_s):
        poses = {1: Pose(0, 0, math.pi / 2), 2: Pose(30, 40, 0), 100: Pose(5, 5, 0)}
        pieces = {
            tag: PieceState(Placement(tag, pose, np.eye(2) * 0.02), now_s) for tag, pose in poses.items()
        }
        self.outlook = Outlook(Watch(None, small_hall()[0], FLEET), report=Report(now_s, pieces))
        self.jpeg = b"a picture"

    def change(self, **changes):
        self.outlook = replace(self.outlook, number=self.outlook.number + 1, **changes)

    def wait(self, after, timeout_s):
        return self.outlook

    def picture(self, view):
        return self.jpeg


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def lookout(clock):
    return StillLookout(clock())


@pytest.fixture
def access(tmp_path):
    return Access(tmp_path)


@pytest.fixture
def moves():
    return {}


@pytest.fixture
def app(lookout, access, clock, moves):
    return create_app(
        lookout,
        access,
        clock=clock,
        phone_origin=lambda: "http://192.0.2.7:8000",
        move_piece=moves.__setitem__,
    )


@pytest.fixture
def stranger(app):
    return app.test_client()


@pytest.fixture
def referee(app):
    client = app.test_client()
    client.get(referee_path(app, 60))
    return client

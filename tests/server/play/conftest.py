from dataclasses import replace

import numpy as np
import pytest

from tabletop import Fleet, Placement
from tests.support.games import PIECES, POSES
from vision.tracking import State, Whereabouts


@pytest.fixture
def lookout(lookout):
    """Watches the small battle's four surface ships."""
    pieces = {
        tag: Whereabouts(State.RESTING, Placement(tag, pose, np.eye(2) * 0.002))
        for tag, pose in POSES.items()
    }
    outlook = lookout.outlook
    lookout.change(
        watch=replace(outlook.watch, fleet=Fleet(PIECES)), report=replace(outlook.report, pieces=pieces)
    )
    return lookout

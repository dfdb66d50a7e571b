"""Gives the first photograph after a restart, or after a change of camera, the places to carry on from."""

import numpy as np

from calibration.orienting import frame_by_anchors
from game import Record
from game.storage.tables import Key
from rules import MeasuredPose
from server.games.fleet_comparison import compare
from server.games.floor_check import is_same_frame
from tabletop import Placement
from vision.lookout import Watch


def recalled_places(record: Record, watch: Watch, date_s: float) -> dict[int, tuple[Placement, float]]:
    """Returns where a camera last saw each piece, and how long ago that was entered, by the watch's tags.

    There are none unless the anchors show that the game was played on this very floor.
    """
    origin = watch.calibration and frame_by_anchors(watch.calibration, record.header.anchors_in)
    if not (origin and is_same_frame(origin) and record.settings.camera):
        return {}
    places = {}
    for tag, own in compare(record, watch.fleet).game_tags.items():
        if (lying := record.now.lying.get(own)) and (number := next(record.find(Key.move(own)), None)):
            places[tag] = _placement(tag, lying), date_s - record.entry(number).time_s
    return places


def _placement(tag: int, place: MeasuredPose) -> Placement:
    shared_in = np.array(place.shared_error_in).reshape(-1, 2).T
    return Placement(tag, place.pose, np.eye(2) * place.sigma_in**2, shared_in, place.heading_sigma_rad)

"""Sets out a battle to rehearse with: nine ships a side on a floor of 20 by 11 feet."""

import math
from dataclasses import replace

from rules.floor import MeasuredPose
from rules.scenario import Area, Division, Offset, Sample, Scenario, Setup
from tabletop import Piece
from tabletop.fleet.piece_types import PIECE_TYPES

_SIZE_IN = (240.0, 132.0)
_MARKER_IN = (120.0, 8.0)
_TORPEDOES = 12
# Blue's places. Red's are the same, turned about the middle of the floor.
_PLACES = (
    ("battleship", "Resolute", "Tempest", 46, 66),
    ("battleship", "Steadfast", "Cyclone", 20, 66),
    ("cruiser", "Kestrel", "Basilisk", 52, 96),
    ("cruiser", "Merlin", "Wyvern", 32, 96),
    ("destroyer", "Dart", "Ember", 58, 40),
    ("destroyer", "Arrow", "Flint", 42, 40),
    ("destroyer", "Javelin", "Spark", 26, 40),
    ("merchantman", "Harvest", "Caravan", 16, 114),
    ("submarine", "Otter", "Moray", 84, 84),
)


def _piece(name: str, kind: str, tag: int, side: str = "") -> Piece:
    size = PIECE_TYPES[kind]
    piece = Piece(name, kind, tag, 2.0, 0.1, size.length_in, size.beam_in, 0.0, size.turning_radius_in, side)
    if piece.is_ship:
        return replace(piece, tag_height_in=4.0, tag_from_bow_in=size.length_in / 2)
    return replace(piece, tag_from_bow_in=piece.tag_size_in if piece.is_torpedo else 0.0)


def sample_battle() -> Sample:
    pieces, divisions, submerged = [], [], {}
    floor = {19: MeasuredPose(x_in=_MARKER_IN[0], y_in=_MARKER_IN[1], heading_rad=0)}
    for index, side in enumerate(("Blue", "Red")):
        first = 1 + index * len(_PLACES)
        for tag, (kind, *names, east_in, north_in) in enumerate(_PLACES, first):
            pieces.append(_piece(str(names[index]), kind, tag, side))
            x_in, y_in = (_SIZE_IN[0] - east_in, _SIZE_IN[1] - north_in) if index else (east_in, north_in)
            if kind == "submarine":
                submerged[tag] = Offset(north_in=y_in - _MARKER_IN[1], east_in=x_in - _MARKER_IN[0])
            else:
                floor[tag] = MeasuredPose(x_in=x_in, y_in=y_in, heading_rad=math.pi / 2 + index * math.pi)
        divisions += [
            Division(name=f"{side} squadron", ships=tuple(range(first, first + 4))),
            Division(name=f"{side} flotilla", ships=tuple(range(first + 4, first + 7))),
        ]
    pieces += [
        _piece("Reference marker", "marker", 19),
        _piece("Blue periscope", "periscope", 20, "Blue"),
        _piece("Red periscope", "periscope", 21, "Red"),
        *(_piece(f"Torpedo {tag}", "torpedo", tag) for tag in range(22, 22 + _TORPEDOES)),
    ]
    scenario = Scenario(
        name="Meeting in the strait",
        sides=("Blue", "Red"),
        divisions=tuple(divisions),
        areas=(
            Area(
                kind="land", name="Gull Island", corners_in=((108, 122), (118, 117), (133, 121), (124, 129))
            ),
            Area(kind="shallows", name="the Spit", corners_in=((150, 3), (160, 11), (178, 10), (184, 3))),
        ),
        submerged=submerged,
        marker_in=_MARKER_IN,
        size_in=_SIZE_IN,
        last_turn=30,
    )
    return Sample(setup=Setup(pieces=tuple(pieces), scenario=scenario), floor=floor, size_in=_SIZE_IN)

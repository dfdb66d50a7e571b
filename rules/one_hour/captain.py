"""Steers One-Hour's computer captains, and sets out its sample battle."""

import math
from collections.abc import Iterator

import shapely

from rules.actions import Action, Lift, MoveAction
from rules.dice import Chance
from rules.floor import Floor, MeasuredPose
from rules.one_hour import attacks
from rules.one_hour.state import Engagement
from rules.scenario import Area, Sample, Scenario
from rules.toolkit.captains import clamp, facing_fleets, wanted_turn_rad
from rules.toolkit.geometry import base_of, centre_of, grounds, pose_with_centre, towards
from tabletop import Piece
from tabletop.fleet.piece_types import PieceType

TEMPLATES = {
    "battleship": PieceType(8, 2, 0),
    "cruiser": PieceType(6.5, 2, 0),
    "destroyer": PieceType(4.5, 1.5, 0),
    "submarine": PieceType(4, 1.5, 0),
    "transport": PieceType(5, 1.5, 0),
    "battery": PieceType(2, 2, 0),
    "airfield": PieceType(3, 2, 0),
    "troops": PieceType(1.5, 1.5, 0),
    "periscope": PieceType(0, 0, 0),
}


def handling(state: Engagement, floor: Floor, to_move: list[int], chance: Chance) -> Iterator[Action]:
    """Yields the lifts and moves that are due for models and markers."""
    taken = dict(floor)
    for tag, piece in state.book.pieces.items():
        ship = state.ships.get(tag)
        if tag in floor and (
            ship.status in ("sunk", "gone") if ship else tag in state.markers_used and not state.contact(tag)
        ):
            yield Lift(tag=tag)
        elif tag in to_move and tag in floor:
            move = _steer(state, taken, piece, chance)
            taken[tag] = move.end
            yield move


def _steer(state: Engagement, floor: Floor, piece: Piece, chance: Chance) -> MoveAction:
    book, ship, fix = state.book, state.unit_at(piece.tag), floor[piece.tag]
    foe = min(
        (tag for tag in attacks.targets(state, ship.side) if tag in floor),
        key=lambda tag: math.dist(fix.point_in, floor[tag].point_in),
        default=None,
    )
    wanted_rad = wanted_turn_rad(
        state, fix, None if foe is None else floor[foe], 0.7 * ship.row["range"] * book.scale
    ) + chance.gauss(0, 0.1)
    hazards = [ground for _, ground in grounds(book, "land", "river", "shallows", "fog")]
    hazards += [base_of(book.pieces[tag], other) for tag, other in floor.items() if tag != piece.tag]
    for share, helm_rad in ((share, helm) for share in (1, 0.5) for helm in (0, 0.6, -0.6, 1.3, -1.3)):
        heading_rad = fix.heading_rad + clamp(wanted_rad + helm_rad, 1.5)
        course_rad = heading_rad if ship.row["pivot"] == "either" else fix.heading_rad
        centre = towards(centre_of(piece, fix), course_rad, max(share * state.speed(ship) * book.scale, 0.3))
        end = MeasuredPose.at(pose_with_centre(piece, centre, heading_rad))
        way = shapely.LineString(
            [centre_of(piece, fix), centre, towards(centre, heading_rad, 5 * book.scale)]
        )
        if not shapely.dwithin(hazards, way.union(base_of(piece, end)), 1.0).any():
            break
    return MoveAction(tag=piece.tag, start=fix, end=end)


def sample() -> Sample:
    areas = (
        Area(
            kind="land",
            name="Savo",
            corners_in=((56, 50), (61, 48.5), (66, 51), (67, 56), (62, 59), (56.5, 57)),
        ),
        Area(kind="fog", name="Squall", corners_in=((50, 6), (60, 4), (71, 7), (69, 15), (58, 17), (51, 13))),
    )
    line = (
        ("battleship", "Washington", "Kirishima", 34.0, 34.0),
        ("cruiser", "Helena", "Atago", 36.0, 24.0),
        ("cruiser", "Portland", "Takao", 22.0, 28.0),
        ("destroyer", "Fletcher", "Ayanami", 40.0, 42.0),
        ("destroyer", "Laffey", "Yudachi", 28.0, 45.0),
    )
    markers = [
        (
            Piece(f"Marker {tag}", "periscope", tag, 1.0, 1.5, side="Red"),
            MeasuredPose(x_in=x_in, y_in=y_in, heading_rad=3 * math.pi / 2),
        )
        for tag, x_in, y_in in ((12, 70, 37), (13, 68, 29), (14, 74, 33))
    ]
    boat = Piece("I-26", "submarine", 11, 1.0, 1.5, 4, 1.5, 2, 0, "Red")
    scenario = Scenario(
        name="Off Savo Island", sides=("Blue", "Red"), areas=areas, house_rules={"scale": 2, "smoke": True}
    )
    return facing_fleets("one-hour", scenario, TEMPLATES, line, others=[(boat, None), *markers])

"""Draws the sabots and clips that carry a tag without glue on the model."""

import numpy as np
import shapely

from calibration.dictionaries import tag_cells
from calibration.kit.cutouts import Cutout, cut_line, draw_tag, piece_cutout
from calibration.kit.drawing import FAINT, PALE, Pen, box
from tabletop import Piece, Pose, Units
from tabletop.arrays import Array
from tabletop.fleet.tag_mounts import CARD_PER_TAG

_LONGEST_SABOT_IN = 9.5
"""A longer ship stands on a sabot with her stern alone, so that it fits a page."""
_RIM_IN = 0.08
_TAB_IN = 0.3


def mounted_cutouts(piece: Piece, dictionary: str, units: Units) -> list[Cutout]:
    """Returns all that has to be cut out for a piece to carry its tag."""
    if piece.is_ship and piece.tag_mount == "sabot":
        return [_sabot(piece, dictionary)]
    card = piece_cutout(piece, dictionary, units)
    return [card, _clip(piece)] if piece.is_ship and piece.tag_mount == "clip" else [card]


def _sabot(ship: Piece, dictionary: str) -> Cutout:
    """The hull is drawn where the fleet says that it lies from the tag, so the print sets the offset."""
    cells, half_in = tag_cells(dictionary, ship.tag), ship.tag_size_in * CARD_PER_TAG / 2
    strip_in = min(max(ship.tag_size_in / 5, 0.15), 0.4)
    mast = ship.pose_from_tag(Pose(0, 0, 0))
    card = shapely.box(-half_in, -half_in - strip_in, half_in, half_in)
    room = shapely.box(-3.7, -half_in - strip_in, 3.7, _LONGEST_SABOT_IN - half_in - strip_in)
    hull = shapely.Polygon(mast.floor_from_local(ship.outline_in)) & room
    outline = shapely.get_coordinates((card | hull.buffer(_RIM_IN, join_style="mitre")).convex_hull)

    def draw(pen: Pen) -> None:
        cut_line(pen, _points(outline))
        if not hull.is_empty:
            pen.shape(_points(shapely.get_coordinates(hull)), stroke=FAINT, fill=0.93, width_pt=0.4)
        if hull.contains(shapely.Point(mast.point_in)):
            # These reach past the hull, so that her mast can be stood level with them.
            reach_in = ship.beam_in / 2 + _RIM_IN
            pen.line(*_points(mast.floor_from_local(np.array([[-reach_in, 0], [reach_in, 0]]))), grey=FAINT)
        draw_tag(pen, cells, ship.tag_size_in, half_in)
        words = f"{ship.name} · {ship.tag}"
        pen.text(0, -half_in - strip_in * 0.7, words, strip_in * 40, "Bold", "centre", room_in=half_in * 1.85)

    (_, low_in), (_, high_in) = outline.min(0), outline.max(0)
    return Cutout(ship.name, float(np.abs(outline[:, 0]).max()), float(high_in), float(-low_in), draw)


def _clip(ship: Piece) -> Cutout:
    """Two legs, each with a tab to glue under the card. They stand on the floor and grip the hull's sides."""
    half_in, tall_in = max(min(ship.tag_size_in, ship.length_in / 4), 0.3) / 2, ship.tag_height_in
    # A hull that is wider than the card needs longer tabs, to reach out to its sides.
    tab_in = _TAB_IN + max(ship.beam_in - ship.tag_size_in * CARD_PER_TAG, 0) / 2

    def draw(pen: Pen) -> None:
        for middle_in in (-half_in, half_in):
            with pen.at(middle_in, 0):
                cut_line(pen, box(-half_in, -tall_in, half_in, tab_in))
                pen.line((-half_in, 0), (half_in, 0), grey=FAINT)
                pen.line((0, -tall_in), (0, -tall_in * 0.75), grey=PALE)
                pen.text(0, tab_in / 3, "glue", 6, "Italic", "centre", grey=FAINT, room_in=half_in * 1.8)
                with pen.at(0.03, -tall_in * 0.38, 90):
                    pen.text(0, 0, f"{ship.name} · {ship.tag}", 7, align="centre", room_in=tall_in * 0.7)

    return Cutout(f"{ship.name}'s clip", 2 * half_in, tab_in, tall_in, draw)


def _points(coordinates: Array) -> list[tuple[float, float]]:
    return [(x, y) for x, y in coordinates.tolist()]

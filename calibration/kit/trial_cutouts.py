"""Draws the trial kit's anchors, paper ships and torpedoes, each about the point that it is measured at."""

from calibration.dictionaries import tag_cells
from calibration.floor import DEFAULT_DICTIONARY
from calibration.kit.cutouts import draw_centre_mark
from calibration.kit.drawing import BLACK, FAINT, PALE, WHITE, Pen, Point, box, ring
from calibration.kit.trial_pieces import ANCHOR_IN, LETTERS, TAPED
from tabletop import Piece


def draw_anchor(pen: Pen, tag: int) -> None:
    cells = tag_cells(DEFAULT_DICTIONARY, tag)
    pen.cells(cells, ANCHOR_IN)
    draw_centre_mark(pen, 0.09)
    beside_in = ANCHOR_IN * (0.5 + 1 / len(cells)) + 0.25
    pen.text(beside_in, -0.17, LETTERS[tag], 36, "Bold", "centre")
    with pen.at(beside_in + 0.04, -0.32, 90):
        pen.text(0, 0, f"Anchor {tag}", 9, align="right", grey=FAINT)
    if tag in TAPED:
        with pen.at(beside_in + 0.04, 0.32, 90):
            pen.text(0, 0, f"Tape to {LETTERS[sum(TAPED) - tag]}", 9, "Bold")


def draw_piece(pen: Pen, piece: Piece) -> None:
    """Draws it heading right."""
    with pen.at(piece.tag_offset_in[1], 0, -90):
        pen.cells(tag_cells(DEFAULT_DICTIONARY, piece.tag), piece.tag_size_in)
    (_draw_torpedo if piece.is_torpedo else _draw_ship)(pen, piece)


def hull(bow_in: float, length_in: float, beam_in: float) -> list[Point]:
    """Returns the outline of a ship that heads right."""
    shares = [step / 8 for step in range(9)]
    side = [(bow_in - length_in * 0.32 * share, beam_in / 2 * (1 - (1 - share) ** 1.7)) for share in shares]
    side += [
        (bow_in - length_in * (0.86 + 0.14 * share), beam_in / 2 * (1 - 0.55 * share**2.5))
        for share in shares
    ]
    return [*side, *((x, -y) for x, y in reversed(side))]


def deck_grey(side: str) -> float:
    """The sides differ in shade, since the printer may have no colour."""
    return 0.72 if side == "Blue" else 0.95


def _draw_ship(pen: Pen, ship: Piece) -> None:
    bow_in, beam_in = ship.tag_from_bow_in, ship.beam_in
    stern_in = bow_in - ship.length_in
    pen.shape(hull(bow_in, ship.length_in, beam_in), fill=deck_grey(ship.side), width_pt=1.2)
    pen.shape(box(stern_in + 1.25, -beam_in * 0.27, 0.42, beam_in * 0.27), stroke=FAINT, fill=0.85)
    for funnel_in in (-0.6, -1.1):
        pen.shape(ring(beam_in * 0.15, funnel_in), fill=FAINT)
    forward = (0.72, 1.25) if ship.type == "cruiser" else (0.8,)
    for x_in, turn_deg in (*((each, 0) for each in forward), (stern_in + 0.8, 180)):
        with pen.at(x_in, 0, turn_deg, beam_in):
            for y_in in (-0.05, 0.05):
                pen.line((0, y_in), (0.36, y_in), width_pt=1.6)
            pen.shape([(-0.15, -0.15), (0.1, -0.15), (0.17, 0), (0.1, 0.15), (-0.15, 0.15)], fill=WHITE)
    pen.shape(ring(0.17), fill=WHITE, width_pt=1.4)
    pen.line((-0.26, 0), (0.26, 0), width_pt=0.8)
    pen.line((0, -0.26), (0, 0.64), width_pt=0.8)
    pen.text(0, 0.68, "Ranges are measured from this cross", 8.5, align="centre")
    pen.text(stern_in + 0.1, -0.8, ship.name, 18, "Bold")
    pen.text(bow_in, -0.8, f"{ship.side} {ship.type} · tag {ship.tag}", 9, align="right", grey=FAINT)


def _draw_torpedo(pen: Pen, torpedo: Piece) -> None:
    tail_in, half_in = -1.55, torpedo.beam_in / 2
    fins = [(tail_in, 0.2), (tail_in + 0.3, 0), (tail_in, -0.2)]
    pen.shape(fins, fill=PALE)
    side = [(0.0, 0.0), (-0.1, half_in * 0.65), (-0.25, half_in), (-1.1, half_in), (tail_in, 0.03)]
    pen.shape([*side, *((x, -y) for x, y in reversed(side))], fill=deck_grey(torpedo.side), width_pt=1.2)
    pen.shape([*side[:3], *((x, -y) for x, y in reversed(side[:3]))], fill=BLACK)
    pen.text(0, 0.3, "It hits with its tip", 8.5, align="right")
    pen.text(0, -0.5, torpedo.name, 13, "Bold", "right")
    pen.text(0, -0.68, f"tag {torpedo.tag}", 9, align="right", grey=FAINT)

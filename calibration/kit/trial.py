"""Lays out the trial kit's three sheets: what to do, the anchors, and the paper fleet."""

from dataclasses import dataclass

from calibration.kit.drawing import PALE, Pen, Point
from calibration.kit.trial_cutouts import draw_anchor, draw_piece
from calibration.kit.trial_instructions import draw_instructions
from calibration.kit.trial_pieces import LETTERS, trial_fleet
from tabletop import Units
from tabletop.files.pdf import Paper

_ANCHORS_PAGE, _FLEET_PAGE = 1, 2
_ANCHOR_ROW_IN, _STRIP_IN = 3.55, 2.0


@dataclass(frozen=True)
class Slip:
    """A piece of paper that the scissors leave. Lengths run from its page's bottom left corner."""

    page: int
    """From 0."""
    box_in: tuple[float, float, float, float]
    """Left, bottom, right and top."""
    mark_in: Point
    """An anchor's centre, a ship's cross or a torpedo's tip."""


def trial_slips(paper: Paper) -> dict[int, Slip]:
    """Returns where each thing is printed, by its tag. Every cut is straight, and runs from edge to edge."""
    width_in, height_in = paper.size_in
    middle_in = width_in / 2

    def band(row: int, rows: int, pitch_in: float) -> tuple[float, float, float]:
        centre_in = height_in / 2 + ((rows - 1) / 2 - row) * pitch_in
        bottom_in = 0.0 if row == rows - 1 else centre_in - pitch_in / 2
        return bottom_in, centre_in, centre_in + pitch_in / 2 if row else height_in

    slips = {}
    for index, tag in enumerate(LETTERS):
        (bottom, y, top), left = band(index // 2, 3, _ANCHOR_ROW_IN), middle_in * (index % 2)
        x = middle_in + (1.75 if left else -2.22)
        slips[tag] = Slip(_ANCHORS_PAGE, (left, bottom, left + middle_in, top), (x, y))
    for index, piece in enumerate(trial_fleet()):
        bottom, y, top = band(min(index, 4), 5, _STRIP_IN)
        if piece.is_ship:
            slips[piece.tag] = Slip(_FLEET_PAGE, (0, bottom, width_in, top), (middle_in + 1.2, y))
        else:
            left = middle_in * (index % 2)
            x = middle_in + (3.55 if left else -0.3)
            slips[piece.tag] = Slip(_FLEET_PAGE, (left, bottom, left + middle_in, top), (x, y))
    return slips


def trial_pdf(paper: Paper, units: Units) -> bytes:
    pen, fleet, slips = Pen(paper, "Foretop trial kit"), trial_fleet(), trial_slips(paper)
    with pen.page():
        draw_instructions(pen, units)
    for page in (_ANCHORS_PAGE, _FLEET_PAGE):
        with pen.page():
            for tag, slip in slips.items():
                if slip.page != page:
                    continue
                left, bottom, right, top = slip.box_in
                if bottom:
                    pen.line((left, bottom), (right, bottom), grey=PALE, dashed=True)
                if left:
                    pen.line((left, bottom), (left, top), grey=PALE, dashed=True)
                with pen.at(*slip.mark_in):
                    if tag in fleet:
                        draw_piece(pen, fleet[tag])
                    else:
                        draw_anchor(pen, tag)
    return pen.pdf()

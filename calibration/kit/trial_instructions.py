"""Draws the trial kit's first sheet: what to do, a plan of the table, and a line that checks the printer."""

from calibration.kit.drawing import FAINT, PALE, WHITE, Pen, box, ring
from calibration.kit.trial_cutouts import deck_grey, hull
from calibration.kit.trial_pieces import CHECK_LINE_IN, LETTERS, trial_fleet
from tabletop import Units

_LEFT_IN, _TABLE_IN = 1.35, (6.2, 3.3)
_ANCHORS_IN = ((0.5, 0.45), (5.55, 2.85), (0.5, 2.85), (5.55, 0.45), (3.0, 2.85), (3.0, 0.45))
_SHIPS = ((1.5, 2.15, 5), (1.15, 1.45, 20), (4.6, 1.15, 170), (5.1, 1.85, 190))


def draw_instructions(pen: Pen, units: Units) -> None:
    top_in, room_in = pen.height_in - 0.6, pen.width_in - _LEFT_IN - 0.65
    with pen.at(0.75, (pen.height_in - CHECK_LINE_IN) / 2, 90):
        _draw_check_line(pen, units)
    pen.text(_LEFT_IN, top_in - 0.3, "Try Foretop on a table", 28, "Bold")
    about = "One photograph gives every range. You need a phone, scissors and a tape."
    pen.paragraph(_LEFT_IN, top_in - 0.62, about, 11, room_in)
    y_in = top_in - 1.05 - _TABLE_IN[1]
    with pen.at(_LEFT_IN + (room_in - _TABLE_IN[0]) / 2, y_in):
        _draw_table(pen)
    y_in -= 0.5
    for number, (title, words) in enumerate(_steps(units), 1):
        pen.shape(ring(0.15, _LEFT_IN + 0.15, y_in + 0.06), fill=0.0)
        pen.text(_LEFT_IN + 0.15, y_in, str(number), 13, "Bold", "centre", grey=WHITE)
        pen.text(_LEFT_IN + 0.45, y_in, title, 14, "Bold")
        y_in = pen.paragraph(_LEFT_IN + 0.45, y_in - 0.24, words, 10.5, room_in - 0.45) - 0.2


def _steps(units: Units) -> list[tuple[str, str]]:
    across, finely = ("1 to 1.5 m", "millimetre") if units.is_metric else ("3 to 5 feet", "sixteenth")
    return [
        ("Cut", "Cut the other two sheets along the dashed lines. The cuts need not be neat."),
        (
            "Lay them out",
            f"The six lettered squares are anchors, which tell Foretop where the table is. Spread them flat "
            f"round a space {across} across, with A and B in opposite corners. Put the ships among them.",
        ),
        (
            "Tape from A to B",
            f"Measure between the small crosses in their centres, to the nearest {finely}. Leave the "
            "anchors where they are from now on. A coin on its letter holds one down.",
        ),
        (
            "Take a picture",
            "Start Foretop with “foretop serve”, open its link and choose Try it on a table. Type the "
            "distance. Then stand, hold the phone high, and get all six anchors in the picture.",
        ),
        (
            "Check a range, and fire a torpedo",
            "Measure from one ship's cross to another's, and compare. Then choose Referee this table. Aim a "
            "torpedo at an enemy, take a picture, slide its tip into her hull, and take another.",
        ),
    ]


def _draw_check_line(pen: Pen, units: Units) -> None:
    pen.line((0, 0), (CHECK_LINE_IN, 0), width_pt=1)
    for end_in in (0, CHECK_LINE_IN):
        pen.line((end_in, -0.14), (end_in, 0.14), width_pt=1)
    length = f"{CHECK_LINE_IN * 2.54:g} cm" if units.is_metric else f"{CHECK_LINE_IN:g} inches"
    words = f"The check line. Measure it only if Foretop asks. Printed at actual size, it is {length} long."
    pen.text(CHECK_LINE_IN / 2, 0.1, words, 9.5, "Italic", "centre", grey=FAINT)


def _draw_table(pen: Pen) -> None:
    pen.shape(box(0, 0, *_TABLE_IN), stroke=PALE, fill=0.93, width_pt=1)
    for letter, (x_in, y_in) in zip(LETTERS.values(), _ANCHORS_IN, strict=True):
        with pen.at(x_in, y_in):
            pen.shape(box(-0.26, -0.26, 0.46, 0.26), stroke=PALE, fill=WHITE)
            _draw_dummy_tag(pen, 0.34)
            pen.text(0.32, -0.07, letter, 15, "Bold", "centre")
    for ship, (x_in, y_in, turn_deg) in zip(trial_fleet(), _SHIPS, strict=False):
        with pen.at(x_in, y_in, turn_deg):
            pen.shape(box(-0.68, -0.15, 0.4, 0.15), stroke=PALE, fill=WHITE)
            pen.shape(hull(0.33, 0.72, 0.17), fill=deck_grey(ship.side))
            pen.shape(ring(0.035), fill=WHITE)
            with pen.at(-0.53, 0):
                _draw_dummy_tag(pen, 0.17)
    pen.line(_SHIPS[0][:2], _SHIPS[3][:2], grey=FAINT, dashed=True)
    with pen.at(2.55, 2.13, -4.8):
        pen.text(0, 0, "A range", 10, "Italic", "centre", grey=FAINT)
    pen.line(*_ANCHORS_IN[:2], width_pt=2.2)
    for end in _ANCHORS_IN[:2]:
        pen.shape(ring(0.05, *end), fill=WHITE, width_pt=1.2)
    with pen.at(2.6, 1.24, 25.4):
        pen.text(0, 0, "Tape this, centre to centre", 11, "Bold", "centre")


def _draw_dummy_tag(pen: Pen, size_in: float) -> None:
    """A chequer, which is no tag, so that this sheet may lie in the picture."""
    pen.shape(box(-size_in / 2, -size_in / 2, size_in / 2, size_in / 2), stroke=None, fill=FAINT)
    for way in (-size_in / 4, size_in / 4):
        pen.shape(box(0, 0, way, way), stroke=None, fill=WHITE)

"""Defines the trial kit's anchors and paper fleet, which are the same on every paper and in any units."""

from calibration.floor import FIRST_ANCHOR, Anchor, Floor, Tape
from tabletop import Fleet, Piece, Units

LETTERS = dict(enumerate("ABCDEF", FIRST_ANCHOR))
"""What is printed large on each anchor, by its tag."""
TAPED = FIRST_ANCHOR, FIRST_ANCHOR + 1
"""A and B, which lie in opposite corners."""
ANCHOR_IN, TAG_IN = 2.5, 1.25
CHECK_LINE_IN = 10.0
"""The line that shows whether the printer shrank the sheets. It is a whole number of millimetres too."""
_PAPER_IN = 0.01
_SHIPS = (
    ("Ajax", "Blue", "cruiser"),
    ("Hardy", "Blue", "destroyer"),
    ("Emden", "Red", "cruiser"),
    ("Falke", "Red", "destroyer"),
)


def trial_floor(units: Units, tape_in: float | None = None, line_in: float | None = None) -> Floor:
    """Returns the anchors, with the tape from A to B and what the check line measured, if they are known."""
    side_in = line_in and ANCHOR_IN * line_in / CHECK_LINE_IN
    return Floor(
        anchors=tuple(Anchor(tag, ANCHOR_IN, measured_size_in=side_in) for tag in LETTERS),
        tapes=(Tape(*TAPED, tape_in),) if tape_in else (),
        units=units,
        source="the trial kit",
    )


def trial_fleet(print_scale: float = 1.0) -> Fleet:
    """Returns the paper ships and torpedoes, as a printer of that scale makes them.

    Their tags keep the stated size, since a calibration allows for its printer in those.
    """
    ships = (
        Piece(
            name,
            kind,
            tag,
            TAG_IN,
            _PAPER_IN,
            length_in=(5.0 if kind == "cruiser" else 4.5) * print_scale,
            beam_in=(1.0 if kind == "cruiser" else 0.8) * print_scale,
            tag_from_bow_in=(2.2 if kind == "cruiser" else 1.8) * print_scale,
            turning_radius_in=5.0,
            side=side,
            tag_mount="sabot",
            tag_ahead_in=-3.9 * print_scale,
        )
        for tag, (name, side, kind) in enumerate(_SHIPS, 1)
    )
    torpedoes = (
        Piece(
            f"{side} torpedo",
            "torpedo",
            tag,
            TAG_IN,
            _PAPER_IN,
            length_in=3.0 * print_scale,
            beam_in=0.25,
            tag_from_bow_in=2.5 * print_scale,
            side=side,
        )
        for tag, side in enumerate(("Blue", "Red"), 100)
    )
    return Fleet((*ships, *torpedoes))

"""Draws a ship's card, to be marked in pencil."""

import math
from dataclasses import dataclass

from calibration.kit.cutouts import Cutout
from calibration.kit.deck_plans import Battery, draw_plan, plan_height_in
from calibration.kit.drawing import FAINT, PALE, Pen, box

_WIDTH_IN, _PAD_IN, _LINE_IN = 3.6, 0.16, 0.18
_BOX_IN, _BOXES_ACROSS, _MOST_BOXES = 0.16, 20, 60


@dataclass(frozen=True)
class ShipCard:
    """What a ship's card says, already in words, since the kit knows no rules."""

    name: str
    about: str
    facts: tuple[tuple[str, str], ...]
    """Each a label and its value."""
    tallies: tuple[tuple[str, int], ...]
    """Each a label, and how much there is to cross off."""
    batteries: tuple[Battery, ...] = ()
    """The guns that are drawn where they stand."""


def card_cutout(card: ShipCard) -> Cutout:
    fact_rows = math.ceil(len(card.facts) / 2)
    tally_rows = sum(1 + math.ceil(_boxes(count)[0] / _BOXES_ACROSS) for _, count in card.tallies)
    height_in = 0.8 + _LINE_IN * (fact_rows + tally_rows) + 0.06 * len(card.tallies)
    height_in += plan_height_in(card.batteries)
    left_in, room_in = _PAD_IN - _WIDTH_IN / 2, _WIDTH_IN - 2 * _PAD_IN

    def draw(pen: Pen) -> None:
        pen.shape(box(-_WIDTH_IN / 2, -height_in, _WIDTH_IN / 2, 0), stroke=PALE, dashed=True)
        pen.text(left_in, -0.32, card.name, 15, "Bold", room_in=room_in)
        pen.text(left_in, -0.49, card.about, 8.5, "Italic", grey=FAINT, room_in=room_in)
        pen.line((left_in, -0.57), (-left_in, -0.57))
        column_in = (room_in - _PAD_IN) / 2
        for index, (label, value) in enumerate(card.facts):
            x_in, y_in = (
                left_in + index // fact_rows * (column_in + _PAD_IN),
                -0.76 - index % fact_rows * _LINE_IN,
            )
            pen.text(x_in, y_in, label, 8.5, room_in=column_in * 0.64)
            pen.text(x_in + column_in, y_in, value, 8.5, "Bold", "right", room_in=column_in * 0.34)
        y_in = -0.8 - fact_rows * _LINE_IN
        for label, count in card.tallies:
            y_in = _tally(pen, left_in, y_in, label, count) - 0.06
        if card.batteries:
            draw_plan(pen, y_in + 0.1, card.batteries)

    return Cutout(card.name, _WIDTH_IN / 2, 0, height_in, draw)


def _boxes(count: int) -> tuple[int, int]:
    """How many boxes, and what each is worth."""
    worth = next(step for step in (1, 5, 10, 25, 50, 100, 10**6) if count / step <= _MOST_BOXES)
    return math.ceil(count / worth), worth


def _tally(pen: Pen, left_in: float, y_in: float, label: str, count: int) -> float:
    boxes, worth = _boxes(count)
    pen.text(left_in, y_in, f"{label}: {count}{f', at {worth} to a box' * (worth > 1)}", 8.5)
    for index in range(boxes):
        row, column = divmod(index, _BOXES_ACROSS)
        x_in, top_in = left_in + column * (_BOX_IN - 0.005) + column // 5 * 0.05, y_in - 0.05 - row * _LINE_IN
        pen.shape(box(x_in, top_in - 0.135, x_in + 0.135, top_in), stroke=FAINT, width_pt=0.5)
    return y_in - _LINE_IN * (1 + math.ceil(boxes / _BOXES_ACROSS))

"""Draws a ship from above for her card, bow at the top, with boxes where her guns stand."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from calibration.kit.drawing import FAINT, Pen, ring

_STEP_IN, _LABEL_IN, _BOW_IN, _STERN_IN = 0.165, 0.2, 0.36, 0.2
_MOST_IN_FILE, _ENDS_ABREAST = 16, 4
_MIDDLE_IN, _LEAST_COLUMN_IN = 0.9, 0.55


class Battery(NamedTuple):
    place: Literal["fore", "aft", "port", "starboard"]
    label: str
    guns: int

    @property
    def is_broadside(self) -> bool:
        return self.place in ("port", "starboard")

    @property
    def abreast(self) -> int:
        return math.ceil(self.guns / _MOST_IN_FILE) if self.is_broadside else min(self.guns, _ENDS_ABREAST)

    @property
    def width_in(self) -> float:
        return max(self.abreast * _STEP_IN, _LEAST_COLUMN_IN) if self.is_broadside else _MIDDLE_IN

    @property
    def height_in(self) -> float:
        return _LABEL_IN + math.ceil(self.guns / max(self.abreast, 1)) * _STEP_IN


def plan_height_in(batteries: Sequence[Battery]) -> float:
    ends_in = 0.08 + sum(each.height_in for each in batteries if not each.is_broadside)
    return _BOW_IN + max([ends_in, *(each.height_in for each in batteries)]) + _STERN_IN if batteries else 0


def draw_plan(pen: Pen, top_in: float, batteries: Sequence[Battery]) -> None:
    """Draws it about x = 0. A side's guns are numbered from the bow."""
    deck_in, foot_in = top_in - _BOW_IN, top_in - plan_height_in(batteries)
    used_in = dict.fromkeys(("port", "starboard"), _MIDDLE_IN / 2) | {"fore": 0.0, "aft": 0.0}
    for each in batteries:
        before_in = used_in[each.place]
        used_in[each.place] += each.width_in if each.is_broadside else each.height_in
        if each.is_broadside:
            way = -1 if each.place == "port" else 1
            _draw_battery(pen, way * (before_in + each.width_in / 2), deck_in, each)
        elif each.place == "fore":
            _draw_battery(pen, 0, deck_in - before_in, each)
        else:
            _draw_battery(pen, 0, foot_in + _STERN_IN + before_in + each.height_in, each)
    half_in = max(used_in["port"], used_in["starboard"]) + 0.06
    shares = [step / 10 - 1 for step in range(21)]
    bow = [(half_in * share, top_in - _BOW_IN * abs(share) ** 1.6) for share in shares]
    pen.shape([(-half_in, foot_in), *bow, (half_in, foot_in)], stroke=FAINT)
    pen.text(0, top_in - 0.2, "Bow", 7.5, "Bold", "centre", grey=FAINT)
    pen.text(0, foot_in + 0.05, "Stern", 7.5, "Bold", "centre", grey=FAINT)


def _draw_battery(pen: Pen, x_in: float, top_in: float, battery: Battery) -> None:
    for line, text in enumerate((battery.place.title(), battery.label)):
        pen.text(x_in, top_in - 0.07 - 0.1 * line, text, 7, align="centre", room_in=battery.width_in)
    for index in range(battery.guns):
        rank, file = divmod(index, battery.abreast)
        x, y = (
            x_in + (file - (battery.abreast - 1) / 2) * _STEP_IN,
            top_in - _LABEL_IN - (rank + 0.5) * _STEP_IN,
        )
        pen.shape(ring(0.072, x, y), stroke=FAINT, width_pt=0.5)
        if battery.is_broadside:
            pen.text(x, y - 0.028, str(index + 1), 5.5, align="centre", grey=FAINT)

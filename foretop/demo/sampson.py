"""Sets up the demo's Sampson battle as it stands when the referee walks in."""

import math
from collections.abc import Mapping

from game import Game
from rules import MoveAction, NextTurn
from rules.sampson.actions import Launch, Spot, SubmarineOrder
from rules.sampson.rule_set import RULES
from tabletop import Pose
from tabletop.geometry.motion import Leg, Path

# Blue's line, steering east. Red's is the same, turned about the middle of the floor.
_LINE_IN = ((112, 100), (86, 100), (62, 100), (42, 100), (123, 49.5), (107, 54), (91, 58), (24, 112))
_BLUE_FLAGSHIP, _RED_FLAGSHIP, _BLUE_BOAT, _BLUE_PERISCOPE = 1, 10, 9, 20
STATIONS = {
    **{tag: Pose(x, y, math.pi / 2) for tag, (x, y) in enumerate(_LINE_IN, _BLUE_FLAGSHIP)},
    **{tag: Pose(240 - x, 132 - y, 3 * math.pi / 2) for tag, (x, y) in enumerate(_LINE_IN, _RED_FLAGSHIP)},
}
# The first crosses Red's flagship at its next advance. The second runs on across the bows of Blue's.
_LAUNCHES = (
    Launch(ship=5, torpedo=22, bearing_rad=math.pi),
    Launch(ship=14, torpedo=23, bearing_rad=math.radians(60)),
)


def open_battle(game: Game, poses: Mapping[int, Pose | None] | None = None) -> None:
    """Plays up to the start of turn 2, with a periscope up and two torpedoes running.

    Given poses, which replace the usual stations, it stops at the start of turn 1, with neither.
    Either way, each side has spotted the other's surface ships.
    """
    for tag, pose in {**STATIONS, **(poses or {})}.items():
        if pose:
            game.place(tag, pose if poses is not None else pose.ahead(-_speed_in(game, tag)), steamed=False)
    game.act(NextTurn())
    if poses is None:
        _play_first_turn(game)
    now = game.draft.now
    for contact in RULES.referee_view(now.state, now.floor).spotting:
        if not contact.spotted and contact.ship in now.floor:
            game.act(Spot(side=contact.side, ship=contact.ship))


def _speed_in(game: Game, tag: int) -> float:
    return float(game.draft.now.state.ships[tag].speed_in)


def _play_first_turn(game: Game) -> None:
    for tag in STATIONS:
        game.act(MoveAction.along(tag, Path(game.draft.now.floor[tag].pose, (Leg(_speed_in(game, tag)),))))
    for launch in _LAUNCHES:
        game.act(launch)
    game.act(SubmarineOrder(side="Blue", boat=_BLUE_BOAT, depth="periscope"))
    view = RULES.referee_view(game.draft.now.state, game.draft.now.floor)
    for boat in view.submarines:
        if boat.tag == _BLUE_BOAT and boat.place_in:
            game.place(_BLUE_PERISCOPE, Pose(*boat.place_in, math.radians(135)), steamed=False)
    for torpedo in view.torpedoes:
        if torpedo.tag is not None and torpedo.tip_in and torpedo.heading_rad is not None:
            game.place(torpedo.tag, Pose(*torpedo.tip_in, torpedo.heading_rad), steamed=False)
    game.act(NextTurn())

"""Keeps a grounding or a collision before the referee until it is answered."""

from typing import Any

import shapely

from rules.actions import MoveAction
from rules.model import Point
from rules.toolkit import questions
from rules.toolkit.battle import OpenQuestion, Ship
from rules.toolkit.clerk import Clerk
from rules.toolkit.geometry import centre_of, wake_of
from rules.views import Question

SINK, STOP, IGNORE = ANSWERS = "sink her", "stop her", "ignore it"
_ON_TRACK_IN = 1.5


def ask(clerk: Clerk[Any], ship: Ship, obstacle: str, place_in: Point | None) -> None:
    question = Question(
        id=f"collision-{clerk.turn}-{ship.tag}-{obstacle}"[:80],
        text=f"{clerk.rules.name_of(clerk.state, ship.tag)} has run into {obstacle}.",
        answers=ANSWERS,
        suggested=IGNORE,
        ships=(ship.tag,),
        place_in=place_in,
        is_measured=False,
    )
    questions.close(clerk.state, question.id)
    track_in = ship.passage.points_in if ship.passage else ()
    clerk.state.open_questions += (OpenQuestion(question, _answer, (obstacle, track_in)),)


def is_put_back(clerk: Clerk[Any], move: MoveAction) -> bool:
    """Says whether a move only returns a stopped ship to the track on which she touched."""
    ship = clerk.state.ships.get(move.tag)
    if not (ship and ship.stopped_turn == clerk.turn and ship.stopped_along_in):
        return False
    centre = shapely.Point(centre_of(ship.piece, move.end))
    return bool(wake_of(ship.stopped_along_in).distance(centre) < _ON_TRACK_IN)


def _answer(clerk: Clerk[Any], asked: OpenQuestion, answer: str) -> None:
    ship, (obstacle, track_in) = clerk.state.ship(asked.question.ships[0]), asked.about
    if answer == IGNORE or not ship.afloat:
        clerk.open("collision", "", f"{ship.name} comes to no harm from {obstacle}.")
        return
    clerk.declare("collision", "", asked.question.text)
    if answer == SINK:
        clerk.rules.wreck(clerk, ship)
    else:
        ship.stopped_turn, ship.stopped_along_in = clerk.turn, track_in
        clerk.report("She stops where she touched.")
    for each in clerk.state.open_questions:
        if each.on_answer is _answer and each.question.ships == asked.question.ships:
            questions.close(clerk.state, each.question.id)

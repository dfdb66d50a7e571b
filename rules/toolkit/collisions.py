"""Keeps a grounding or a collision before the referee until it is answered."""

from typing import Any

from rules.model import Point
from rules.toolkit import questions
from rules.toolkit.battle import OpenQuestion, Ship
from rules.toolkit.clerk import Clerk
from rules.views import Question

SINK, STOP, IGNORE = ANSWERS = "sink her", "stop her", "ignore it"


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
    clerk.state.open_questions += (OpenQuestion(question, _answer, obstacle),)


def _answer(clerk: Clerk[Any], asked: OpenQuestion, answer: str) -> None:
    ship = clerk.state.ship(asked.question.ships[0])
    if answer == IGNORE or not ship.afloat:
        clerk.open("collision", "", f"{ship.name} comes to no harm from {asked.about}.")
        return
    clerk.declare("collision", "", asked.question.text)
    if answer == SINK:
        clerk.rules.wreck(clerk, ship)
    else:
        ship.stopped_turn = clerk.turn
        clerk.report("She stops where she touched.")
    for each in clerk.state.open_questions:
        if each.on_answer is _answer and each.question.ships == asked.question.ships:
            questions.close(clerk.state, each.question.id)

"""Puts close calls to the referee, and acts on each ruling. Play goes on while a question is open."""

from typing import Any

from rules.actions import Ruling
from rules.errors import RefusalError
from rules.toolkit.battle import Battle, OpenQuestion
from rules.toolkit.clerk import Clerk


def ask(clerk: Clerk[Any], asked: OpenQuestion) -> None:
    """Opens a question, in place of any that has the same id."""
    close(clerk.state, asked.question.id)
    clerk.state.open_questions += (asked,)
    clerk.tell_referee(asked.question.text)


def find(state: Battle[Any], question_id: str) -> OpenQuestion | None:
    return next((each for each in state.open_questions if each.question.id == question_id), None)


def close(state: Battle[Any], question_id: str) -> None:
    state.open_questions = tuple(each for each in state.open_questions if each.question.id != question_id)


def close_all_about(state: Battle[Any], about: object) -> None:
    state.open_questions = tuple(each for each in state.open_questions if each.about != about)


def answer(clerk: Clerk[Any], ruling: Ruling) -> None:
    """Handles a `Ruling`."""
    asked = find(clerk.state, ruling.question)
    if asked is None:
        raise RefusalError("That question is not open. It may have been settled already.")
    if ruling.answer not in asked.question.answers:
        raise RefusalError(f"Answer {' or '.join(asked.question.answers)}.")
    asked.on_answer(clerk, asked, ruling.answer)
    close(clerk.state, ruling.question)

"""Turns the judge's encounters into calls, and puts each hit or close call to the referee as an alert."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from rules.actions import ReportCall, TorpedoContact
from rules.calls import CallShapes, JudgedCall
from rules.errors import RefusalError
from rules.model import Point
from rules.toolkit import questions
from rules.toolkit.battle import Battle, OpenQuestion, Torpedo
from rules.toolkit.clerk import Clerk
from rules.toolkit.torpedoes import forget_near_misses, running, title
from rules.views import Question
from tabletop.arrays import Array
from tabletop.geometry.interceptions import Verdict, sweep_hull
from tabletop.geometry.verdicts import Doubt, Encounter, Key

PICTURE_REACH_IN = 11.0
_DOWEL_IN = 6.0
_MOST_POINTS, _MOST_NEAR_MISSES = 60, 10


def key_of(torpedo: Torpedo) -> Key:
    """Returns the name by which the judge knows a torpedo."""
    return torpedo.id if torpedo.tag is None else torpedo.tag


def waiting(state: Battle[Any], key: Key | None = None) -> list[OpenQuestion]:
    """Returns the alerts that await the referee: all of them, or those of one torpedo's present run."""
    return [
        each
        for each in state.open_questions
        if each.call
        and (key is None or (key in (each.call.torpedo, each.call.torpedo_id) and not each.is_of_earlier_run))
    ]


def end_run(state: Battle[Any], tag: int, *, with_its_torpedo: bool = False) -> None:
    """Notes that a dowel has been laid again, so that a late answer does not spend its new run."""
    earlier = [each for each in waiting(state, tag) if each.about == tag or with_its_torpedo]
    forget_near_misses(state, tag)
    state.open_questions = tuple(
        replace(each, is_of_earlier_run=True) if each in earlier else each for each in state.open_questions
    )


def make_calls(clerk: Clerk[Any], found: Iterable[Encounter]) -> None:
    for met in found:
        open_now = waiting(clerk.state, met.torpedo)
        own = [each for each in open_now if met.ship in each.question.ships]
        earlier = len(own) < len(open_now)
        call = _call(clerk, met.doubted(Doubt.EARLIER if earlier else None))
        if met.verdict is Verdict.MISS:
            clerk.state.near_misses = (*clerk.state.near_misses, call)[-_MOST_NEAR_MISSES:]
        # A launch that is recorded late finds the contact that its dowel already made.
        elif not (call.torpedo_id and any(each.about == call.torpedo for each in own)):
            _ask(clerk, call)


def contact(clerk: Clerk[Any], action: TorpedoContact) -> None:
    """Handles a `TorpedoContact`."""
    if action.near_miss and all(call.key != action.near_miss for call in clerk.state.near_misses):
        raise RefusalError("That near miss no longer stands.")
    clerk.torpedoes.contact(clerk, action)


def report(clerk: Clerk[Any], action: ReportCall) -> None:
    """Handles a `ReportCall`."""
    _ask(clerk, action.call)


def _ask(clerk: Clerk[Any], call: JudgedCall) -> None:
    state, book, ship = clerk.state, clerk.book, clerk.book.piece(call.ship).name
    torpedo = call.torpedo if call.torpedo_id is None else call.torpedo_id
    name = f"torpedo-{torpedo}-{call.ship}"
    while questions.find(state, name):
        name += "+"
    is_hit = call.verdict == Verdict.HIT
    text = f"{call.torpedo_name} and {ship}: {'called a hit' if is_hit else 'too close to call'}."
    clerk.open("question", clerk.torpedoes.rule, text)
    gap = f"{book.length(abs(call.margin_in))} {'clear of' if call.margin_in > 0 else 'inside'}"
    clerk.step(
        "measurement", clerk.torpedoes.rule, f"The tip comes {gap} the hull", call.margin_in, call.sigma_in
    )
    question = Question(
        id=name,
        text=text,
        answers=("hit", "miss"),
        suggested="hit" if is_hit or call.margin_in <= 0 else "miss",
        ships=(call.ship,),
        place_in=call.place_in,
        is_alert=True,
    )
    questions.ask(clerk, OpenQuestion(question, answer, torpedo, call))


def answer(clerk: Clerk[Any], asked: OpenQuestion, word: str) -> None:
    ship, place_in = asked.question.ships[0], asked.question.place_in
    action = TorpedoContact(torpedo=asked.about, ship=ship, hit=word == "hit", place_in=place_in)
    clerk.torpedoes.contact(clerk, action, asked)


def _call(clerk: Clerk[Any], met: Encounter) -> JudgedCall:
    ship, path, ship_moved = clerk.book.piece(met.ship), met.move.way.best, met.move.hull is not None
    launched = next((each for each in running(clerk.state) if key_of(each) == met.torpedo), None)
    dowel = clerk.book.piece(met.torpedo) if isinstance(met.torpedo, int) else None
    rest, tip = (met.move.end.pose, met.other.pose) if ship_moved else (met.other.pose, met.move.end.pose)
    meeting = path.pose_at(sweep_hull(ship, path, tip.point_in).share) if ship_moved else rest
    tail = tip.ahead(-(dowel.length_in if dowel else _DOWEL_IN))
    (x, y), reach = met.place_in, PICTURE_REACH_IN
    kind = "miss" if met.verdict is Verdict.MISS else "alert"
    poses = path.poses(max(1.0, path.length_in / _MOST_POINTS))
    return JudgedCall(
        key=f"{kind} {clerk.action_id} {launched.id if launched else met.torpedo} {met.ship} {x:.1f} {y:.1f}",
        torpedo=dowel.tag if dowel else None,
        torpedo_id=launched.id if launched else None,
        torpedo_name=title(clerk.state, launched) if launched else clerk.book.piece(met.torpedo).name,
        ship=ship.tag,
        verdict=met.verdict.value,
        doubt=met.doubt.value if met.doubt else None,
        place_in=(x, y),
        # A call that depends on the order of two moves can carry the margin of one that was never near.
        margin_in=min(met.margin_in, reach),
        sigma_in=met.sigma_in,
        bounds_in=(x - reach, y - reach, x + reach, y + reach),
        mover="ship" if ship_moved else "torpedo",
        inferred=not met.move.way.seen,
        sketch=CallShapes(
            hull_in=_points(meeting.floor_from_local(ship.outline_in)),
            hull_at_rest_in=_points(rest.floor_from_local(ship.outline_in)),
            dowel_in=((tail.x_in, tail.y_in), (tip.x_in, tip.y_in)),
            path_in=_points(pose.point_in for pose in poses),
        ),
    )


def _points(points_in: Iterable[Array]) -> tuple[Point, ...]:
    return tuple((round(float(x), 3), round(float(y), 3)) for x, y in points_in)

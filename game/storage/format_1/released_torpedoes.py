"""Gives torpedoes as they were while games were saved in format 1, when a sure hit needed no answer."""

import math
from typing import Any

from rules.actions import MoveAction, TorpedoContact
from rules.floor import Floor, MeasuredPose
from rules.model import Point
from rules.results import TorpedoRun
from rules.sampson import torpedoes
from rules.sampson.state import Clerk, State, Warship
from rules.toolkit import alerts, questions
from rules.toolkit.battle import Battle, OpenQuestion, Torpedo
from rules.toolkit.geometry import bearing
from rules.toolkit.moves import MoveStyle
from rules.toolkit.torpedo_rules import TorpedoRules
from rules.toolkit.torpedoes import ASTRAY_IN, computed_tip, named, running, title, update, with_dowel
from rules.views import Question
from tabletop import Pose
from tabletop.geometry.interceptions import Approach, Verdict, judge, sweep_hull, sweep_tip
from tabletop.geometry.motion import Leg, Path
from tabletop.geometry.paths import LikelyPaths


class Unwatched(TorpedoRules):
    """Only Sampson's rules swept moves for hits."""

    def is_watching(self, state: Battle[Any]) -> bool:
        return False


class StrikingTorpedoes(torpedoes.SampsonTorpedoes):
    def is_watching(self, state: Battle[Any]) -> bool:
        return False

    def arm(self, clerk: Clerk, torpedo: Torpedo) -> None:
        """Such a tip was found by its next run."""

    def give_up_dowel(self, clerk: Clerk, torpedo: Torpedo) -> bool:
        return False

    def run(
        self, clerk: Clerk, torpedo: Torpedo, to_in: Point, *, computed: bool, trusted: bool = True
    ) -> None:
        from_in = torpedo.tip_in or to_in
        ashore_in = torpedoes.landfall(clerk.state, from_in, to_in)
        end_in = ashore_in or to_in
        length_in = math.dist(from_in, end_in)
        path = Path(Pose(*from_in, bearing(from_in, end_in)), (Leg(length_in),))
        middle_in = (from_in[0] + end_in[0]) / 2, (from_in[1] + end_in[1]) / 2
        near = [
            (sweep_tip(path, ship.piece, fix.pose), ship, fix)
            for ship in clerk.state.ships.values()
            if (fix := clerk.floor.get(ship.tag))
            and math.dist(fix.point_in, middle_in) <= length_in / 2 + ship.piece.length_in + 1
            and _can_hit(clerk.state, torpedo, ship)
        ]
        whole_run = TorpedoRun(
            torpedo=torpedo.id, firer=torpedo.firer, from_in=from_in, to_in=end_in, computed=computed
        )
        for approach, ship, fix in sorted(near, key=lambda each: each[0].share):
            sigma_in = _sigma(torpedo, ship, fix)
            verdict = judge([approach], sigma_in)
            sure = verdict is Verdict.HIT and trusted
            if verdict is not Verdict.MISS and _meet(clerk, torpedo, ship, approach, sigma_in, sure=sure):
                return
        if ashore_in:
            torpedoes.run_aground(clerk, torpedo, ashore_in)
        else:
            name = title(clerk.state, torpedo)
            clerk.open("torpedo_run", "S15", f"{name} runs {clerk.book.length(length_in)}.")
            clerk.fact(whole_run)
            update(clerk.state, torpedo, tip_in=to_in, due=False)

    def contact(self, clerk: Clerk, action: TorpedoContact, asked: OpenQuestion | None = None) -> None:
        torpedo, ship = named(clerk.state, action.torpedo), clerk.state.ship(action.ship)
        question, name = f"torpedo-{torpedo.id}-{ship.tag}", title(clerk.state, torpedo)
        was_asked = questions.find(clerk.state, question)
        questions.close(clerk.state, question)
        if torpedo.spent_turn is not None and not was_asked:
            clerk.open("torpedo", "SR22", f"{name} is already spent, so nothing more happens.")
        else:
            torpedoes.rule_on_contact(clerk, torpedo, ship, action, is_showing=ship.has_hull_showing)

    def after_move(self, clerk: Clerk, move: MoveAction, before: Floor, style: MoveStyle) -> None:
        super().after_move(clerk, move, before, style)
        ship, torpedo = clerk.state.ships.get(move.tag), with_dowel(clerk.state, move.tag)
        if torpedo and torpedo.spent_turn is None:
            self._dowel_moved(clerk, torpedo, move.end)
        elif ship and ship.depth == "surfaced" and ship.passage and ship.passage.end is move.end:
            _sweep_ship(clerk, ship, ship.passage.moves[-1], move.end)

    def _dowel_moved(self, clerk: Clerk, torpedo: Torpedo, end: MeasuredPose) -> None:
        if (wanted_in := computed_tip(torpedo, clerk.turn)) is None:
            torpedoes.first_seen(clerk, torpedo, end)
        elif not (torpedo.due and torpedo.tip_in and math.dist(torpedo.tip_in, end.point_in) <= ASTRAY_IN):
            torpedoes.warn_if_astray(clerk, torpedo, end)
            if "computed_torpedoes" not in clerk.book.options and torpedo.tip_in != end.point_in:
                torpedo = update(clerk.state, torpedo, sigma_in=end.sigma_in)
                trusted = math.dist(wanted_in, end.point_in) <= torpedoes.KICKED_IN
                self.run(clerk, torpedo, end.point_in, computed=False, trusted=trusted)


def old_title(state: State, torpedo: Torpedo) -> str:
    number = torpedo.id if torpedo.tag is None else torpedo.tag
    return f"Torpedo {number} from {state.ships[torpedo.firer].name}"


def _can_hit(state: State, torpedo: Torpedo, ship: Warship) -> bool:
    return torpedoes.is_exposed(state, torpedo, ship, state.turn)


def _sigma(torpedo: Torpedo, ship: Warship, fix: MeasuredPose) -> float:
    return math.hypot(torpedo.sigma_in, fix.sigma_in, fix.heading_sigma_rad * ship.piece.length_in / 4)


def _meet(
    clerk: Clerk, torpedo: Torpedo, ship: Warship, approach: Approach, sigma_in: float, *, sure: bool
) -> bool:
    """Strikes, or else asks the referee. Says whether it struck."""
    if not sure and ship.tag in torpedo.cleared:
        return False
    earlier = any(
        each.about == torpedo.id and ship.tag not in each.question.ships
        for each in clerk.state.open_questions
    )
    sure = sure and not earlier and ship.tag not in torpedo.cleared
    name = old_title(clerk.state, torpedo)
    text = f"{name} hits {ship.name}." if sure else f"{name} and {ship.name}: too close to call."
    clerk.open("torpedo" if sure else "question", "S16", text)
    gap = f"{clerk.book.length(abs(approach.margin_in))} {'inside' if approach.touched else 'clear of'}"
    clerk.step("measurement", "S16", f"The tip comes {gap} the hull", approach.margin_in, sigma_in)
    if sure:
        torpedoes.strike(clerk, torpedo, ship, approach.place_in)
        return True
    question = Question(
        id=f"torpedo-{torpedo.id}-{ship.tag}",
        text=text,
        answers=("hit", "miss"),
        suggested="hit" if approach.touched else "miss",
        ships=(ship.tag,),
        place_in=approach.place_in,
    )
    questions.ask(clerk, OpenQuestion(question, alerts.answer, torpedo.id))
    return False


def _sweep_ship(clerk: Clerk, ship: Warship, paths: LikelyPaths, end: MeasuredPose) -> None:
    """Sweeps a moving hull against resting tips. Where likely paths disagree, the referee is asked (SR3)."""
    piece = ship.piece
    reach_in = max(path.top_speed_in(0) for path in paths.all) + piece.length_in + 1
    met = []
    for torpedo in running(clerk.state):
        tip_in = torpedo.tip_in
        if tip_in and math.dist(tip_in, end.point_in) <= reach_in and _can_hit(clerk.state, torpedo, ship):
            approaches = [sweep_hull(piece, path, tip_in) for path in paths.all]
            if (verdict := judge(approaches, _sigma(torpedo, ship, end))) is not Verdict.MISS:
                met.append((approaches[0], torpedo, verdict is Verdict.HIT and paths.legal))
    for approach, torpedo, sure in sorted(met, key=lambda each: each[0].share):
        if not ship.sunk:
            _meet(clerk, torpedo, ship, approach, _sigma(torpedo, ship, end), sure=sure)

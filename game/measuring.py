"""A game with no rules, for a referee who wants only ranges, torpedo alerts, turns and tracks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import JsonValue

from rules import (
    Action,
    Aim,
    Announcement,
    Chance,
    Dice,
    EndGame,
    Floor,
    Lift,
    MoveAction,
    NextTurn,
    Outcome,
    OutOfTurnError,
    PublicView,
    RefereeView,
    RefusalError,
    Result,
    RuleSet,
    Sample,
    Setup,
    SideView,
    TorpedoContact,
    rule_set,
)
from rules.catalogue import rule_sets
from rules.results import MoveFact, TorpedoRun
from tabletop import Fleet, Piece, Units, format_length, range_between
from tabletop.geometry.motion import Path

_TRACK_STEP_IN = 1.0


@dataclass(frozen=True)
class Tally:
    fleet: Fleet
    units: Units
    sides: tuple[str, ...]
    turn: int = 0
    outcome: Outcome | None = None

    def piece(self, tag: int | str) -> Piece:
        if not isinstance(tag, int) or tag not in self.fleet:
            raise RefusalError(f"No piece in this game has tag {tag}.")
        return self.fleet[tag]

    def result(self, kind: str, summary: str, *, aloud: bool = False, **more: Any) -> tuple[Result]:
        said = (Announcement(audience="everybody", text=summary),) if aloud else ()
        return (Result(kind=kind, rule="", turn=self.turn, summary=summary, announcements=said, **more),)


class Measuring(RuleSet[Tally]):
    name, title, credit = "measuring", "Measuring only", ""
    house_rules = ()
    actions = (MoveAction, Lift, TorpedoContact, NextTurn, EndGame)

    def default_tables(self) -> dict[str, JsonValue]:
        return {}

    def start(self, setup: Setup) -> Tally:
        sides = dict.fromkeys(piece.side for piece in setup.pieces if piece.is_ship and piece.side)
        return Tally(Fleet(setup.pieces), setup.units, setup.scenario.sides or tuple(sides))

    def apply(
        self, state: Tally, action: Action, floor: Floor, dice: Dice
    ) -> tuple[Tally, tuple[Result, ...]]:
        if state.outcome:
            raise OutOfTurnError("The game is over.")
        match action:
            case NextTurn():
                state = replace(state, turn=state.turn + 1)
                return state, state.result("turn", f"Turn {state.turn}.", aloud=True)
            case EndGame(winner=winner, reason=reason):
                if winner is not None and winner not in state.sides:
                    raise RefusalError(f"There is no side called {winner!r}.")
                state = replace(state, outcome=Outcome(winner=winner, reason=reason))
                return state, state.result("end", "The game is over.", aloud=True)
            case TorpedoContact():
                return state, _contact(state, action)
            case MoveAction():
                return state, _move(state, action)
            case Lift(tag=tag):
                return state, state.result("move", f"{state.piece(tag).name} leaves the floor.")
        raise RefusalError("A game that only measures has no such action.")

    def outcome(self, state: Tally) -> Outcome | None:
        return state.outcome

    def public_view(self, state: Tally) -> PublicView:
        return PublicView(
            turn=state.turn, go=None, sides=state.sides, weather="", sunk=(), outcome=state.outcome
        )

    def side_view(self, state: Tally, side: str) -> SideView:
        if side not in state.sides:
            raise RefusalError(f"There is no side called {side!r}.")
        public = self.public_view(state)
        return SideView(side=side, public=public, cards=())

    def referee_view(self, state: Tally, floor: Floor) -> RefereeView:
        return RefereeView(
            public=self.public_view(state),
            prompt="The game is over." if state.outcome else "Press Next turn when everybody has moved.",
        )

    def aim(self, state: Tally, floor: Floor, firer: int, target: int) -> Aim:
        tags = state.piece(firer).tag, state.piece(target).tag
        ends = [floor[tag].placement(tag) for tag in tags if tag in floor]
        line = range_between(ends[0], ends[1]) if len(ends) == 2 else None
        return Aim(
            firer=firer,
            target=target,
            range_in=line.range_in if line else None,
            sigma_in=line.sigma_in if line else None,
            relative_bearing_rad=line.relative_bearing_rad if line else None,
            obstacle="This game only measures.",
        )

    def captain(self, state: Tally, floor: Floor, chance: Chance) -> Sequence[Action]:
        raise RefusalError("The computer cannot play a game that has no rules.")

    def sample(self) -> Sample:
        raise RefusalError("A game that only measures has no sample battle.")


MEASURING = Measuring()


def rules_on_offer() -> tuple[RuleSet[Any], ...]:
    return (*rule_sets(), MEASURING)


def rules_called(name: str) -> RuleSet[Any]:
    """Raises `InputError` if there are none of that name."""
    return MEASURING if name == MEASURING.name else rule_set(name)


def _contact(state: Tally, contact: TorpedoContact) -> tuple[Result, ...]:
    torpedo, ship = state.piece(contact.torpedo), state.piece(contact.ship)
    if not contact.hit:
        return state.result("torpedo", f"{torpedo.name} misses {ship.name}.")
    run = TorpedoRun(
        torpedo=str(torpedo.tag),
        firer=torpedo.tag,
        from_in=None,
        to_in=contact.place_in,
        outcome="hit",
        target=ship.tag,
    )
    return state.result("torpedo", f"A torpedo hits {ship.name}.", aloud=True, facts=(run,))


def _move(state: Tally, move: MoveAction) -> tuple[Result, ...]:
    piece = state.piece(move.tag)
    if move.start is None:
        return state.result("move", f"{piece.name} is put down.")
    if move.courses:
        path = move.courses[0].path(move.start, move.end, piece.centre_ahead_in)
    else:
        path = Path.direct(move.start.pose, move.end.pose, piece.centre_ahead_in)
    # A drag across a whole hall need not be drawn inch by inch.
    poses = path.poses(max(_TRACK_STEP_IN, math.dist(move.start.point_in, move.end.point_in) / 50))
    points = tuple((round(pose.x_in, 2), round(pose.y_in, 2)) for pose in poses)
    track = MoveFact(ship=piece.tag, points_in=points, length_in=path.length_in, seen=move.seen)
    summary = f"{piece.name} moves {format_length(path.length_in, state.units)}."
    return state.result("move", summary, facts=(track,))

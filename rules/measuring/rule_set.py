"""Counts turns, and logs every track and torpedo call. Its battle has pieces, but no ships with cards."""

import math
from collections.abc import Sequence
from types import MappingProxyType

from rules.actions import Action, EndGame, EndGo, Lift, MoveAction
from rules.dice import Chance
from rules.errors import RefusalError
from rules.floor import Floor
from rules.results import MoveFact
from rules.scenario import Sample, Setup
from rules.toolkit import Battle, Book, CardFace, Clerk, PhasedRules, Ship
from rules.toolkit.moves import paths_of
from rules.toolkit.overrides import SetCard
from rules.toolkit.shots import aim_along
from rules.toolkit.torpedo_rules import TorpedoRules
from rules.views import Aim, Go, Outcome
from tabletop import Piece, format_length
from tabletop.geometry.verdicts import Key

State = Battle[Ship]
_TRACK_STEP_IN = 1.0


def _move(clerk: Clerk[State], move: MoveAction) -> None:
    piece = clerk.book.piece(move.tag)
    if move.start is None:
        clerk.open("move", "", f"{piece.name} is put down.")
        return
    path = paths_of(piece, move, move.start, "direct").best
    # A drag across a whole hall need not be drawn inch by inch.
    poses = path.poses(max(_TRACK_STEP_IN, math.dist(move.start.point_in, move.end.point_in) / 50))
    points_in = tuple((round(pose.x_in, 2), round(pose.y_in, 2)) for pose in poses)
    clerk.open("move", "", f"{piece.name} moves {format_length(path.length_in, clerk.book.units)}.")
    clerk.fact(MoveFact(ship=piece.tag, points_in=points_in, length_in=path.length_in, seen=move.seen))


def _lift(clerk: Clerk[State], lift: Lift) -> None:
    clerk.open("move", "", f"{clerk.book.piece(lift.tag).name} leaves the floor.")


class _Torpedoes(TorpedoRules):
    """There are no cards to say that a ship has sunk, and the turns need never be counted."""

    def is_watching(self, state: State) -> bool:
        return True

    def can_hit(self, state: State, torpedo: Key, ship: int) -> bool:
        return torpedo not in state.spent_dowels


def _end_game(clerk: Clerk[State], action: EndGame) -> None:
    if action.winner is not None:
        clerk.book.check_side(action.winner)
    clerk.state.outcome = Outcome(winner=action.winner, reason=action.reason)
    clerk.declare("end", "", "The game is over.")


class Measuring(PhasedRules[State]):
    name, title, credit = "measuring", "Measuring only", ""
    house_rules = ()
    omitted_actions = (EndGo, SetCard)
    torpedoes = _Torpedoes()
    handlers = MappingProxyType({MoveAction: _move, Lift: _lift, EndGame: _end_game})

    def start(self, setup: Setup) -> State:
        """Returns the opening state, with no checks: any fleet will do, with or without sides."""
        pieces = {piece.tag: piece for piece in setup.pieces}
        own_sides = dict.fromkeys(piece.side for piece in setup.pieces if piece.is_ship and piece.side)
        sides = setup.scenario.sides or tuple(own_sides)
        return self.fresh(Book(setup.scenario, setup.units, {}, {}, pieces, sides), [])

    def fresh(self, book: Book, ships: list[Piece]) -> State:
        return Battle(book=book, ships={})

    def face(self, state: State, ship: Ship) -> CardFace:
        return CardFace(())

    def goes(self, state: State) -> tuple[Go, ...]:
        return ()

    def verdict(self, state: State) -> None:
        return None

    def prompt(self, state: State) -> str:
        return "Press Next turn when everybody has moved."

    def players_chart(self, state: State, floor: Floor, side: str | None) -> None:
        return None

    def aim(self, state: State, floor: Floor, firer: int, target: int) -> Aim:
        sight = self.sight(state, floor, state.book.piece(firer).tag, state.book.piece(target).tag)
        return aim_along(sight, firer, target, "This game only measures.")

    def captain(self, state: State, floor: Floor, chance: Chance) -> Sequence[Action]:
        raise RefusalError("The computer cannot play a game that has no rules.")

    def sample(self) -> Sample:
        raise RefusalError("A game that only measures has no sample battle.")


RULES = Measuring()

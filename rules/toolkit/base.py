"""A rule set that is played in phases, and describes its own orders and cards to the pages."""

import copy
import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any, ClassVar

from pydantic import JsonValue, ValidationError

from rules import views
from rules.actions import Action, EndGame, EndGo, Lift, MoveAction, NextTurn
from rules.controls import Blank, Box, BoxRow, Counter, Mark, Order
from rules.dice import Dice
from rules.errors import OutOfTurnError, RefusalError
from rules.floor import Floor, MeasuredPose
from rules.house_rules import read_house_rules
from rules.interface import RuleSet
from rules.results import Result
from rules.scenario import Area, Setup
from rules.toolkit import moves, turns
from rules.toolkit.battle import BattleT, Book, Clerk
from rules.toolkit.orders import SetCard, choice, order, yes_no
from rules.toolkit.shots import Sight, sight_of
from rules.toolkit.tables import read_defaults, read_tables
from tabletop import InputError, Piece

Handler = Callable[[Any, Any], None]
"""Takes a `Clerk` and an action."""


@dataclass(frozen=True)
class CardFace:
    stats: Iterable[views.Stat]
    limits: Iterable[str] = ()
    effects: Iterable[str] = ()
    """Limits that come of damage."""
    boxes: Iterable[BoxRow] = ()
    elsewhere: bool = False


class PhasedRules(RuleSet[BattleT]):
    """Give `fresh`, `face` and `handlers`, and whichever of the other hooks the rules need."""

    handlers: ClassVar[Mapping[type[Action], Handler]] = MappingProxyType({})
    figures: ClassVar[Mapping[str, str]] = MappingProxyType({})
    """The ships' fields that the referee may override, with their labels."""
    tables_file: Path | None = None
    pivots = False
    """Whether ships turn on the spot, so that a move runs straight between its ends."""

    def __init__(self) -> None:
        self.actions = (MoveAction, Lift, EndGo, NextTurn, EndGame, SetCard, *self.handlers)
        self.table_layouts = read_defaults(self.tables_file)[0] if self.tables_file else ()

    @abstractmethod
    def fresh(self, book: Book, ships: list[Piece]) -> BattleT:
        """Raises `InputError` for a bad card."""

    @abstractmethod
    def face(self, state: BattleT, ship: Any) -> CardFace: ...

    def goes(self, state: BattleT) -> tuple[views.Go, ...]:
        """Of the turn that is starting."""
        return tuple(views.Go(side=side) for side in state.book.sides)

    def start_turn(self, clerk: Clerk[BattleT]) -> None:
        """The turn's result is open."""

    def end_go(self, clerk: Clerk[BattleT], go: views.Go) -> None:
        """Next turn calls this for each go that is left."""

    def pause(self, state: BattleT) -> str | None:
        """Why Next turn must stop short, at the go that it has just reached."""
        return None

    def end_turn(self, clerk: Clerk[BattleT]) -> None:
        """Every go is done."""

    def moved(self, clerk: Clerk[BattleT], ship: Any) -> None:
        """Its `passage` has grown, and the move's result is open."""

    def is_fighting(self, ship: Any) -> bool:
        return bool(ship.afloat)

    def to_move(self, state: BattleT) -> list[int]:
        go = state.present_go
        ships = state.afloat() if go and "move" in go.phase else []
        return [ship.tag for ship in ships if go and go.side in ("", ship.side) and not ship.passage]

    def orders(self, state: BattleT, floor: Floor) -> Iterable[Order]:
        """All that need no target."""
        return ()

    def targets(self, state: BattleT, ship: Any) -> list[int]:
        return [foe.tag for foe in state.foes(ship)]

    def sight(self, state: BattleT, floor: Floor, firer: int, target: int) -> Sight | None:
        """As these rules measure."""
        return sight_of(floor.get(firer), floor.get(target))

    def shots(self, state: BattleT, floor: Floor, firer: Any, target: int) -> Iterable[Order]:
        return ()

    def marks(self, state: BattleT, floor: Floor) -> Iterable[Mark]:
        """Everybody sees these, apart from those that belong to a ship."""
        return ()

    def counters(self, state: BattleT, floor: Floor, side: str | None) -> Iterable[Counter]:
        """What a side, or everybody, sees on the floor."""
        return [
            counter(s.piece, floor[s.tag], sunk=not s.afloat)
            for s in state.ships.values()
            if s.tag in floor and s.status != "waiting"
        ]

    def charted(self, state: BattleT, side: str | None) -> Iterable[Area]:
        return state.book.scenario.areas

    def name_of(self, state: BattleT, tag: int) -> str:
        """As everybody knows it."""
        return state.book.pieces[tag].name

    def default_tables(self) -> dict[str, JsonValue]:
        tables: dict[str, Any] = read_defaults(self.tables_file)[1] if self.tables_file else {}
        return copy.deepcopy(tables)

    def start(self, setup: Setup) -> BattleT:
        scenario, pieces = setup.scenario, {piece.tag: piece for piece in setup.pieces}
        ships = [piece for piece in setup.pieces if piece.is_ship]
        sides = scenario.sides or tuple(dict.fromkeys(ship.side for ship in ships))
        if len(pieces) != len(setup.pieces):
            raise InputError("Two pieces in the fleet have the same tag. Give each its own.")
        if not ships:
            raise InputError("The fleet has no ships. Add some.")
        if len(set(sides)) != len(sides):
            raise InputError("The scenario names a side twice. Remove one.")
        if stray := next((ship for ship in ships if not ship.side or ship.side not in sides), None):
            raise InputError(f"{stray.name} is on none of the scenario's sides. Give it a side.")
        for tag in (
            *scenario.entry_turns,
            *(tag for division in scenario.divisions for tag in division.ships),
        ):
            if tag not in pieces or not pieces[tag].is_ship:
                raise InputError(
                    f"The scenario names tag {tag}, which is not a ship in the fleet. Remove it."
                )
        scenario.check_areas(self.area_kinds)
        tables = read_tables(self.tables_file, scenario.tables) if self.tables_file else {}
        options = read_house_rules(self.house_rules, scenario.house_rules)
        state = self.fresh(Book(scenario, setup.units, options, tables, pieces, sides), ships)
        for ship in (ship for ship in state.ships.values() if scenario.entry_turns.get(ship.tag, 0) > 1):
            ship.status = "waiting"
        return state

    def apply(
        self, state: BattleT, action: Action, floor: Floor, dice: Dice
    ) -> tuple[BattleT, tuple[Result, ...]]:
        if type(action) not in self.actions:
            raise RefusalError(f"{self.title} has no action called {action.type}.")
        if state.outcome:
            raise OutOfTurnError("The game is over.")
        clerk = Clerk(state, floor, dice)
        try:
            match action:
                case MoveAction():
                    clerk.floor = {**floor, action.tag: action.end}
                    self.move(clerk, action)
                case EndGo():
                    turns.end_go(self, clerk)
                case NextTurn():
                    turns.next_turn(self, clerk)
                case EndGame():
                    turns.end_game(clerk, action)
                case SetCard():
                    self._set_card(clerk, action)
                case _ if not isinstance(action, Lift):
                    self.handlers[type(action)](clerk, action)
        except ValidationError:
            raise RefusalError("That would put something far off the floor. Check the numbers.") from None
        return clerk.state, clerk.results()

    def move(self, clerk: Clerk[BattleT], move: MoveAction) -> None:
        ship, start = clerk.state.ships.get(move.tag), move.start
        if ship and ship.afloat and start and clerk.turn and not moves.is_nudge(start, move.end):
            ship.passage, track = moves.follow(ship.piece, move, start, ship.passage, pivots=self.pivots)
            clerk.open("move", "", f"{ship.name} moves {clerk.book.length(track.length_in)}.")
            clerk.fact(track)
            self.moved(clerk, ship)

    def _set_card(self, clerk: Clerk[BattleT], action: SetCard) -> None:
        ship = clerk.state.ship(action.ship)
        clerk.open("card", "", f"The referee changes the card of {ship.name}.")
        for key, value in action.figures.items():
            if key not in self.figures:
                raise RefusalError(
                    f"Cards have no figure called {key}. Choose from: {', '.join(self.figures)}."
                )
            if (new := type(getattr(ship, key))(value)) != getattr(ship, key):
                clerk.step("note", "", f"{self.figures[key]}: from {getattr(ship, key)} to {new}")
                setattr(ship, key, new)
        if action.status == "sunk" and ship.status != "sunk":
            clerk.sink(ship, "the referee's ruling")
        ship.status = action.status or ship.status

    def outcome(self, state: BattleT) -> views.Outcome | None:
        return state.outcome

    def public_view(self, state: BattleT) -> views.PublicView:
        sunk = tuple(_vessel(ship.piece) for ship in state.ships.values() if ship.status == "sunk")
        go, sides = state.present_go, state.book.sides
        return views.PublicView(
            turn=state.turn, go=go, sides=sides, weather=self.weather(state), sunk=sunk, outcome=state.outcome
        )

    def weather(self, state: BattleT) -> str:
        return ""

    def _card(self, state: BattleT, ship: Any, side: str | None = None) -> views.Card:
        face, divisions = self.face(state, ship), state.book.scenario.divisions
        effects = tuple(views.Effect(id=str(index), text=text) for index, text in enumerate(face.effects))
        return views.Card(
            **dict(_vessel(ship.piece)),
            player=ship.piece.card.get("player", ""),
            division=next((division.name for division in divisions if ship.tag in division.ships), ""),
            status=ship.status,
            stats=tuple(face.stats),
            mounts=(),
            effects=effects,
            limits=(*(effect.text for effect in effects), *face.limits),
            boxes=tuple(self._for_side(row, side) if side else row for row in face.boxes),
            elsewhere=face.elsewhere,
        )

    def _for_side(self, row: BoxRow, side: str) -> BoxRow:
        def may_tap(box: Box) -> bool:
            return box.action is None or self.parse_action(box.action).may_be_sent_by(side)

        return row.model_copy(
            update={"boxes": tuple(box if may_tap(box) else Box(crossed=box.crossed) for box in row.boxes)}
        )

    def side_view(self, state: BattleT, side: str) -> views.SideView:
        if side not in state.book.sides:
            raise RefusalError(f"There is no side called {side}.")
        cards = tuple(self._card(state, ship, side) for ship in state.ships.values() if ship.side == side)
        return views.SideView(side=side, public=self.public_view(state), cards=cards)

    def referee_view(self, state: BattleT, floor: Floor) -> views.RefereeView:
        go, playing = state.present_go, not state.outcome
        prompt = turns.go_in_words(go) if go else "Every go is done. Start the next turn."
        overrides = [self._override(ship) for ship in state.ships.values()]
        return views.RefereeView(
            public=self.public_view(state),
            prompt=prompt if playing else "The game is over.",
            goes=state.goes,
            to_move=tuple(self.to_move(state)),
            cards=tuple(self._card(state, ship) for ship in state.ships.values()),
            orders=(*self.orders(state, floor), *overrides) if playing else (),
            targets={
                ship.tag: tuple(self.targets(state, ship))
                for ship in state.afloat()
                if state.turn and playing
            },
            marks=tuple(self.marks(state, floor)),
        )

    def _override(self, ship: Any) -> Order:
        blanks = [
            yes_no(f"figures.{key}", label, value)
            if isinstance(value, bool)
            else Blank(key=f"figures.{key}", label=label, value=value)
            for key, label in self.figures.items()
            for value in [getattr(ship, key)]
        ]
        statuses = {"afloat": "In play", "sunk": "Sunk", "gone": "Taken, or gone", "waiting": "Yet to enter"}
        return order(
            "Override", SetCard(ship=ship.tag), *blanks, choice("status", "She is", statuses, ship.status)
        )

    def aim(self, state: BattleT, floor: Floor, firer: int, target: int) -> views.Aim:
        ship, sight = state.ship(firer), None
        if target in state.book.pieces:
            sight = self.sight(state, floor, firer, target)
        able = ship.afloat and state.turn and not state.outcome and target in self.targets(state, ship)
        return views.Aim(
            firer=firer,
            target=target,
            range_in=sight.range_in if sight else None,
            sigma_in=sight.sigma_in if sight else None,
            relative_bearing_rad=sight.bearing_rad if sight else None,
            obstacle=None if able else "That is not a target for her just now.",
            orders=tuple(self.shots(state, floor, ship, target)) if able else (),
        )

    def players_chart(self, state: BattleT, floor: Floor, side: str | None) -> views.PlayersChart | None:
        return views.PlayersChart(
            # In order of place, since the fleet's order would say which is which.
            counters=tuple(
                sorted(self.counters(state, floor, side), key=lambda each: (each.x_in, each.y_in))
            ),
            areas=tuple(self.charted(state, side)),
            marks=tuple(mark for mark in self.marks(state, floor) if mark.ship is None),
            size_in=state.book.scenario.size_in,
            orders=tuple(self.side_orders(state, floor, side)) if side and not state.outcome else (),
        )

    def side_orders(self, state: BattleT, floor: Floor, side: str) -> Iterator[Order]:
        """Those that the rules allow now, and that need nothing from the referee."""
        aimed = (
            each.model_copy(update={"title": f"{each.title} at {self.name_of(state, target)}"})
            for ship in state.afloat()
            if ship.side == side and state.turn
            for target in self.targets(state, ship)
            for each in self.shots(state, floor, ship, target)
        )
        for each in (*self.orders(state, floor), *aimed):
            needs_referee = each.obstacle or any(
                blank.for_referee and blank.required for blank in each.blanks
            )
            if not needs_referee and self.parse_action(each.action).may_be_sent_by(side):
                yield each.model_copy(update={"blanks": tuple(b for b in each.blanks if not b.for_referee)})

    def presences(self, state: BattleT) -> Mapping[int, views.Presence]:
        return {tag: self.presence(state, ship) for tag, ship in state.ships.items()}

    def presence(self, state: BattleT, ship: Any) -> views.Presence:
        return views.Presence(ship.status)


def _vessel(piece: Piece) -> views.Vessel:
    return views.Vessel(tag=piece.tag, name=piece.name, side=piece.side, type=piece.type)


def counter(piece: Piece, fix: MeasuredPose, *, sunk: bool = False) -> Counter:
    return Counter(
        name=piece.name,
        side=piece.side,
        x_in=round(fix.x_in, 2),
        y_in=round(fix.y_in, 2),
        heading_rad=round(fix.heading_rad % math.tau, 3),
        outline_in=piece.outline_in.tolist(),
        sunk=sunk,
    )

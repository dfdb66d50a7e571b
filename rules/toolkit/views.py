"""Builds each role's view of a battle from a rule set's cards, orders and chart marks."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, ClassVar

from rules import views
from rules.controls import Box, BoxRow, Counter, Mark, Order
from rules.floor import Floor, MeasuredPose, in_view
from rules.interface import RuleSet
from rules.scenario import Area
from rules.toolkit.battle import BattleT
from rules.toolkit.overrides import SetCard, override_order
from rules.toolkit.shots import Sight, aim_along, sight_of
from rules.toolkit.torpedoes import torpedo_views
from rules.toolkit.turns import go_in_words
from tabletop import Piece


@dataclass(frozen=True)
class CardFace:
    """The part of a ship's card that a rule set supplies."""

    stats: Iterable[views.Stat]
    limits: Iterable[str] = ()
    effects: Iterable[str] = ()
    """The limits that come of damage."""
    boxes: Iterable[BoxRow] = ()
    elsewhere: bool = False


class ViewRules(RuleSet[BattleT]):
    """The part of `PhasedRules` that builds views. A rule set overrides the methods down to `presence`."""

    figures: ClassVar[Mapping[str, str]] = MappingProxyType({})
    """The ships' fields that the referee may override, with their labels."""

    @abstractmethod
    def face(self, state: BattleT, ship: Any) -> CardFace:
        """Returns what a ship's card shows."""

    def prompt(self, state: BattleT) -> str:
        """Returns what the turn needs next, unless a question is open."""
        go = state.present_go
        return go_in_words(go) if go else "Every go is done. Start the next turn."

    def to_move(self, state: BattleT) -> list[int]:
        """Returns the tags of the pieces that have yet to move in this go."""
        go = state.present_go
        ships = state.afloat() if go and "move" in go.phase else []
        return [ship.tag for ship in ships if go and go.side in ("", ship.side) and not ship.passage]

    def unfinished(self, state: BattleT) -> Iterator[str]:
        """Yields a sentence on each thing that ending the turn now would skip or lose."""
        for each in state.open_questions:
            if not each.question.is_alert:
                yield f"You have not ruled on this: {each.question.text}"
        for go in state.goes[state.go + 1 :] if state.present_go else ():
            own = (ship for ship in state.afloat() if go.side in ("", ship.side))
            ships = [ship for ship in own if go.player in ("", ship.piece.card.get("player"))]
            if ships and not ("move" in go.phase and any(ship.has_acted for ship in ships)):
                yield f"This go has not been taken: {go_in_words(go)}"

    def orders(self, state: BattleT, floor: Floor) -> Iterable[Order]:
        """Returns the orders on offer that need no target."""
        return ()

    def targets(self, state: BattleT, ship: Any) -> list[int]:
        """Returns the tags of the pieces at which a ship could aim."""
        return [foe.tag for foe in state.foes(ship)]

    def sight(self, state: BattleT, floor: Floor, firer: int, target: int) -> Sight | None:
        """Returns the range and bearing as these rules measure them, if the floor shows both pieces."""
        return sight_of(floor.get(firer), floor.get(target))

    def shots(self, state: BattleT, floor: Floor, firer: Any, target: int) -> Iterable[Order]:
        """Returns the orders that a ship could be given against one target."""
        return ()

    def marks(self, state: BattleT, floor: Floor) -> Iterable[Mark]:
        """Returns what to draw on the chart. Everybody sees the marks that belong to no ship."""
        return ()

    def counters(self, state: BattleT, floor: Floor, side: str | None) -> Iterable[Counter]:
        """Returns the pieces that a side, or everybody, sees on the floor."""
        return [
            counter(s.piece, floor[s.tag], sunk=not s.afloat)
            for s in state.ships.values()
            if s.tag in floor and s.status != "waiting"
        ]

    def charted(self, state: BattleT, side: str | None) -> Iterable[Area]:
        """Returns the land, shallows and other areas that a side, or everybody, knows of."""
        return state.book.scenario.areas

    def name_of(self, state: BattleT, tag: int) -> str:
        """Returns the name by which everybody knows a piece."""
        return state.book.pieces[tag].name

    def weather(self, state: BattleT) -> str:
        return ""

    def presence(self, state: BattleT, ship: Any) -> views.Presence:
        """Returns how a ship stands, for the review."""
        return views.Presence(ship.status)

    def presences(self, state: BattleT) -> Mapping[int, views.Presence]:
        return {tag: self.presence(state, ship) for tag, ship in state.ships.items()}

    def card(self, state: BattleT, ship: Any, side: str | None = None) -> views.Card:
        """Returns a ship's card as her side, or the referee (None), sees it."""
        face, divisions = self.face(state, ship), state.book.scenario.divisions
        effects = tuple(views.Effect(id=str(index), text=text) for index, text in enumerate(face.effects))
        stopped = ["The referee has stopped her for this turn."] * (ship.stopped_turn == state.turn)
        return views.Card(
            **dict(vessel(ship.piece)),
            player=ship.piece.card.get("player", ""),
            division=next((division.name for division in divisions if ship.tag in division.ships), ""),
            status=ship.status,
            stats=tuple(face.stats),
            effects=effects,
            limits=(*stopped, *(effect.text for effect in effects), *face.limits),
            boxes=tuple(self._for_side(row, side) if side else row for row in face.boxes),
            elsewhere=face.elsewhere,
        )

    def _for_side(self, row: BoxRow, side: str) -> BoxRow:
        def may_tap(box: Box) -> bool:
            return box.action is None or self.parse_action(box.action).may_be_sent_by(side)

        return row.model_copy(
            update={"boxes": tuple(box if may_tap(box) else Box(crossed=box.crossed) for box in row.boxes)}
        )

    def public_view(self, state: BattleT) -> views.PublicView:
        sunk = tuple(vessel(ship.piece) for ship in state.ships.values() if ship.known_sunk)
        go, sides = state.present_go, state.book.sides
        return views.PublicView(
            turn=state.turn, go=go, sides=sides, weather=self.weather(state), sunk=sunk, outcome=state.outcome
        )

    def side_view(self, state: BattleT, side: str) -> views.SideView:
        state.book.check_side(side)
        cards = tuple(self.card(state, ship, side) for ship in state.ships.values() if ship.side == side)
        return views.SideView(side=side, public=self.public_view(state), cards=cards)

    def referee_view(self, state: BattleT, floor: Floor) -> views.RefereeView:
        questions, playing = tuple(each.question for each in state.open_questions), not state.outcome
        prompt = questions[0].text if questions else self.prompt(state)
        overridable = state.ships.values() if SetCard in self.actions else ()
        overrides = [override_order(ship, self.figures) for ship in overridable]
        orders = (*self.orders(state, in_view(floor)), *overrides) if playing else ()
        stopped = {tag for tag, ship in state.ships.items() if ship.stopped_turn == state.turn}
        due = (f"This is still due: {each.title}." for each in orders if each.due)
        return views.RefereeView(
            public=self.public_view(state),
            prompt=prompt if playing else "The game is over.",
            goes=state.goes,
            to_move=tuple(tag for tag in self.to_move(state) if tag not in stopped),
            unfinished=tuple(dict.fromkeys((*self.unfinished(state), *due))) if playing else (),
            questions=questions,
            torpedoes=tuple(torpedo_views(state, floor)),
            cards=tuple(self.card(state, ship) for ship in state.ships.values()),
            orders=orders,
            targets={
                ship.tag: tuple(self.targets(state, ship))
                for ship in state.afloat()
                if state.turn and playing
            },
            marks=tuple(self.marks(state, floor)),
        )

    def aim(self, state: BattleT, floor: Floor, firer: int, target: int) -> views.Aim:
        ship, floor = state.ship(firer), in_view(floor)
        sight = self.sight(state, floor, firer, target) if target in state.book.pieces else None
        if ship.afloat and state.turn and not state.outcome and target in self.targets(state, ship):
            return aim_along(sight, firer, target, None, self.shots(state, floor, ship, target))
        return aim_along(sight, firer, target, "That is not a target for her just now.")

    def players_chart(self, state: BattleT, floor: Floor, side: str | None) -> views.PlayersChart | None:
        return views.PlayersChart(
            # In order of place, since the fleet's order would say which is which.
            counters=tuple(
                sorted(self.counters(state, floor, side), key=lambda each: (each.x_in, each.y_in))
            ),
            areas=tuple(self.charted(state, side)),
            marks=tuple(mark for mark in self.marks(state, floor) if mark.ship is None),
            size_in=state.book.scenario.size_in,
            orders=tuple(self._side_orders(state, floor, side)) if side and not state.outcome else (),
        )

    def _side_orders(self, state: BattleT, floor: Floor, side: str) -> Iterator[Order]:
        """Yields the side's orders that the rules allow now, and that need nothing from the referee."""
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


def vessel(piece: Piece) -> views.Vessel:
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

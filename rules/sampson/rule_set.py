"""Sampson, behind the interface that every rule set shares."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import JsonValue, ValidationError

from rules.actions import Action, EndGame, EndGo, Lift, MoveAction, NextTurn, Ruling, TorpedoContact
from rules.dice import Chance, Dice
from rules.errors import OutOfTurnError, RefusalError
from rules.floor import Floor
from rules.interface import RuleSet
from rules.results import Result
from rules.sampson import actions as own
from rules.sampson import (
    aiming,
    gunnery,
    launching,
    movement,
    overrides,
    spotting,
    submarines,
    torpedoes,
    turns,
    views,
)
from rules.sampson.captain import next_actions
from rules.sampson.cards import CARD_COLUMNS
from rules.sampson.house_rules import HOUSE_RULES
from rules.sampson.opening import first_state
from rules.sampson.sample import sample_battle
from rules.sampson.state import State
from rules.sampson.tables import default_tables
from rules.sampson.umpire import Umpire
from rules.scenario import Sample, Setup
from rules.views import Aim, Outcome, Presence, PublicView, RefereeView, SideView

_HANDLERS: dict[type[Action], Callable[[Umpire, Any], None] | None] = {
    MoveAction: movement.move,
    Lift: None,
    TorpedoContact: torpedoes.contact,
    Ruling: overrides.answer,
    EndGo: turns.end_go,
    NextTurn: turns.next_turn,
    EndGame: turns.end_game,
    own.SealEstimate: gunnery.seal,
    own.Fire: gunnery.fire,
    own.Launch: launching.launch,
    own.RemoveTorpedo: torpedoes.remove,
    own.SubmarineOrder: submarines.order,
    own.DepthCharge: submarines.depth_charge,
    own.HelmOrder: movement.queue_order,
    own.Spot: spotting.spot,
    own.Adjust: overrides.adjust,
    own.SetWeather: overrides.set_weather,
}
# A side's secret orders are not among these: running the torpedoes would show that one had been sent.
_AFTER_TORPEDOES = (EndGo, NextTurn, own.Fire, own.Launch, own.DepthCharge)


class Sampson(RuleSet[State]):
    name = "sampson"
    title = "Sampson Ships WWII"
    summary = "Guess the range, dodge torpedoes, hunt submarines"
    credit = (
        "Sampson Ships WWII Ship Rules, from the Sampson workshop. The rulings and most of the ship cards "
        "are Foretop's defaults, not the author's."
    )
    house_rules = HOUSE_RULES
    scenario_terms = ("weather", "order_of_play")
    pages = Path(__file__).with_name("pages")
    actions = tuple(_HANDLERS)
    strength_label = "DP"
    card_columns = CARD_COLUMNS

    def default_tables(self) -> dict[str, JsonValue]:
        return default_tables()

    def card_defaults(self) -> dict[str, JsonValue]:
        cards = default_tables()["cards"]
        return cards if isinstance(cards, dict) else {}

    def start(self, setup: Setup) -> State:
        return first_state(setup)

    def apply(
        self, state: State, action: Action, floor: Floor, dice: Dice
    ) -> tuple[State, tuple[Result, ...]]:
        if type(action) not in _HANDLERS:
            raise RefusalError(f"{self.title} has no action called {action.type}.")
        if state.outcome:
            raise OutOfTurnError("The game is over.")
        umpire = Umpire(state, floor, dice)
        if isinstance(action, _AFTER_TORPEDOES):
            torpedoes.run_those_due(umpire)
        if (sunk := _sunk_meanwhile(state, umpire.state, action)) is not None:
            # A refusal would discard the torpedo's dice, and the next action would roll them afresh.
            umpire.open("note", "SR1", f"A torpedo sank {sunk} first, so nothing more happens.")
        elif handler := _HANDLERS[type(action)]:
            try:
                handler(umpire, action)
            except ValidationError:
                raise RefusalError("That would put something far off the floor. Check the numbers.") from None
        return umpire.state, umpire.results()

    def outcome(self, state: State) -> Outcome | None:
        return state.outcome

    def public_view(self, state: State) -> PublicView:
        return views.public_view(state)

    def side_view(self, state: State, side: str) -> SideView:
        return views.side_view(state, side)

    def referee_view(self, state: State, floor: Floor) -> RefereeView:
        return views.referee_view(state, floor)

    def presences(self, state: State) -> Mapping[int, Presence]:
        return {tag: views.presence(state, ship) for tag, ship in state.ships.items()}

    def aim(self, state: State, floor: Floor, firer: int, target: int) -> Aim:
        return aiming.aim(state, floor, firer, target)

    def captain(self, state: State, floor: Floor, chance: Chance) -> Sequence[Action]:
        return next_actions(state, floor, chance)

    def sample(self) -> Sample:
        return sample_battle()


def _sunk_meanwhile(before: State, after: State, action: Action) -> str | None:
    """The name of a ship that the action concerns, if it has just sunk."""
    for role in ("ship", "firer", "target"):
        ship = after.ships.get(getattr(action, role, -1))
        if ship and ship.sunk and not before.ships[ship.tag].sunk:
            return ship.name
    return None


RULES = Sampson()

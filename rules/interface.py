"""What a rule set gives a game."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property, reduce
from operator import or_
from pathlib import Path
from types import MappingProxyType, NoneType, UnionType
from typing import Annotated, Any, Generic, Literal, TypeVar, Union, get_args, get_origin

from pydantic import Field, JsonValue, TypeAdapter, ValidationError

from rules.actions import Action
from rules.controls import TableLayout
from rules.dice import Chance, Dice
from rules.errors import RefusalError
from rules.floor import Floor
from rules.results import Result
from rules.scenario import AreaKind, CardColumn, HouseRule, Sample, Setup
from rules.views import Aim, Outcome, PlayersChart, Presence, PublicView, RefereeView, SideView
from tabletop.fleet.piece_types import PieceType

StateT = TypeVar("StateT")


class RuleSet(ABC, Generic[StateT]):
    """Pure functions over a state, which is immutable, comparable with `==`, and otherwise opaque.

    Store the setup and each action with its floor and dice: replaying them gives the state.
    """

    name: str
    title: str
    credit: str
    summary: str = ""
    """A few words for the list of games."""
    house_rules: tuple[HouseRule, ...]
    actions: tuple[type[Action], ...]
    strength_label: str = "damage"
    """What `Damage` counts, such as DP."""
    card_columns: tuple[CardColumn, ...] = ()
    """The fleet file's further columns."""
    templates: Mapping[str, PieceType] = MappingProxyType({})
    """The types of ship that the fleet editor offers, if not the usual ones."""
    table_layouts: tuple[TableLayout, ...] = ()
    area_kinds: tuple[AreaKind, ...] = ("land", "shallows")
    scenario_terms: tuple[str, ...] = ()
    """Which of the scenario's `weather` and `order_of_play` these rules read."""
    usual_last_turn: int | None = None
    pages: Path | None = None
    """A folder with referee.js, player.js and scenario.js, for rules that bring controls of their own."""

    @cached_property
    def _action_adapter(self) -> TypeAdapter[Action]:
        return TypeAdapter(Annotated[reduce(or_, self.actions), Field(discriminator="type")])

    @cached_property
    def choices(self) -> dict[str, dict[str, list[JsonValue]]]:
        """By type of action, the fields that take one of a few values."""

        def values(annotation: Any) -> list[JsonValue]:
            if get_origin(annotation) is Literal:
                return list(get_args(annotation))
            parts = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else ()
            found = [value for part in parts for value in values(part)]
            return [None, *found] if found and NoneType in parts else found

        return {
            kind.model_fields["type"].default: {
                name: found
                for name, field in kind.model_fields.items()
                if name != "type" and (found := values(field.annotation))
            }
            for kind in self.actions
        }

    def parse_action(self, data: object) -> Action:
        """The action that `model_dump(mode="json")` gave. Raises `RefusalError`, naming the bad field."""
        try:
            return self._action_adapter.validate_python(data)
        except ValidationError as error:
            problem = error.errors()[0]
            place = ".".join(map(str, problem["loc"])) or "type"
            raise RefusalError(f"The action's {place} is wrong. {problem['msg']}.") from None

    def with_tables(self, setup: Setup) -> Setup:
        """The setup to store: it holds every table, so a later change of the defaults cannot alter a game."""
        tables = self.default_tables() | setup.scenario.tables
        return setup.model_copy(update={"scenario": setup.scenario.model_copy(update={"tables": tables})})

    @abstractmethod
    def default_tables(self) -> dict[str, JsonValue]:
        """A fresh copy, by name."""

    @abstractmethod
    def start(self, setup: Setup) -> StateT:
        """Turn 0, in which moves only deploy. Raises `InputError` for a bad card, table or scenario."""

    @abstractmethod
    def apply(
        self, state: StateT, action: Action, floor: Floor, dice: Dice
    ) -> tuple[StateT, tuple[Result, ...]]:
        """The next state, and what happened, which may be nothing. The same arguments give the same answer.

        Raises `RefusalError`, or the dice's `DiceNeededError`. Who sent the action is the caller's to check.
        """

    @abstractmethod
    def outcome(self, state: StateT) -> Outcome | None:
        """None until the game is over, after which every action is refused."""

    @abstractmethod
    def public_view(self, state: StateT) -> PublicView: ...

    @abstractmethod
    def side_view(self, state: StateT, side: str) -> SideView:
        """It takes no floor, so it can leak none. Raises `RefusalError` for an unknown side."""

    @abstractmethod
    def referee_view(self, state: StateT, floor: Floor) -> RefereeView: ...

    def players_chart(self, state: StateT, floor: Floor, side: str | None) -> PlayersChart | None:
        """The one way for a place to reach a player. None, as here, keeps every place secret."""
        return None

    def card_defaults(self) -> dict[str, JsonValue]:
        """By type of ship, the value that each of `card_columns` takes if left empty, in inches."""
        return {}

    def presences(self, state: StateT) -> Mapping[int, Presence]:
        """By tag. Rules that hide ships or count damage should say more than this does."""
        return {card.tag: Presence(card.status) for card in self.referee_view(state, {}).cards}

    @abstractmethod
    def aim(self, state: StateT, floor: Floor, firer: int, target: int) -> Aim:
        """The guns that bear, for the referee alone. Raises `RefusalError` for an unknown ship."""

    @abstractmethod
    def captain(self, state: StateT, floor: Floor, chance: Chance) -> Sequence[Action]:
        """The next few actions of a game that the computer plays for every side and the referee.

        Apply them in order, passing the floor through `floor_after` each, and then ask again. None will be
        refused. There are none only when the game is over, which a scenario with a `last_turn` ensures.
        """

    @abstractmethod
    def sample(self) -> Sample: ...

"""The models that several of the game's routes share. They are in the stored form: see `json_forms`."""

import dataclasses
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field, SkipValidation, create_model

from game.storage.listings import Listing
from rules import Action
from rules.actions import SideAction
from rules.catalogue import rules_on_offer
from rules.dice import WantedRoll
from rules.model import Name, Point
from server.web.models import ApiModel, Body, ErrorJson
from tabletop import Piece


def _any_of(base: type[Action]) -> object:
    """Documents every rule set's actions, and leaves the checking to the rules of the game in play."""
    kinds = dict.fromkeys(
        kind for rules in rules_on_offer() for kind in rules.actions if issubclass(kind, base)
    )
    return Annotated[reduce(or_, kinds), SkipValidation]


if TYPE_CHECKING:
    AnyAction = object
    AnySideAction = object
else:
    AnyAction, AnySideAction = _any_of(Action), _any_of(SideAction)


RequestId = Annotated[str, Field(min_length=1, max_length=80)]
Number = Annotated[int, Field(ge=0, le=10**9)]
TypedDice = Annotated[dict[Name, Annotated[int, Field(ge=0, le=1000)]], Field(max_length=500)]


class Refusal(ErrorJson):
    code: Literal[
        "dice_needed", "measurement_needed", "out_of_turn", "not_yours", "not_found", "repeated_id", "refused"
    ]
    dice: tuple[WantedRoll, ...] = ()
    """With `dice_needed`: what to throw. Send the request again with these added to its `dice`."""


class Asking(Body):
    id: RequestId | None = None
    """Any text of the sender's. A repeat of the request acts once, and gets the same answer."""
    game: Name | None = None
    """The game that this is meant for. If another has been taken up since, it is refused."""
    seen: Number | None = None
    """The game's `entries` as last seen. With an `id`, it stops two devices doing one thing twice."""
    dice: TypedDice = Field(default_factory=dict)
    """Typed values, by key."""
    roll_rest: bool = False
    """Rolls whatever was not typed, even for a side that throws real dice."""
    preview: bool = False
    """Answers as the request would be answered, with the same dice, and changes nothing."""


class Moment(Body):
    entry: Number | None = None
    """The moment just after this entry."""
    turn: Number | None = None
    """The start of this turn. Neither is the referee's last action, or before named pieces moved."""


_piece_fields: dict[str, Any] = {field.name: (field.type, ...) for field in dataclasses.fields(Piece)}
_PieceFields = create_model("PieceFields", __base__=ApiModel, **_piece_fields)


class GamePiece(_PieceFields):  # type: ignore[misc, valid-type]
    """Every field of a piece, with its outline. `card` holds the fleet file's other columns."""

    outline_in: list[Point]
    """Offsets to starboard and ahead of the piece's position."""


class Games(ApiModel):
    games: list[Listing]
    """The games, newest first."""


class EntryPath(ApiModel):
    entry: Number

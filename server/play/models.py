"""The game's JSON. It is written in the stored form: see `forms`."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field, JsonValue, SkipValidation

from game import Settings
from game.measuring import rules_on_offer
from game.referee_views import LogLine, Place, RefereePage
from game.storage.library import Listing
from game.views import Board, SidePage
from rules import Action, Roll, Scenario
from rules.actions import SideAction
from rules.controls import TableLayout
from rules.model import Inches, Name, Point, Radians, Tag
from rules.scenario import AreaKind, CardColumn, HouseRule
from rules.views import Card
from server.floor.models import ApiModel, ErrorJson
from server.play.json_forms import Form
from tabletop import Units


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


def _fit_to_show(name: str) -> str:
    if not name.strip() or not name.isprintable():
        raise ValueError("Give a name, in ordinary characters")
    return name.strip()


Label = Annotated[str, Field(max_length=40), AfterValidator(_fit_to_show)]
RequestId = Annotated[str, Field(min_length=1, max_length=80)]
Number = Annotated[int, Field(ge=0, le=10**9)]
TypedDice = Annotated[dict[Name, Annotated[int, Field(ge=0, le=1000)]], Field(max_length=500)]


class Refusal(ErrorJson):
    code: Literal[
        "dice_needed", "measurement_needed", "out_of_turn", "not_yours", "not_found", "repeated_id", "refused"
    ]
    dice: tuple[Roll, ...] = ()
    """With `dice_needed`: what to throw. Send the request again with these added to its `dice`."""


class Body(ApiModel):
    model_config = ConfigDict(extra="forbid")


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


class Acting(Asking):
    action: AnyAction
    """A length may be typed as text, such as `7' 3"`, in which a bare number is in the game's units."""


class Correcting(Asking):
    action: AnyAction | None = None
    """Leave it out to change only dice, or to restore an entry that was withdrawn or kicked."""


class Undoing(Asking):
    entry: Number | None = None
    """The entry that this device offered to undo or redo. If that is no longer next, it is refused."""


class HandPlace(Body):
    x_in: Inches
    y_in: Inches
    heading_rad: Radians


class Placing(Asking):
    tag: Tag
    place: SkipValidation[HandPlace | None]
    """Null takes the piece off the floor."""
    steamed: bool = True
    """False if it was only carried there, which is not a move."""


class Choosing(Asking):
    tags: Annotated[list[Tag], Field(min_length=1, max_length=1000)] | None = None
    """Null for every piece."""


class Moment(Body):
    entry: Number | None = None
    """Just after this entry."""
    turn: Number | None = None
    """As this turn began. With neither, after the last piece of play, or before named pieces last moved."""


class PuttingBack(Choosing, Moment):
    pass


class MomentQuery(Moment):
    form: Form = Form.FLOOR


class Ending(Asking):
    winner: Name | None = None
    reason: str = Field(default="", max_length=500)


class Resettling(Asking):
    settings: Settings


class NewGame(Body):
    id: RequestId | None = None
    rules: Name
    """`measuring` needs nothing else."""
    scenario: SkipValidation[Scenario | None] = None
    settings: Settings | None = None
    tags: list[Tag] | None = None
    """The pieces that take part. Null for the whole fleet."""
    cards: dict[Tag, dict[Name, Name]] = Field(default_factory=dict)
    """For this game only: cells of the fleet file's card columns, by tag and then by column."""
    sample: bool = False
    """Takes the rule set's own fleet, scenario and starting places, for a rehearsal with no camera."""


class Resuming(Body):
    game: Name


class GamePiece(ApiModel):
    tag: int
    name: str
    side: str
    type: str
    length_in: float
    beam_in: float
    turning_radius_in: float
    outline_in: list[Point]
    """Offsets to starboard and ahead of the piece's position."""
    card: dict[str, str]
    """The fleet file's other columns."""


class RulesOnOffer(ApiModel):
    name: str
    title: str
    credit: str
    summary: str
    has_pages: bool
    house_rules: list[HouseRule]
    area_kinds: tuple[AreaKind, ...]
    scenario_terms: tuple[str, ...]
    usual_last_turn: int | None
    card_columns: tuple[CardColumn, ...]
    table_layouts: tuple[TableLayout, ...]
    tables: dict[str, JsonValue]
    """The defaults. Send back in the scenario any that are changed."""
    cards: list[Card]
    """The fleet's, under these rules."""
    trouble: str | None
    """Why the fleet cannot be played under these rules as it stands."""


class Options(ApiModel):
    units: Units
    rules: list[RulesOnOffer]
    pieces: list[GamePiece]
    sides: list[str]


class Games(ApiModel):
    games: list[Listing]
    """Newest first."""


class Phone(ApiModel):
    id: str
    name: str
    side: str
    listening: bool
    """Whether it has an event stream open."""


class Phones(ApiModel):
    phones: list[Phone]
    board_link: str | None
    """Where another device finds the board. None if only this computer can."""


class GameState(ApiModel):
    id: str | None
    game: RefereePage | None
    """Null when no game is being played."""
    phones: list[Phone]
    trouble: str | None
    """Why the game did not resume, or why the camera's moves are not being saved."""


class GameSetup(ApiModel):
    """What stays the same throughout a game."""

    id: str
    rules: str
    credit: str
    units: Units
    scenario: Scenario
    house_rules: list[HouseRule]
    """Those in force."""
    choices: dict[str, dict[str, list[JsonValue]]]
    """By type of action, the fields that take one of a few values."""
    pieces: list[GamePiece]


class FloorThen(ApiModel):
    entry: int
    turn: int
    floor: list[Place]


class GameRange(ApiModel):
    to: int
    range_in: float
    sigma_in: float
    bearing_rad: float
    relative_bearing_rad: float
    stale: bool


class GameRanges(ApiModel):
    ranges: list[GameRange]


class LogQuery(Body):
    before: Number | None = None
    """Only entries before this one, to page back."""
    limit: int = Field(default=50, ge=1, le=500)
    moves: bool = True
    """False leaves out the camera's moves, unless one warned, was announced or has been struck out."""
    form: Form = Form.FLOOR


class GameLog(ApiModel):
    entries: list[LogLine]
    """Newest first."""


class SideInviting(Body):
    side: Name


class SideInvitation(ApiModel):
    side: str
    key: str
    link: str | None
    """`/play#` and the key, at an address that a phone can reach. Null if only this computer can."""
    lasts_s: float
    qr_code: list[str]
    """The link's QR code, row by row, with 1 for a dark module and no border."""


class Joining(Body):
    key: Name
    name: Label


class SideState(ApiModel):
    player: str
    game: SidePage


class SideOrder(Body):
    id: RequestId | None = None
    action: AnySideAction
    """Its `side` may be left out. A length may be typed as text, as in the referee's actions."""
    dice: TypedDice = Field(default_factory=dict)
    """For a side that throws real dice: its own, by key."""
    roll_rest: bool = False


class Heard(ApiModel):
    heard: list[str]
    """What the side was told of its order."""


class BoardState(ApiModel):
    game: Board | None


class Naming(Body):
    name: Label


class Token(ApiModel):
    id: str
    name: str


class NewToken(Token):
    token: str
    """Send it as `Authorization: Bearer`. It is never shown again."""


class Tokens(ApiModel):
    tokens: list[Token]


class EntryPath(ApiModel):
    entry: Number


class AimPath(ApiModel):
    firer: int
    target: int


class PassPath(ApiModel):
    id: str

"""Defines what a game's file holds: one header, and entries that are never changed once written."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from game.model import GameModel
from rules import Result, Roll, Setup
from rules.model import Name, Point, Tag

Standing = Literal["stands", "undone", "withdrawn", "kicked", "handled", "set_aside"]
"""Whether an entry counts. `handled` moved a piece that was to be put back; the rules refuse `set_aside`."""


class Settings(GameModel):
    """The options that may change during a game without changing its course."""

    name: Name = ""
    """The game's name, which everybody sees."""
    real_dice: tuple[Name, ...] = Field(default=(), max_length=32)
    """The sides whose dice are thrown on the table and typed in. Secret dice never are."""
    real_chores: bool = False
    """Whether the referee's own open dice are typed too."""
    camera: bool = True
    """Whether the camera's moves count. Turn it off to rehearse, or while it cannot be trusted."""
    released: bool = False
    """Whether the players may see the review, and so every secret, before the game is over."""


class Header(GameModel):
    setup: Setup
    """The setup with every table, so that no later change of the defaults alters this game."""
    settings: Settings
    seed: str
    """A secret, from which every automatic die follows."""
    created_s: float
    request_id: str | None = None


class Author(GameModel):
    role: Literal["referee", "side", "camera"]
    side: str | None = None
    name: str = ""
    """The name of the player, or of the outside program."""


REFEREE, CAMERA = Author(role="referee"), Author(role="camera")


class Die(GameModel):
    throw: str
    """The action that it belongs to, named so that doing the same again gives the same name."""
    roll: Roll
    value: int
    typed: bool = False


class TorpedoCall(GameModel):
    """The camera's verdict on a torpedo and a hull. By itself it changes nothing."""

    kind: Literal["call"] = "call"
    torpedo: Tag
    ship: Tag
    verdict: str
    place_in: Point
    margin_in: float
    """The least gap, or minus the deepest that the tip got inside the hull."""
    sigma_in: float
    doubt: str | None = None
    alert: int | None = None
    """Its id among the alerts that the referee answers."""
    bounds_in: tuple[float, float, float, float] | None = None
    """The west, south, east and north edges of its picture."""


class Act(GameModel):
    """An entry that holds an action for the rules: a move, an arrival, a departure, an order or a ruling."""

    kind: Literal["act"] = "act"
    action: dict[str, JsonValue]
    throw: str
    stale: tuple[Tag, ...] = ()
    """The pieces that the camera had placed, but could not see just then."""
    call: TorpedoCall | None = None
    """The call that this rules on."""


class Undo(GameModel):
    kind: Literal["undo"] = "undo"
    entry: int


class Redo(GameModel):
    kind: Literal["redo"] = "redo"
    entry: int


class Correct(GameModel):
    """An entry that replaces an earlier action or its dice, or restores one that was struck out."""

    kind: Literal["correct"] = "correct"
    entry: int
    action: dict[str, JsonValue] | None = None


class Withdraw(GameModel):
    kind: Literal["withdraw"] = "withdraw"
    entry: int


class PutBack(GameModel):
    """An entry that strikes out moves, and waits for those pieces to be returned to their places."""

    kind: Literal["put_back"] = "put_back"
    moves: tuple[int, ...]
    tags: tuple[Tag, ...]
    hidden: tuple[Tag, ...] = ()
    """The pieces that the camera could not see, and so could not vouch for."""


class Leave(GameModel):
    """An entry that stops waiting for pieces to be put back, and takes them where they lie."""

    kind: Literal["leave"] = "leave"
    tags: tuple[Tag, ...]


class SettingsChange(GameModel):
    kind: Literal["settings"] = "settings"
    settings: Settings


EntryContent = Annotated[
    Act | TorpedoCall | Undo | Redo | Correct | Withdraw | PutBack | Leave | SettingsChange,
    Field(discriminator="kind"),
]


class Change(GameModel):
    """An earlier entry as it read before an undo or a correction, and as it reads after."""

    entry: int
    was: Standing
    now: Standing
    before: tuple[str, ...]
    after: tuple[str, ...]
    reason: str | None = None
    """The reason why it is set aside."""


class CardChange(GameModel):
    tag: int
    name: str
    what: str
    before: str
    after: str


class Receipt(GameModel):
    """The answer to a request, for the referee alone."""

    entry: int | None
    """The new entry's number, or None for a preview."""
    results: tuple[Result, ...] = ()
    changes: tuple[Change, ...] = ()
    cards: tuple[CardChange, ...] = ()
    """The changes that an undo or a correction makes, ship by ship."""


class Entry(GameModel):
    time_s: float
    """The seconds since 1970, by a clock that may be wrong or jump. Only the entries' order counts."""
    by: Author
    deed: EntryContent
    """The entry's content, under the name by which the file stores it."""
    dice: tuple[Die, ...] = ()
    """The dice that it used, and any that a correction called for further on."""
    request: tuple[str, str] | None = None
    """The sender's id for the request, and a digest of what it asked."""
    receipt: Receipt | None = None
    """The answer given at the time. The camera gets none."""
    turn: int = 0
    over: bool = False
    """Whether the game was then over. With `turn`, it lets a game be listed without being replayed."""

    @property
    def call(self) -> TorpedoCall | None:
        """The camera's call that this entry records or rules on."""
        content = self.deed.call if isinstance(self.deed, Act) else self.deed
        return content if isinstance(content, TorpedoCall) else None

    @property
    def concerns(self) -> tuple[int, ...]:
        """The earlier entries that this one amends."""
        if isinstance(self.deed, PutBack):
            return self.deed.moves
        return (self.deed.entry,) if isinstance(self.deed, Undo | Redo | Correct | Withdraw) else ()

"""What the routes work with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from flask import current_app, g, request

from game import Record, referee_page
from game.storage.library import Library
from server.auth.attempts import Attempts
from server.auth.callers import Gate
from server.auth.invitations import Invitations
from server.auth.keys import Access
from server.auth.passes import Passes
from server.auth.roles import Caller
from server.auth.side_keys import SideKeys
from server.floor import models, referee_view
from server.floor.close_ups import CloseUps
from server.floor.recordings import RecordingsFolder
from server.games.feed import Feed
from server.log import Log
from server.play.models import GameState, Phone
from server.play.role_views import RoleViews
from server.review.review_cache import ReviewCache
from server.setup.setup_files import SetupFiles
from server.setup.surveyor import Surveyor
from server.setup.tag_finder import TagFinder
from server.web.streams import Streams
from tabletop import Pose, Units
from vision.lookout import Lookout, Outlook
from vision.network.hub import Hub

COOKIE_S = 180 * 24 * 3600
JOIN_AGAIN = "This phone is not on a side in this game. Ask the referee for your side's link."


class Demo(Protocol):
    """A simulated floor."""

    @property
    def playing(self) -> bool:
        """Whether its own players are moving pieces."""

    def play(self, playing: bool) -> None: ...

    def move(self, tag: int, pose: Pose) -> None: ...


@dataclass(frozen=True)
class Services:
    lookout: Lookout
    access: Access
    invitations: Invitations
    attempts: Attempts
    clock: Callable[[], float]
    gate: Gate
    passes: Passes
    side_keys: SideKeys
    streams: Streams
    library: Library
    feed: Feed
    bulletins: RoleViews
    log: Log
    close_ups: CloseUps
    reviewer: ReviewCache
    shelf: RecordingsFolder
    premises: SetupFiles
    scout: TagFinder
    surveyor: Surveyor
    demo: Demo | None
    phone_origin: Callable[[], str | None]
    """Where a phone on the network can reach this server, if it can. A hotspot may come up late."""

    @property
    def hub(self) -> Hub | None:
        """The lookout, if it can take further cameras."""
        return self.lookout if isinstance(self.lookout, Hub) else None

    def state(self, outlook: Outlook) -> models.FloorState:
        hands = self.demo.playing if self.demo else None
        return referee_view.state(outlook, self.clock(), self.log.edition, hands)

    @property
    def game_id(self) -> str | None:
        game = self.library.current
        return game.path.stem if game else None

    @property
    def game_units(self) -> Units:
        """The floor's when the game in play began, or else the floor's now."""
        game = self.library.current
        return game.record.header.setup.units if game else referee_view.units_of(self.lookout.outlook.watch)

    def hidden(self, record: Record) -> frozenset[int]:
        """The game's pieces that the camera cannot see at rest just now."""
        heeded = record.settings.camera
        resting = referee_view.resting_tags(self.lookout.outlook, self.clock()) if heeded else set()
        return frozenset(piece.tag for piece in record.fleet) - resting

    def phones(self) -> list[Phone]:
        game_id, listening = self.game_id, self.streams.listening()
        return [
            Phone(id=phone.id, name=phone.name, side=phone.side, listening=phone.id in listening)
            for phone in self.passes.of_game(game_id)
            if phone.side is not None
        ]

    def game_state(self) -> str:
        """A `GameState` as JSON, for the referee alone."""
        game, trouble, phones = self.library.current, self.library.trouble or self.feed.trouble, self.phones()
        if game is None:
            return GameState(id=None, game=None, phones=[], trouble=trouble).model_dump_json()
        shown = game.record, self.hidden(game.record), game.pictured

        def make() -> str:
            page = referee_page(*shown)
            return GameState(id=game.path.stem, game=page, phones=phones, trouble=trouble).model_dump_json()

        return self.bulletins.kept("referee", (shown, phones, trouble), make)


def services() -> Services:
    found: Services = current_app.extensions["foretop"]
    return found


def caller() -> Caller:
    """Whom the guard let in to the present request."""
    found: Caller = g.caller
    return found


def session_token() -> str:
    return request.cookies.get(services().access.cookie_name, "")

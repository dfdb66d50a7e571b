"""Builds the JSON that the referee, a side and the public board are each sent of the game in play."""

import zlib

from pydantic_core import to_json

from game import Game, Record, board, referee_page, side_page
from game.referee_views import RefereePage
from game.storage.errors import DamagedError
from game.views import Board
from server.auth.passes import Pass, Phone
from server.floor.referee_view import resting_tags
from server.games.fleet_comparison import FleetComparison, compare
from server.services import Services
from server.web.models import ApiModel

_NEWS_AT_ONCE = 100
"""A view is sent again at every change, so it has only the latest news. The rest is sent when asked for."""


class Pause(ApiModel):
    in_place: int
    """How many of the game's ships the camera finds where it left them."""
    ships: int


class Newcomer(ApiModel):
    tag: int
    name: str
    type: str
    side: str


class FleetState(ApiModel):
    """How the game's pieces compare with the fleet that the camera watches."""

    changes: tuple[str, ...]
    """A sentence on each difference. The camera is not heeded about those pieces until they are adopted."""
    newcomers: list[Newcomer]
    game_tags: dict[int, int]
    """The game's tag for each of the camera's that it heeds."""
    edition: int
    """It changes whenever the game's pieces do."""


class GameState(ApiModel):
    id: str | None
    game: RefereePage | None
    """Null when no game is being played."""
    paused: Pause | None = None
    """Set while the floor is not the one that the game left. The camera is not heeded meanwhile."""
    fleet: FleetState | None = None
    phones: list[Phone]
    trouble: str | None
    """Why the game did not resume, or what is not being saved: the camera's moves, pictures or backups."""


class BoardState(ApiModel):
    game: Board | None


def referee_json(using: Services) -> str:
    """Returns a `GameState`, which is for the referee alone."""
    library = using.library
    library.check_file()
    game = library.current
    trouble = library.trouble or (game and using.feed.trouble) or library.warning
    if game is None:
        return GameState(id=None, game=None, phones=[], trouble=trouble).model_dump_json()
    record, check, phones = game.record, using.feed.pause_of(game), joined_phones(using)
    shown = record, stale_tags(using, game), game.pictured
    fleets = compare(record, using.lookout.outlook.watch.fleet)

    def make() -> str:
        return GameState(
            id=game.path.stem,
            game=referee_page(*shown),
            paused=Pause(in_place=check.in_place, ships=check.ships) if check and not check.origin else None,
            fleet=_fleet_state(record, fleets),
            phones=phones,
            trouble=trouble,
        ).model_dump_json()

    try:
        return using.views.get("referee", (shown, check, fleets, phones, trouble), make)
    except DamagedError as error:
        # The page must still open, since it leads to the list where the game can be salvaged.
        library.give_up(game, error)
        return referee_json(using)


def _fleet_state(record: Record, fleets: FleetComparison) -> FleetState:
    return FleetState(
        changes=fleets.changes if record.settings.camera and not record.outcome else (),
        newcomers=[
            Newcomer(tag=each.tag, name=each.name, type=each.type, side=each.side)
            for each in fleets.newcomers
        ],
        game_tags=dict(fleets.game_tags),
        edition=zlib.crc32(to_json(record.fleet)),
    )


def side_json(using: Services, phone: Pass) -> str | None:
    game, side = using.library.current, phone.side
    if game is None or side is None or game.path.stem != phone.game:
        return None
    record = game.record
    page = using.views.get(
        ("side", side), record, lambda: side_page(record, side, _NEWS_AT_ONCE).model_dump_json()
    )
    # A `SideState`, put together by hand so that a side's phones share one page.
    return f'{{"player":{to_json(phone.name).decode()},"game":{page}}}'


def board_json(using: Services) -> str:
    game = using.library.current
    record = game.record if game else None
    return using.views.get(
        "board",
        record,
        lambda: BoardState(game=board(record, _NEWS_AT_ONCE) if record else None).model_dump_json(),
    )


def stale_tags(using: Services, game: Game) -> frozenset[int]:
    """Returns the game's pieces that the camera cannot see at rest just now, or is not heeded about."""
    record, outlook = game.record, using.lookout.outlook
    is_heeded = record.settings.camera and not using.feed.pause_of(game)
    game_tags = compare(record, outlook.watch.fleet).game_tags if is_heeded else {}
    resting = {game_tags.get(tag) for tag in resting_tags(outlook, using.clock())}
    return frozenset(piece.tag for piece in record.fleet if piece.tag not in resting)


def joined_phones(using: Services) -> list[Phone]:
    listening = using.streams.listening()
    return [
        Phone(id=phone.id, name=phone.name, side=phone.side, listening=phone.id in listening)
        for phone in using.auth.passes.of_game(using.library.current_id)
        if phone.side is not None
    ]

"""Builds the JSON that the referee, a side and the public board are each sent of the game in play."""

from pydantic_core import to_json

from game import Record, board, referee_page, side_page
from game.referee_views import RefereePage
from game.storage.errors import DamagedError
from game.views import Board
from server.auth.passes import Pass, Phone
from server.floor.referee_view import resting_tags
from server.services import Services
from server.web.models import ApiModel

_NEWS_AT_ONCE = 100
"""A view is sent again at every change, so it has only the latest news. The rest is sent when asked for."""


class GameState(ApiModel):
    id: str | None
    game: RefereePage | None
    """Null when no game is being played."""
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
    shown, phones = (game.record, stale_tags(using, game.record), game.pictured), joined_phones(using)

    def make() -> str:
        page = referee_page(*shown)
        return GameState(id=game.path.stem, game=page, phones=phones, trouble=trouble).model_dump_json()

    try:
        return using.views.get("referee", (shown, phones, trouble), make)
    except DamagedError as error:
        # The page must still open, since it leads to the list where the game can be salvaged.
        library.give_up(game, error)
        return referee_json(using)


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


def stale_tags(using: Services, record: Record) -> frozenset[int]:
    """Returns the game's pieces that the camera cannot see at rest just now."""
    resting = resting_tags(using.lookout.outlook, using.clock()) if record.settings.camera else set()
    return frozenset(piece.tag for piece in record.fleet) - resting


def joined_phones(using: Services) -> list[Phone]:
    listening = using.streams.listening()
    return [
        Phone(id=phone.id, name=phone.name, side=phone.side, listening=phone.id in listening)
        for phone in using.auth.passes.of_game(using.library.current_id)
        if phone.side is not None
    ]

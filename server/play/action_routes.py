"""The routes by which the referee changes the game in play."""

from typing import Annotated

from flask import Response
from pydantic import Field, SkipValidation

from game import Game, Receipt, Request, Settings
from rules import EndGame
from rules.model import Inches, Name, Radians, Tag
from server.auth.roles import REFEREE, REFEREE_OR_TOKEN
from server.play.models import AnyAction, Asking, EntryPath, Moment, Number
from server.play.requests import current_game, game_routes, put_to_game, read, read_action
from server.services import services
from server.web.models import Body, fit_to_show
from tabletop import Pose

routes = game_routes(__name__, "/api/game", roles=REFEREE_OR_TOKEN)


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


class PuttingBack(Choosing, Moment):
    pass


class Meant(Body):
    game: Name | None = None
    """The game that this is meant for. If another has been taken up since, it is refused."""


class Ending(Asking):
    winner: Name | None = None
    reason: str = Field(default="", max_length=500)


class Resettling(Asking):
    settings: Settings
    """They replace the game's own, except that it keeps its name if none is given."""


@routes.post("/actions", responses={200: Receipt})
def act(body: Acting) -> Response:
    """Fire, launch, rule, start the next turn, or take any other of the rules' actions."""
    return put_to_game(body, lambda game, request: game.act(read_action(game.record, body.action), request))


@routes.post("/places", responses={200: Receipt})
def place(body: Placing) -> Response:
    """Place a piece by hand."""

    def do(game: Game, request: Request) -> Receipt:
        pose = None
        if body.place is not None:
            at = read(HandPlace, "place", body.place, game.record.header.setup.units)
            pose = Pose(at.x_in, at.y_in, at.heading_rad)
        return game.place(body.tag, pose, request, steamed=body.steamed)

    return put_to_game(body, do)


@routes.post("/undo", responses={200: Receipt})
def undo(body: Undoing) -> Response:
    """Take back the referee's last action."""
    return put_to_game(body, lambda game, request: game.undo(request, entry=body.entry))


@routes.post("/redo", responses={200: Receipt})
def redo(body: Undoing) -> Response:
    """Restore what was last undone."""
    return put_to_game(body, lambda game, request: game.redo(request, entry=body.entry))


@routes.post("/log/<int:entry>/correct", responses={200: Receipt})
def correct(path: EntryPath, body: Correcting) -> Response:
    """Change an earlier entry's action or dice, keeping every other die."""

    def do(game: Game, request: Request) -> Receipt:
        action = None if body.action is None else read_action(game.record, body.action)
        return game.correct(path.entry, action, request)

    return put_to_game(body, do)


@routes.post("/log/<int:entry>/withdraw", responses={200: Receipt})
def withdraw(path: EntryPath, body: Asking) -> Response:
    """Strike out an earlier entry, or rule one of the camera's moves a kick."""
    return put_to_game(body, lambda game, request: game.withdraw(path.entry, request))


@routes.post("/put-back", responses={200: Receipt})
def put_back(body: PuttingBack) -> Response:
    """Strike out pieces' moves since an entry or a turn, and guide them back."""
    return put_to_game(
        body, lambda game, request: game.put_back(request, entry=body.entry, turn=body.turn, tags=body.tags)
    )


@routes.post("/leave", responses={200: Receipt})
def leave(body: Choosing) -> Response:
    """Take pieces that were to be put back where they lie."""
    return put_to_game(body, lambda game, request: game.leave(request, tags=body.tags))


@routes.post("/play-on", responses={204: None})
def play_on(body: Meant) -> Response:
    """End a pause, and take the pieces to have moved to where they lie."""
    current_game(body.game)
    services().feed.take_stock(insist=True)
    return Response(status=204)


@routes.post("/end", responses={200: Receipt})
def end(body: Ending) -> Response:
    """End the game. It can be undone."""
    return put_to_game(
        body, lambda game, request: game.act(EndGame(winner=body.winner, reason=body.reason), request)
    )


@routes.put("/settings", roles=REFEREE, responses={200: Receipt})
def resettle(body: Resettling) -> Response:
    """Rename the game, change who throws real dice, or stop heeding the camera."""
    was, asked = current_game(body.game).record.settings, body.settings
    # A game that has never had a name sends its empty one back with every other change.
    is_renamed = "name" in asked.model_fields_set and asked.name != was.name
    settings = asked.model_copy(update={"name": fit_to_show(asked.name) if is_renamed else was.name})
    answer = put_to_game(body, lambda game, request: game.change_settings(settings, request))
    if not was.camera:
        # Play has gone on by tape, so nobody can say how the pieces came to where they lie.
        services().feed.take_stock(insist=True, carried=True)
    return answer

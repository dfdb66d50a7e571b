"""The routes by which the referee changes the fleet of the game in play."""

from dataclasses import replace

from flask import Response
from pydantic import Field

from game import Game, Receipt, Request
from rules import OutOfTurnError, RefusalError
from rules.actions import ChangeFleet
from rules.model import Name, Tag
from server.auth.roles import REFEREE_OR_TOKEN
from server.games.fleet_comparison import FleetComparison, compare
from server.play.models import Asking
from server.play.requests import game_routes, put_to_game
from server.services import services
from server.web.models import fit_or_empty

routes = game_routes(__name__, "/api/game/fleet", roles=REFEREE_OR_TOKEN)


class AddingPiece(Asking):
    tag: Tag
    """The tag of one of the game's `newcomers`."""
    player: Name = ""


class HandingOver(Asking):
    tags: list[Tag] = Field(min_length=1, max_length=1000)
    player: Name
    """An empty name leaves the ships to their side as a whole."""


def _fleets(game: Game) -> FleetComparison:
    return compare(game.record, services().lookout.outlook.watch.fleet)


@routes.post("/adopt", responses={200: Receipt})
def adopt(body: Asking) -> Response:
    """Take the names, sizes and tags that the game's pieces now have in the fleet."""

    def do(game: Game, request: Request) -> Receipt:
        if not (fleets := _fleets(game)).changes:
            raise OutOfTurnError("The game's pieces are already as the fleet has them.")
        return game.act(fleets.adoption, request)

    return put_to_game(body, do)


@routes.post("/join", responses={200: Receipt})
def join(body: AddingPiece) -> Response:
    """Add a piece of the fleet to the game, as for a latecomer."""
    return put_to_game(
        body,
        lambda game, request: game.act(
            _fleets(game).joining(game.record, body.tag, fit_or_empty(body.player)), request
        ),
    )


@routes.post("/hand-over", responses={200: Receipt})
def hand_over(body: HandingOver) -> Response:
    """Give ships to another player."""

    def do(game: Game, request: Request) -> Receipt:
        ships = {piece.tag: piece for piece in game.record.fleet if piece.is_ship}
        if unknown := sorted(set(body.tags) - ships.keys()):
            raise RefusalError(f"No ship in this game has tag {unknown[0]}.")
        player = {"player": fit_or_empty(body.player)}
        pieces = (replace(ships[tag], card={**ships[tag].card, **player}) for tag in dict.fromkeys(body.tags))
        return game.act(ChangeFleet(pieces=tuple(pieces)), request)

    return put_to_game(body, do)

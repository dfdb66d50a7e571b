"""Changing the game in play, as its referee."""

from flask import Response

from game import Game, Receipt, Request
from rules import EndGame
from server.play import models
from server.play.requests import blueprint, read, read_action, rule
from server.services import services
from tabletop import Pose

routes = blueprint("play", "/api/game")


@routes.post("/actions", responses={200: Receipt})
def act(body: models.Acting) -> Response:
    """Fire, launch, rule, start the next turn, or take any other of the rules' actions"""
    return rule(body, lambda game, request: game.act(read_action(game.record, body.action), request))


@routes.post("/places", responses={200: Receipt})
def place(body: models.Placing) -> Response:
    """Place a piece by hand"""

    def do(game: Game, request: Request) -> Receipt:
        pose = None
        if body.place is not None:
            at = read(models.HandPlace, "place", body.place, game.record.header.setup.units)
            pose = Pose(at.x_in, at.y_in, at.heading_rad)
        return game.place(body.tag, pose, request, steamed=body.steamed)

    return rule(body, do)


@routes.post("/undo", responses={200: Receipt})
def undo(body: models.Undoing) -> Response:
    """Take back the referee's last action"""
    return rule(body, lambda game, request: game.undo(request, entry=body.entry))


@routes.post("/redo", responses={200: Receipt})
def redo(body: models.Undoing) -> Response:
    """Restore what was last undone"""
    return rule(body, lambda game, request: game.redo(request, entry=body.entry))


@routes.post("/log/<int:entry>/correct", responses={200: Receipt})
def correct(path: models.EntryPath, body: models.Correcting) -> Response:
    """Change an earlier entry's action or dice, keeping every other die"""

    def do(game: Game, request: Request) -> Receipt:
        action = None if body.action is None else read_action(game.record, body.action)
        return game.correct(path.entry, action, request)

    return rule(body, do)


@routes.post("/log/<int:entry>/withdraw", responses={200: Receipt})
def withdraw(path: models.EntryPath, body: models.Asking) -> Response:
    """Strike out an earlier entry, or rule one of the camera's moves a kick"""
    return rule(body, lambda game, request: game.withdraw(path.entry, request))


@routes.post("/put-back", responses={200: Receipt})
def put_back(body: models.PuttingBack) -> Response:
    """Strike out pieces' moves since an entry or a turn, and guide them back"""
    return rule(
        body, lambda game, request: game.put_back(request, entry=body.entry, turn=body.turn, tags=body.tags)
    )


@routes.post("/leave", responses={200: Receipt})
def leave(body: models.Choosing) -> Response:
    """Take pieces that were to be put back where they lie"""
    return rule(body, lambda game, request: game.leave(request, tags=body.tags))


@routes.post("/end", responses={200: Receipt})
def end(body: models.Ending) -> Response:
    """End the game. It can be undone"""
    return rule(
        body, lambda game, request: game.act(EndGame(winner=body.winner, reason=body.reason), request)
    )


@routes.put("/settings", responses={200: Receipt})
def resettle(body: models.Resettling) -> Response:
    """Rename the game, change who throws real dice, or stop heeding the camera"""
    answer = rule(body, lambda game, request: game.resettle(body.settings, request))
    services().feed.take_stock()
    return answer

"""The referee lets players' phones and outside programs in, and puts them out."""

from flask import Response, abort

from rules import RefusalError
from server.floor.models import qr_rows, reply
from server.play import models
from server.play.requests import blueprint, current_game
from server.services import services

SIDE_LINK_S = 600

routes = blueprint("passes", "/api")


@routes.post("/phones/invitations", responses={200: models.SideInvitation})
def invite_side(body: models.SideInviting) -> Response:
    """Make the link that a side's players join by. Show it to them alone"""
    using, game = services(), current_game()
    sides = game.record.rules.public_view(game.record.now.state).sides
    if body.side not in sides:
        raise RefusalError(f"There is no side called {body.side!r}. The sides are: {', '.join(sides)}.")
    key, origin = using.side_keys.issue((game.path.stem, body.side), SIDE_LINK_S), using.phone_origin()
    # After the #, the key is never sent to the server by a preview of the link.
    link = f"{origin}/play#{key}" if origin else None
    return reply(
        models.SideInvitation(
            side=body.side, key=key, link=link, lasts_s=SIDE_LINK_S, qr_code=qr_rows(link) if link else []
        )
    )


@routes.get("/phones", responses={200: models.Phones})
def phones() -> Response:
    """The phones that have joined this game"""
    origin = services().phone_origin()
    return reply(models.Phones(phones=services().phones(), board_link=origin and f"{origin}/board"))


@routes.delete("/phones/<id>", responses={204: None})
def revoke_phone(path: models.PassPath) -> Response:
    """Put a phone out, end its streams, and withdraw its side's links so that it cannot walk back in"""
    using = services()
    game_id = current_game().path.stem
    phone = next((each for each in using.passes.of_game(game_id) if each.id == path.id), None)
    if phone is None or phone.side is None:
        abort(404, "No such phone has joined this game.")
    using.side_keys.withdraw((game_id, phone.side))
    using.passes.revoke(phone)
    return Response(status=204)


@routes.get("/tokens", responses={200: models.Tokens})
def tokens() -> Response:
    """The tokens of outside programs"""
    held = services().passes.of_game(None)
    return reply(models.Tokens(tokens=[models.Token(id=each.id, name=each.name) for each in held]))


@routes.post("/tokens", responses={200: models.NewToken})
def make_token(body: models.Naming) -> Response:
    """Make a token, which sees all that the referee sees and can play the game"""
    made, secret = services().passes.issue(body.name)
    return reply(models.NewToken(id=made.id, name=made.name, token=secret))


@routes.delete("/tokens/<id>", responses={204: None})
def revoke_token(path: models.PassPath) -> Response:
    """Revoke a token, and end its streams"""
    passes = services().passes
    token = next((each for each in passes.of_game(None) if each.id == path.id), None)
    passes.revoke(token or abort(404, "There is no such token."))
    return Response(status=204)

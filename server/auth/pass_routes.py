"""The routes by which the referee admits and revokes players' phones and outside programs' tokens."""

import ipaddress

from flask import Response, abort
from pydantic import Field

from rules import RefusalError
from rules.model import Name
from server.auth.passes import MOST_PHONES, Phone
from server.auth.roles import REFEREE
from server.play.models import Refusal
from server.play.requests import current_game
from server.play.role_views import joined_phones
from server.services import services
from server.web.models import ApiModel, Body, ErrorJson, Naming
from server.web.replies import qr_rows, reply
from server.web.routing import Routes

SIDE_LINK_S = 600

routes = Routes(__name__, "/api", roles=REFEREE, errors={404: ErrorJson, 409: Refusal})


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


class Phones(ApiModel):
    phones: list[Phone]
    board_link: str | None
    """Where another device finds the board. None if only this computer can."""
    unencrypted: list[str]
    """The addresses that may use plain HTTP in this game."""
    trouble: str | None
    """Why the phones and tokens of before the last start have been forgotten, if they have."""


class Unencrypted(Body):
    addresses: list[Name] = Field(max_length=MOST_PHONES)


class Token(ApiModel):
    id: str
    name: str


class NewToken(Token):
    token: str
    """Send it as `Authorization: Bearer`. It is never shown again."""


class Tokens(ApiModel):
    tokens: list[Token]


class PassPath(ApiModel):
    id: str


@routes.post("/phones/invitations", responses={200: SideInvitation})
def invite_side(body: SideInviting) -> Response:
    """Make the link that a side's players join by. Show it to them alone."""
    using, game = services(), current_game()
    sides = game.record.opening.sides
    if body.side not in sides:
        raise RefusalError(f"There is no side called {body.side!r}. The sides are: {', '.join(sides)}.")
    key, origin = using.auth.side_links.issue((game.path.stem, body.side), SIDE_LINK_S), using.phone_origin()
    # After the #, the key is never sent to the server by a preview of the link.
    link = f"{origin}/play#{key}" if origin else None
    return reply(
        SideInvitation(
            side=body.side, key=key, link=link, lasts_s=SIDE_LINK_S, qr_code=qr_rows(link) if link else []
        )
    )


@routes.get("/phones", responses={200: Phones})
def phones() -> Response:
    """List the phones that have joined this game."""
    origin, auth = services().phone_origin(), services().auth
    return reply(
        Phones(
            phones=joined_phones(services()),
            board_link=origin and f"{origin}/board",
            unencrypted=auth.plain_addresses(),
            trouble=auth.passes.trouble,
        )
    )


@routes.put("/phones/unencrypted", responses={204: None})
def allow_plain(body: Unencrypted) -> Response:
    """Set which devices may use plain HTTP, until another game is taken up."""
    try:
        addresses = [str(ipaddress.ip_address(each.strip())) for each in body.addresses]
    except ValueError:
        abort(422, "That is not a phone's address. Type the one on its screen, such as 10.42.0.37.")
    services().auth.passes.allow_plain(addresses, services().library.current_id)
    return Response(status=204)


@routes.delete("/phones/<id>", responses={204: None})
def revoke_phone(path: PassPath) -> Response:
    """Revoke a phone, end its streams, and withdraw its side's links so that it cannot join again."""
    using = services()
    game_id = current_game().path.stem
    phone = next((each for each in using.auth.passes.of_game(game_id) if each.id == path.id), None)
    if phone is None or phone.side is None:
        abort(404, "No such phone has joined this game.")
    using.auth.side_links.withdraw((game_id, phone.side))
    using.auth.passes.revoke(phone)
    return Response(status=204)


@routes.get("/tokens", responses={200: Tokens})
def tokens() -> Response:
    """List the tokens of outside programs."""
    held = services().auth.passes.of_game(None)
    return reply(Tokens(tokens=[Token(id=each.id, name=each.name) for each in held]))


@routes.post("/tokens", responses={200: NewToken})
def make_token(body: Naming) -> Response:
    """Make a token, which sees all that the referee sees and can play the game."""
    made, secret = services().auth.passes.issue(body.name)
    return reply(NewToken(id=made.id, name=made.name, token=secret))


@routes.delete("/tokens/<id>", responses={204: None})
def revoke_token(path: PassPath) -> Response:
    """Revoke a token, and end its streams."""
    passes = services().auth.passes
    token = next((each for each in passes.of_game(None) if each.id == path.id), None)
    passes.revoke(token or abort(404, "There is no such token."))
    return Response(status=204)

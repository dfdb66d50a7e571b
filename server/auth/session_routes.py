"""The routes by which the referee signs in and out."""

import math
from typing import Literal

from flask import abort, redirect, request
from pydantic import Field
from werkzeug import Response
from werkzeug.exceptions import TooManyRequests

from server.auth.callers import caller, give_cookie
from server.auth.roles import ANYBODY, REFEREE, Role
from server.services import services
from server.web.models import ApiModel, ErrorJson, KeyPath
from server.web.replies import qr_rows, reply
from server.web.routing import Routes

INVITATION_S = 300

routes = Routes(__name__, roles=REFEREE)


class Session(ApiModel):
    role: Literal["referee"] | None


class SignIn(ApiModel):
    passphrase: str = Field(max_length=200)


class Landing(ApiModel):
    page: Literal["", "try"] = ""
    """The page that the link leads to. Blank is the referee's."""


class Invitation(ApiModel):
    link: str
    """Signs one device in as the referee."""
    lasts_s: float
    qr_code: list[str]
    """The link's QR code, row by row, with 1 for a dark module and no border."""


@routes.get("/api/session", roles=ANYBODY, responses={200: Session})
def show() -> Response:
    """Get the role in which this device is signed in."""
    return reply(Session(role="referee" if services().auth.identify(Role.REFEREE) else None))


@routes.post("/api/session", roles=ANYBODY, responses={200: Session, 401: ErrorJson, 429: ErrorJson})
def sign_in(body: SignIn) -> Response:
    """Sign in with the passphrase."""
    address = request.remote_addr or ""
    if wait_s := math.ceil(services().auth.attempts.claim(address)):
        raise TooManyRequests(f"Too many wrong tries. Wait {wait_s} seconds.", retry_after=wait_s)
    if not services().auth.access.is_passphrase(body.passphrase):
        abort(401, "That is not the passphrase.")
    services().auth.attempts.forgive(address)
    return _admit(reply(Session(role="referee")))


@routes.delete("/api/session", responses={200: Session, 401: ErrorJson})
def sign_out() -> Response:
    """Sign this device out."""
    services().auth.access.close_session(caller().secret)
    response = reply(Session(role=None))
    response.delete_cookie(services().auth.access.cookie_name)
    return response


@routes.post("/api/invitations", responses={200: Invitation, 401: ErrorJson, 409: ErrorJson})
def invite(query: Landing) -> Response:
    """Make a link that signs in one more of the referee's devices."""
    origin = services().phone_origin()
    if origin is None:
        abort(409, "Only this computer can reach Foretop. Join a network, and start it with --host 0.0.0.0.")
    # After the #, the key stays in the browser until there is encryption.
    key = services().auth.referee_links.issue(Role.REFEREE, INVITATION_S, once=True)
    link = f"{origin}/join{f'?page={query.page}' if query.page else ''}#{key}"
    return reply(Invitation(link=link, lasts_s=INVITATION_S, qr_code=qr_rows(link)))


@routes.get("/join/<key>", roles=ANYBODY, responses={303: None})
def join(path: KeyPath, query: Landing) -> Response:
    """Sign in with a link, and go to the page."""
    invited, page = services().auth.referee_links.redeem(path.key), f"/{query.page}"
    if services().auth.identify(Role.REFEREE):
        return redirect(page, 303)
    return _admit(redirect(page, 303)) if invited else redirect(f"{page}#link-expired", 303)


def _admit(response: Response) -> Response:
    access = services().auth.access
    give_cookie(response, access.cookie_name, access.open_session())
    return response

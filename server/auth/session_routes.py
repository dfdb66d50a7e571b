"""Signing in and out."""

import math

from flask import abort, redirect, request
from flask_openapi.blueprint import APIBlueprint
from werkzeug import Response
from werkzeug.exceptions import TooManyRequests

from server.floor.models import ErrorJson, Invitation, KeyPath, Session, SignIn, qr_rows, reply
from server.services import COOKIE_S, services, session_token

INVITATION_S = 300

routes = APIBlueprint("session", __name__)


@routes.get("/api/session", responses={200: Session})
def show() -> Response:
    """Who this device is signed in as"""
    return reply(Session(role="referee" if services().access.is_session(session_token()) else None))


@routes.post("/api/session", endpoint="open", responses={200: Session, 401: ErrorJson, 429: ErrorJson})
def sign_in(body: SignIn) -> Response:
    """Sign in with the passphrase"""
    address = request.remote_addr or ""
    if wait_s := math.ceil(services().attempts.claim(address)):
        raise TooManyRequests(f"Too many wrong tries. Wait {wait_s} seconds.", retry_after=wait_s)
    if not services().access.is_passphrase(body.passphrase):
        abort(401, "That is not the passphrase.")
    services().attempts.forgive(address)
    return _admit(reply(Session(role="referee")))


@routes.delete("/api/session", responses={200: Session, 401: ErrorJson})
def sign_out() -> Response:
    """Sign this device out"""
    services().access.close_session(session_token())
    response = reply(Session(role=None))
    response.delete_cookie(services().access.cookie_name)
    return response


@routes.post("/api/invitations", responses={200: Invitation, 401: ErrorJson, 409: ErrorJson})
def invite() -> Response:
    """Make a link that signs in one more of the referee's devices"""
    origin = services().phone_origin()
    if origin is None:
        abort(409, "Only this computer can reach Foretop. Join a network, and start it with --host 0.0.0.0.")
    link = f"{origin}/join/{services().invitations.issue(INVITATION_S, once=True)}"
    return reply(Invitation(link=link, lasts_s=INVITATION_S, qr_code=qr_rows(link)))


@routes.get("/join/<key>", responses={303: None})
def join(path: KeyPath) -> Response:
    """Sign in with a link, and go to the page"""
    invited = services().invitations.redeem(path.key)
    if services().access.is_session(session_token()):
        return redirect("/", 303)
    return _admit(redirect("/", 303)) if invited else redirect("/#link-expired", 303)


def _admit(response: Response) -> Response:
    access = services().access
    # Lax, because a link opened from the phone's camera counts as coming from another site.
    response.set_cookie(access.cookie_name, access.open_session(), COOKIE_S, httponly=True, samesite="Lax")
    return response

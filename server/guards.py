"""Checks that every request passes before its route, and headers that every answer gets after it."""

from flask import Response, abort, request

from server.services import services, session_token

PUBLIC = frozenset(
    {"static", "pages.index", "pages.health", "pages.openapi", "session.show", "session.open", "session.join"}
)
"""Every other endpoint is the referee's alone."""

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' blob:; "
        "media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def refuse_other_sites() -> None:
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    own_origin = request.origin is None or request.origin.partition("://")[2] == request.host
    if not own_origin or request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
        abort(403, "Requests from other sites are refused. Use Foretop's own page.")
    # A form on another site can POST, but not as JSON. Other methods need a permission that is never given.
    if request.method == "POST" and request.endpoint and not request.is_json:
        abort(415, "Send JSON, with Content-Type: application/json.")


def require_referee() -> None:
    if (
        request.endpoint
        and request.endpoint not in PUBLIC
        and not services().access.is_session(session_token())
    ):
        abort(401, "Only the referee may see this. Sign in first.")


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"
    return response

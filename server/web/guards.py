"""Checks every request before its route runs, and adds security headers to every answer."""

from urllib.parse import parse_qsl, unquote_to_bytes, urlencode

from flask import Response, abort, current_app, g, request
from pydantic_core import from_json

from server.auth.callers import JOIN_AGAIN
from server.auth.roles import Role
from server.services import services
from server.web.routing import roles_of
from server.web.uploads import too_large
from tabletop.files.text import MAX_TEXT_BYTES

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
_PICTURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:; frame-ancestors 'none'"


def refuse_other_sites() -> None:
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    own_origin = request.origin is None or request.origin.partition("://")[2] == request.host
    if not own_origin or request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
        abort(403, "Requests from other sites are refused. Use Foretop's own page.")
    # A form on another site can POST, but not as JSON. Other methods need a permission that is never given.
    if request.method == "POST" and request.endpoint and not request.is_json:
        abort(415, "Send JSON, with Content-Type: application/json.")


def mend_query() -> None:
    """Reads a query that is not UTF-8 as Latin-1, in which older systems name their files."""
    try:
        unquote_to_bytes(request.query_string).decode()
    except UnicodeDecodeError:
        pairs = parse_qsl(request.query_string.decode("latin-1"), encoding="latin-1")
        request.query_string = urlencode(pairs).encode()


def require_role() -> None:
    if request.endpoint is None:
        return
    auth, roles = services().auth, roles_of(current_app, request.endpoint)
    g.caller = next(filter(None, map(auth.identify, roles)), None)
    if g.caller:
        return
    if Role.SIDE in roles:
        abort(401, JOIN_AGAIN)
    if auth.identify(Role.REFEREE):
        abort(403, "This route is open to nobody. Give it `roles` where it is defined.")
    if auth.identify(Role.TOKEN):
        abort(403, "A token may not do this. Use the referee's page.")
    abort(401, "Only the referee may see this. Sign in first.")


def require_sound_json() -> None:
    """Refuses JSON that Python's parser would let through or overflow on: half characters, deep nesting."""
    if "caller" in g and g.caller.role in (Role.REFEREE, Role.TOKEN):
        request.max_content_length = MAX_TEXT_BYTES  # a whole fleet or scenario is one form
    if request.is_json and (request.content_length or 0) > (most_bytes := request.max_content_length or 0):
        abort(413, too_large(most_bytes))
    if request.is_json and (body := request.get_data()):
        try:
            from_json(body)
        except ValueError as error:
            abort(422, f"The body is not sound JSON: {error}.")


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if response.mimetype == "image/svg+xml":
        # A chart carries its own fonts.
        response.headers["Content-Security-Policy"] = _PICTURE_POLICY
    if request.endpoint not in ("static", "page_routes.rules_file"):
        response.headers["Cache-Control"] = "no-store"
    return response

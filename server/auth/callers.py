"""Identifies who sent a request, from its cookies or its bearer token."""

from collections.abc import Callable

from flask import g, request
from werkzeug import Response

from game.storage.library import Library
from server.auth.access import Access
from server.auth.attempts import Attempts
from server.auth.link_keys import LinkKeys
from server.auth.passes import Passes
from server.auth.roles import Caller, Role

_COOKIE_S = 180 * 24 * 3600
JOIN_AGAIN = "This phone is not on a side in this game. Ask the referee for your side's link."


class Auth:
    """Holds everything that lets somebody in, and identifies callers by it."""

    def __init__(self, access: Access, passes: Passes, library: Library, clock: Callable[[], float]) -> None:
        self.access, self.passes, self._library = access, passes, library
        self.attempts = Attempts(clock)
        self.referee_links = LinkKeys[Role](clock)
        self.side_links = LinkKeys[tuple[str, str]](clock)
        """Each grants a game's id and a side in it."""

    @property
    def side_cookie(self) -> str:
        """Returns the name of a side's cookie. It is not the referee's, so one browser can be both."""
        return f"{self.access.cookie_name}-side"

    def plain_addresses(self) -> list[str]:
        """Returns the devices that may do without encryption. That lapses when another game is taken up."""
        return self.passes.plain_addresses(self._library.current_id)

    def identify(self, role: Role) -> Caller | None:
        """Returns the sender of the present request, if it has that role."""
        bearer = request.authorization
        secret = {
            Role.REFEREE: request.cookies.get(self.access.cookie_name),
            Role.SIDE: request.cookies.get(self.side_cookie),
            Role.PLAYER: request.cookies.get(self.side_cookie),
            Role.TOKEN: bearer.token if bearer and bearer.type == "bearer" else None,
        }.get(role) or ""
        claimed = Caller(role, secret, None if role is Role.REFEREE else self.passes.find(secret))
        return claimed if self.is_admitted(claimed) else None

    def is_admitted(self, caller: Caller) -> bool:
        """Returns whether a caller's secret is still good. It needs no request, so a stream can ask."""
        if caller.role is Role.ANYBODY:
            return True
        if caller.role is Role.REFEREE:
            return self.access.is_session(caller.secret)
        held = self.passes.find(caller.secret)
        if held is None:
            return False
        if caller.role is Role.TOKEN:
            return held.game is None
        return held.game is not None and (caller.role is Role.PLAYER or held.game == self._library.current_id)


def give_cookie(response: Response, name: str, secret: str) -> None:
    # Lax, because a link opened from the phone's camera counts as coming from another site.
    response.set_cookie(name, secret, _COOKIE_S, secure=request.is_secure, httponly=True, samesite="Lax")


def caller() -> Caller:
    """Returns the caller whom the guard let in to the present request."""
    found: Caller = g.caller
    return found

"""Telling who sent a request."""

from dataclasses import dataclass

from flask import request

from game.storage.library import Library
from server.auth.keys import Access
from server.auth.passes import Passes
from server.auth.roles import Caller, Role


@dataclass(frozen=True)
class Gate:
    access: Access
    passes: Passes
    library: Library

    @property
    def side_cookie(self) -> str:
        """Apart from the referee's, so that one browser can be both."""
        return f"{self.access.cookie_name}-side"

    def identify(self, role: Role) -> Caller | None:
        """The sender of the present request, if it has that role."""
        bearer = request.authorization
        secret = {
            Role.REFEREE: request.cookies.get(self.access.cookie_name),
            Role.SIDE: request.cookies.get(self.side_cookie),
            Role.TOKEN: bearer.token if bearer and bearer.type == "bearer" else None,
        }.get(role) or ""
        claimed = Caller(role, secret, self.passes.find(secret) if role in (Role.SIDE, Role.TOKEN) else None)
        return claimed if self.is_admitted(claimed) else None

    def is_admitted(self, caller: Caller) -> bool:
        """Needs no request, so that a stream can ask again."""
        if caller.role is Role.ANYBODY:
            return True
        if caller.role is Role.REFEREE:
            return self.access.is_session(caller.secret)
        held, game = self.passes.find(caller.secret), self.library.current
        if held is None:
            return False
        if caller.role is Role.TOKEN:
            return held.game is None
        return game is not None and held.game == game.path.stem

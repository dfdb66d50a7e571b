"""The roles in which a request can come. Each route names those that may call it."""

from dataclasses import dataclass
from enum import StrEnum

from server.auth.passes import Pass


class Role(StrEnum):
    REFEREE = "referee"
    TOKEN = "token"
    SIDE = "side"
    PLAYER = "player"
    """A phone that has joined any game, whether or not that is the one in play."""
    ANYBODY = "anybody"


Roles = tuple[Role, ...]
REFEREE: Roles = (Role.REFEREE,)
REFEREE_OR_TOKEN: Roles = (Role.REFEREE, Role.TOKEN)
SIDE: Roles = (Role.SIDE,)
SIDE_OR_PLAYER: Roles = (Role.SIDE, Role.PLAYER)
ANYBODY: Roles = (Role.ANYBODY,)


@dataclass(frozen=True)
class Caller:
    role: Role
    secret: str = ""
    holds: Pass | None = None
    """The pass of a phone or of a token."""

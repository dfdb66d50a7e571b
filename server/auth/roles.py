"""Who may use each route. One that is not listed here is closed to everybody."""

from dataclasses import dataclass
from enum import StrEnum

from server.auth.passes import Pass


class Role(StrEnum):
    REFEREE = "referee"
    TOKEN = "token"
    SIDE = "side"
    ANYBODY = "anybody"


@dataclass(frozen=True)
class Caller:
    role: Role
    secret: str = ""
    holds: Pass | None = None
    """A phone's or a token's."""


_REFEREE, _SIDE, _ANYBODY = (Role.REFEREE,), (Role.SIDE,), (Role.ANYBODY,)
_OR_TOKEN = (Role.REFEREE, Role.TOKEN)

ROLES: dict[str, tuple[Role, ...]] = {
    "static": _ANYBODY,
    "pages.index": _ANYBODY,
    "pages.setup": _ANYBODY,
    "pages.review": _ANYBODY,
    "pages.play": _ANYBODY,
    "pages.board": _ANYBODY,
    "pages.rules_file": _ANYBODY,
    "pages.health": _ANYBODY,
    "pages.openapi": _ANYBODY,
    "session.show": _ANYBODY,
    "session.open": _ANYBODY,
    "session.join": _ANYBODY,
    "session.sign_out": _REFEREE,
    "session.invite": _REFEREE,
    "passes.invite_side": _REFEREE,
    "passes.phones": _REFEREE,
    "passes.revoke_phone": _REFEREE,
    "passes.tokens": _REFEREE,
    "passes.make_token": _REFEREE,
    "passes.revoke_token": _REFEREE,
    "floor.chart": _OR_TOKEN,
    "floor.state": _OR_TOKEN,
    "floor.ranges": _OR_TOKEN,
    "floor.picture": _OR_TOKEN,
    "floor.close_up": _REFEREE,
    "floor.clear": _REFEREE,
    "events.stream": _OR_TOKEN,
    "calls.log": _OR_TOKEN,
    "calls.picture": _OR_TOKEN,
    "calls.answer": _OR_TOKEN,
    "recordings.switch": _REFEREE,
    "recordings.listing": _REFEREE,
    "recordings.download": _REFEREE,
    "recordings.delete": _REFEREE,
    "demo.move": _REFEREE,
    "demo.hands": _REFEREE,
    "games.options": _REFEREE,
    "games.listing": _REFEREE,
    "games.create": _REFEREE,
    "games.resume": _REFEREE,
    "library.rename": _REFEREE,
    "library.download": _REFEREE,
    "library.upload": _REFEREE,
    "library.delete": _REFEREE,
    "library.deleted": _REFEREE,
    "library.restore": _REFEREE,
    "library.destroy": _REFEREE,
    "reviews.paper": _REFEREE,
    "reviews.picture": _REFEREE,
    "reviews.side_paper": _SIDE,
    "reviews.side_picture": _SIDE,
    "game.show": _OR_TOKEN,
    "game.stream": _OR_TOKEN,
    "game.setup": _OR_TOKEN,
    "game.floor": _OR_TOKEN,
    "game.ranges": _OR_TOKEN,
    "game.aim": _OR_TOKEN,
    "game.log": _OR_TOKEN,
    "game.entry": _OR_TOKEN,
    "game.picture": _OR_TOKEN,
    "play.act": _OR_TOKEN,
    "play.place": _OR_TOKEN,
    "play.undo": _OR_TOKEN,
    "play.redo": _OR_TOKEN,
    "play.correct": _OR_TOKEN,
    "play.withdraw": _OR_TOKEN,
    "play.put_back": _OR_TOKEN,
    "play.leave": _OR_TOKEN,
    "play.end": _OR_TOKEN,
    "play.resettle": _REFEREE,
    "side.join": _ANYBODY,
    "side.show": _SIDE,
    "side.stream": _SIDE,
    "side.act": _SIDE,
    "side.leave": _SIDE,
    "board.show": _ANYBODY,
    "board.stream": _ANYBODY,
    "setup.progress": _REFEREE,
    "setup.plan": _REFEREE,
    "setup.choose": _REFEREE,
    "setup.kit": _REFEREE,
    "setup_fleet.show": _REFEREE,
    "setup_fleet.save": _REFEREE,
    "setup_fleet.check": _REFEREE,
    "setup_fleet.upload": _REFEREE,
    "setup_fleet.export": _REFEREE,
    "setup_fleet.saved": _REFEREE,
    "setup_fleet.keep": _REFEREE,
    "setup_fleet.take": _REFEREE,
    "setup_fleet.forget": _REFEREE,
    "setup_fleet.tags": _REFEREE,
    "setup_fleet.masts": _REFEREE,
    "setup_hall.look": _REFEREE,
    "setup_hall.upload": _REFEREE,
    "setup_hall.photo": _REFEREE,
    "setup_hall.drop_photo": _REFEREE,
    "setup_hall.focus": _REFEREE,
    "setup_hall.survey": _REFEREE,
    "setup_hall.check": _REFEREE,
    "setup_hall.tape": _REFEREE,
    "setup_hall.adopt": _REFEREE,
    "setup_hall.upload_floor": _REFEREE,
    "setup_hall.export_floor": _REFEREE,
    "setup_hall.saved": _REFEREE,
    "setup_hall.reopen": _REFEREE,
    "setup_hall.forget": _REFEREE,
    "nodes.knock": _ANYBODY,
    "nodes.listing": _REFEREE,
    "nodes.pair": _REFEREE,
    "nodes.unpair": _REFEREE,
    "nodes.picture": _REFEREE,
    "setup_pi.checkup": _REFEREE,
    "setup_pi.card": _REFEREE,
    "setup_pi.power": _REFEREE,
}
"""By endpoint. The guard and the OpenAPI document both read this."""

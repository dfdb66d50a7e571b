"""The routes by which the camera measures each ship's card, as she stands on the anchors."""

import math
from dataclasses import replace
from typing import Literal

from flask import Response

from calibration import Calibration
from calibration.calibration import OWN_CAMERA
from calibration.card_fit import CardFit, best_anchors
from server.auth.roles import REFEREE
from server.services import services
from server.setup.card_measuring import is_measured, with_covered_anchors
from server.setup.fleet_in_use import fleet_in_use, form_units, use_fleet
from server.web.models import ApiModel, ErrorJson
from server.web.replies import reply
from server.web.routing import Routes
from server.web.uploads import FILE_BODY, FileQuery, uploaded
from tabletop import Fleet, InputError, Piece
from tabletop.files.saving import lock_for
from vision import Rangefinder
from vision.photographs import measure_photograph
from vision.pictures import MAX_PICTURE_BYTES, decode_photograph, decode_picture

routes = Routes(__name__, "/api/setup/cards", roles=REFEREE, errors={409: ErrorJson})

CardState = Literal["guessed", "typed", "saved", "askew", "once", "settled"]


class MeasuredCard(ApiModel):
    tag: int
    name: str
    state: CardState
    """The first three say where the fleet's figures came from. The rest say what her stands have shown."""
    standing_on: int | None
    next_anchors: list[int]
    """Where she should stand next, if she has to."""
    height_in: float
    ahead_in: float
    starboard_in: float
    twist_deg: float


class MeasuredCards(ApiModel):
    ships: list[MeasuredCard]
    advice: list[str]


def _calibration() -> Calibration:
    if (calibration := services().lookout.outlook.watch.calibration) is None:
        raise InputError("Ships are measured against the anchors, so calibrate the hall first.")
    return calibration.cameras[OWN_CAMERA]


def _fits(fleet: Fleet) -> dict[int, CardFit]:
    return services().card_measurer.fits(fleet, _calibration().print_scale, form_units())


def _card(ship: Piece, fit: CardFit | None) -> MeasuredCard:
    state: CardState = "saved" if is_measured(ship) else "guessed" if ship.is_guessed else "typed"
    if fit:
        ship, state = fit.piece, "settled" if fit.is_settled else "once" if fit.anchors else "askew"
    return MeasuredCard(
        tag=ship.tag,
        name=ship.name,
        state=state,
        standing_on=services().card_measurer.standing_on(ship.tag),
        next_anchors=sorted(best_anchors(_calibration(), fit.anchors)[:3]) if fit and state == "once" else [],
        height_in=ship.tag_height_in,
        ahead_in=ship.tag_ahead_in,
        starboard_in=ship.tag_starboard_in,
        twist_deg=math.degrees(ship.tag_twist_rad),
    )


def _cards(fleet: Fleet, *advice: str) -> Response:
    fits = _fits(fleet)
    ships = [_card(ship, fits.get(ship.tag)) for ship in fleet if ship.is_ship]
    return reply(MeasuredCards(ships=ships, advice=list(advice)))


def _look(picture: bytes, name: str, *, is_live: bool) -> Response:
    fleet, calibration = fleet_in_use(), _calibration()
    if services().surveyor.is_handheld:
        found = measure_photograph(calibration, fleet, decode_photograph(picture, name), name)
        found = with_covered_anchors(found, calibration)
    else:
        found = Rangefinder(calibration, fleet).measure(decode_picture(picture, name), "the picture")
    services().card_measurer.look(found, is_live=is_live)
    seen = found.anchors_seen
    return _cards(
        fleet, *["Leave three anchors bare, so that the camera can check its own place."] * (seen < 3)
    )


@routes.post("/looks", responses={200: MeasuredCards})
def look() -> Response:
    """Look for ships that stand on anchors, and get what is known of each one's card."""
    _calibration()
    if services().surveyor.is_handheld:
        return _cards(fleet_in_use())
    try:
        return _look(services().tag_finder.picture(), "The camera's picture", is_live=True)
    except InputError as error:
        return _cards(fleet_in_use(), str(error))


@routes.put("/photo", responses={200: MeasuredCards}, openapi_extensions=FILE_BODY)
def upload(query: FileQuery) -> Response:
    """Do the same with a photograph from the calibrated camera, or any if photographs are the source."""
    return _look(uploaded(MAX_PICTURE_BYTES), query.name, is_live=False)


@routes.put("", responses={204: None})
def use() -> Response:
    """Write into the fleet each card that has been settled, or is now better known than it was."""
    using = services()
    with lock_for(using.setup_files.fleet_path):
        fleet = fleet_in_use()
        better = {
            tag: fit.piece
            for tag, fit in _fits(fleet).items()
            if fit.is_settled or fit.piece.tag_sigma_in < fleet[tag].tag_sigma_in
        }
        if better:
            use_fleet(replace(fleet, pieces=tuple(better.get(piece.tag, piece) for piece in fleet)))
    return _forget()


@routes.delete("", responses={204: None})
def start_again() -> Response:
    """Forget the measurements that have not been used."""
    return _forget()


def _forget() -> Response:
    services().card_measurer.forget()
    if stand_ships := services().setup_files.stand_ships:
        stand_ships(False)
    return Response(status=204)


@routes.post("/simulated-stands", responses={204: None})
def stand() -> Response:
    """Have a simulated hall's ships moved to their next anchors."""
    if (stand_ships := services().setup_files.stand_ships) is None:
        raise InputError("This hall is real, so its ships are yours to move.")
    stand_ships(True)
    return Response(status=204)

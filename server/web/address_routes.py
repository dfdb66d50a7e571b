"""The routes that choose which of this computer's addresses is given to phones."""

from flask import Response

from server.auth.roles import REFEREE
from server.services import services
from server.web.addresses import find_addresses
from server.web.models import ApiModel, ErrorJson
from server.web.replies import reply
from server.web.routing import Routes
from tabletop import InputError

routes = Routes(__name__, "/api/addresses", roles=REFEREE, errors={409: ErrorJson})


class AddressJson(ApiModel):
    address: str
    adapter: str
    virtual: bool
    """Whether it seems to belong to a VPN, a virtual machine or a container."""


class Addresses(ApiModel):
    addresses: list[AddressJson]
    """The likeliest comes first. There are none if `--host` named one."""
    chosen: str | None


class Addressing(ApiModel):
    address: str


@routes.get("", responses={200: Addresses})
def addresses() -> Response:
    """List the addresses at which a phone might reach Foretop."""
    choice = services().phone_address
    listed = [
        AddressJson(address=each.address, adapter=each.adapter, virtual=each.is_virtual)
        for each in (find_addresses() if choice else ())
    ]
    return reply(Addresses(addresses=listed, chosen=choice.current() if choice else None))


@routes.put("", responses={204: None})
def choose_address(body: Addressing) -> Response:
    """Put one of them in every link and QR code, until Foretop stops."""
    if (choice := services().phone_address) is None:
        raise InputError("Foretop listens at one address only. Start it with --host 0.0.0.0 for them all.")
    choice.choose(body.address)
    return Response(status=204)

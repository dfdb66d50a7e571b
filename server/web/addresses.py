"""Finds this computer's addresses on its networks, and which of them to give to phones."""

import ipaddress
import re
from dataclasses import dataclass

import ifaddr

from tabletop import InputError

# Linux and macOS tell an adapter's kind by its name, and Windows by its description.
_VIRTUAL = re.compile(
    r"^(br-|bridge\d{3}|cni|feth|ipsec|lx[cd]br|podman|ppp|tap|tun|utun|vboxnet|veth|virbr|vmenet|vmnet|vnic|wg|zt)"
    r"|anyconnect|bluetooth|docker|hamachi|hyper-v|nordlynx|tailscale|tunnel|virtual|vmware|vpn|wintun|zerotier",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"^(wl|en0$)|wi-?fi|wireless|wlan|802\.11", re.IGNORECASE)


@dataclass(frozen=True)
class NetworkAddress:
    address: str
    adapter: str
    is_virtual: bool
    """Whether it seems to belong to a VPN, a virtual machine or a container, which no phone can reach."""


def find_addresses() -> list[NetworkAddress]:
    """Returns this computer's IPv4 addresses, the likeliest for a phone first."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        for entry in adapter.ips:
            if isinstance(entry.ip, str) and not (address := ipaddress.ip_address(entry.ip)).is_loopback:
                name = adapter.nice_name
                is_virtual = bool(_VIRTUAL.search(name)) or entry.network_prefix == 32
                # Windows gives every unplugged adapter a link-local address.
                rank = address.is_link_local, is_virtual, not _WIRELESS.search(name), not address.is_private
                ranked.append((rank, entry.ip, name, is_virtual))
    return [NetworkAddress(*each[1:]) for each in sorted(ranked)]


def network_addresses() -> list[str]:
    return [each.address for each in find_addresses()]


class PhoneAddress:
    """The address in every link and QR code of a server that listens on all its networks."""

    def __init__(self) -> None:
        self._chosen: str | None = None

    def current(self) -> str | None:
        """Returns the referee's choice while the computer still has that address, or else the likeliest."""
        addresses = network_addresses()
        return self._chosen if self._chosen in addresses else next(iter(addresses), None)

    def choose(self, address: str) -> None:
        if address not in network_addresses():
            raise InputError("This computer does not have that address now. Choose one from the list.")
        self._chosen = address

"""Checks a stream's address, and words it without its secrets."""

import re
from urllib.parse import urlsplit

from tabletop import InputError

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp")
_EXAMPLE = "such as http://192.168.1.20:8080/video"
_LONGEST = 500


def without_secrets(address: str) -> str:
    """Returns what may go in a log or a page: no password, and no query or path that might hold one."""
    scheme, _, rest = address.strip().partition("://")
    user, _, place = rest.rpartition("@")
    if re.search("[/?#]", user):
        return f"{scheme}://…"  # There is no telling whether that @ ends a password or is part of a token.
    host, slash, path = re.split("[?#]", place)[0].partition("/")
    return f"{scheme}://{host}{slash}{path if re.fullmatch(r'[A-Za-z0-9_./-]*', path) else '…'}"


def typed_stream(text: str) -> str:
    """Returns an address from the page, which may name a stream and nothing else that FFmpeg could open.

    Raises `InputError`, which never repeats the text.
    """
    scheme, found, rest = text.strip().partition("://")
    if not found or scheme.lower() not in SCHEMES:
        raise InputError(
            f"An address starts with http://, https://, rtsp://, rtsps:// or rtmp://, {_EXAMPLE}."
        )
    if len(rest) > _LONGEST or " " in rest or not rest.isprintable():
        raise InputError(f"An address has no spaces, and at most {_LONGEST} characters. Copy it again.")
    address = f"{scheme.lower()}://{rest}"
    try:
        parts = urlsplit(address)
        if parts.hostname and parts.port != 0:
            return address
    except ValueError:
        pass
    raise InputError(
        f"The address's host or port cannot be read. Give one {_EXAMPLE}. "
        "In a password, write / as %2F, ? as %3F and # as %23."
    )

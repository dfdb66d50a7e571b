"""Lets a command reach the server that is running on its data folder.

The server leaves a sign-in link there. Whoever can read it could already replace the passphrase.
"""

import contextlib
import http.client
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from tabletop import InputError
from tabletop.files.saving import save

_NAME = "running.link"
Ask = Callable[[str, str], Any]
"""From a method and a path to the JSON of the answer. Raises `InputError` with a refusal."""


@contextlib.contextmanager
def sharing_link(data_folder: Path, link: str) -> Iterator[None]:
    # On a full disk the server must still start, so that the referee can clear it from the page.
    with contextlib.suppress(InputError):
        save(data_folder / _NAME, link.encode(), mode=0o600)
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            (data_folder / _NAME).unlink()


def _send(
    origin: str, method: str, path: str, cookie: str = "", wait_s: float = 90
) -> tuple[int, str, bytes]:
    """The status, any new cookie, and the body. No proxy is ever used."""
    headers, body = {"Cookie": cookie, "Content-Type": "application/json"}, "{}" if method == "POST" else None
    with contextlib.closing(http.client.HTTPConnection(urlsplit(origin).netloc, timeout=wait_s)) as server:
        server.request(method, path, body, headers)
        answer = server.getresponse()
        return answer.status, answer.getheader("Set-Cookie", "").partition(";")[0], answer.read()


def answers(origin: str) -> bool:
    try:
        return _send(origin, "GET", "/healthz", wait_s=10)[0] == 200
    except (OSError, http.client.HTTPException):
        return False


@contextlib.contextmanager
def referee_session(data_folder: Path) -> Iterator[Ask | None]:
    """Signs in as the referee, and out again. None if no server is running."""
    try:
        link = (data_folder / _NAME).read_text()
        cookie = _send(link, "GET", urlsplit(link).path, wait_s=10)[1]
    except (OSError, ValueError, http.client.HTTPException):
        cookie = ""

    def ask(method: str, path: str) -> Any:
        try:
            status, _, body = _send(link, method, path, cookie)
        except (OSError, http.client.HTTPException) as error:
            raise InputError(f"The running Foretop stopped answering ({error}). Restart it.") from None
        if status != 200:
            raise InputError(json.loads(body)["error"])
        return json.loads(body)

    try:
        yield ask if cookie else None
    finally:
        if cookie:
            with contextlib.suppress(InputError):
                ask("DELETE", "/api/session")

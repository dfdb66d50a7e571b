"""Keeps the referee's passphrase and signed-in devices, as hashes in access.json."""

import contextlib
import hashlib
import logging
import secrets
import threading
from pathlib import Path
from typing import Literal

from pydantic import Field
from werkzeug.security import check_password_hash, generate_password_hash

from server.auth.passphrases import canonical, new_passphrase
from tabletop import InputError
from tabletop.files.json_store import JsonStore, StoredModel
from tabletop.files.saving import set_aside

MOST_SESSIONS = 50
"""Sessions end by number, oldest first, and not by date: a Pi in a hall does not know the date."""


class _StoredAccess(StoredModel):
    version: Literal[1]
    name: str = Field(pattern="^[0-9a-f]{8}$")
    passphrase_hash: str = Field(pattern=r"^scrypt:32768:8:1\$\w+\$[0-9a-f]{128}$")
    session_hashes: tuple[str, ...] = ()


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Access:
    """Checks the passphrase and sessions. Raises `InputError` if its file cannot be written."""

    def __init__(self, data_folder: Path, *, reset: bool = False) -> None:
        """Makes a passphrase if none can be read. `reset` makes one regardless, and signs everybody out."""
        self._store = JsonStore(data_folder / "access.json", _StoredAccess)
        self._lock = threading.Lock()
        self.new_passphrase: str | None = None
        """The passphrase if it was made just now, which is the only chance to show it."""
        keys, is_damaged = None, False
        try:
            keys = None if reset else self._store.read()
        except InputError:
            is_damaged = True
            logging.getLogger(__name__).warning(
                "%s There is a new passphrase, and every device must sign in again.",
                set_aside(self._store.path),
            )
        if keys is None:
            self.new_passphrase = new_passphrase()
            hashed = generate_password_hash(canonical(self.new_passphrase), method="scrypt:32768:8:1")
            keys = _StoredAccess(version=1, name=secrets.token_hex(4), passphrase_hash=hashed)
            # A full disk may be what did the damage, and the referee clears that from the page.
            with contextlib.suppress(*[InputError] * is_damaged):
                self._store.write(keys)
        self._keys = keys

    @property
    def cookie_name(self) -> str:
        """Returns this data folder's own cookie name, since browsers share cookies between ports."""
        return f"foretop-{self._keys.name}"

    def is_passphrase(self, typed: str) -> bool:
        # One at a time, since each check takes 32 MB.
        with self._lock:
            return check_password_hash(self._keys.passphrase_hash, canonical(typed))

    def open_session(self) -> str:
        """Signs a device in, and returns its token. On a full disk the session lasts until a restart."""
        token = secrets.token_urlsafe(32)
        with self._lock, contextlib.suppress(InputError):
            self._store_sessions((*self._keys.session_hashes, digest(token))[-MOST_SESSIONS:])
        return token

    def is_session(self, token: str) -> bool:
        return digest(token) in self._keys.session_hashes

    def close_session(self, token: str) -> None:
        with self._lock:
            self._store_sessions(tuple(kept for kept in self._keys.session_hashes if kept != digest(token)))

    def _store_sessions(self, hashes: tuple[str, ...]) -> None:
        self._keys = self._keys.model_copy(update={"session_hashes": hashes})
        self._store.write(self._keys)

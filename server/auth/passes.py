"""Keeps the passes of players' phones and of outside programs, as hashes in passes.json."""

import logging
import secrets
import threading
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, Field

from server.auth.access import digest
from server.web.models import ApiModel
from tabletop import InputError
from tabletop.files.json_store import JsonStore, StoredModel
from tabletop.files.saving import set_aside

MOST_PHONES, MOST_TOKENS = 64, 20
"""Phones are counted for each game."""
_MOST_KEPT = 4 * MOST_PHONES
_MOST_EARLIER = 5


class Pass(BaseModel, frozen=True):
    id: str
    name: str
    side: str | None = None
    """The phone's side, or None for a token."""
    game: str | None = None
    """A phone sits out every other game, in which its player may be on another side."""
    earlier: tuple[str, ...] = ()
    """The ids of the same phone's passes for earlier games, newest first."""


class Phone(ApiModel):
    id: str
    name: str
    side: str
    listening: bool
    """Whether it has an event stream open."""


class _StoredPasses(StoredModel):
    owner: str
    by_hash: dict[str, Pass] = Field(default_factory=dict)
    plain: dict[str, str | None] = Field(default_factory=dict)
    """The addresses that may use plain HTTP, each with the game in which it may."""


class Passes:
    """Issues, finds and revokes passes. Raises `InputError` if its file cannot be written."""

    def __init__(self, path: Path, owner: str) -> None:
        """Opens the file. Passes of another `owner` are void, so a new passphrase revokes them all."""
        self._store, self._lock = JsonStore(path, _StoredPasses), threading.Lock()
        self.trouble: str | None = None
        try:
            found = self._store.read()
        except InputError:
            found, self.trouble = None, f"{set_aside(path)} Invite the players, and make any tokens, again."
            logging.getLogger(__name__).warning("%s", self.trouble)
        self._kept = found if found and found.owner == owner else _StoredPasses(owner=owner)

    def find(self, secret: str) -> Pass | None:
        return self._kept.by_hash.get(digest(secret))

    def of_game(self, game: str | None) -> list[Pass]:
        """Returns a game's phones, or with None the tokens, oldest first."""
        return [each for each in self._kept.by_hash.values() if each.game == game]

    def history(self, phone: Pass) -> list[Pass]:
        """Returns a phone's pass and those that it had for earlier games, newest first, less any revoked."""
        by_id = {each.id: each for each in self._kept.by_hash.values()}
        return [by_id[each] for each in (phone.id, *phone.earlier) if each in by_id]

    def issue(
        self, name: str, side: str | None = None, game: str | None = None, *, replacing: Pass | None = None
    ) -> tuple[Pass, str]:
        """Returns a new pass and its secret, which cannot be had again.

        The secret of the pass that it is `replacing` is void, and that phone's other games pass to it.
        """
        secret = secrets.token_urlsafe(32)
        with self._lock:
            held = self.history(replacing) if replacing else []
            past = [each for each in held if each.game != game][:_MOST_EARLIER]
            kept = {key: each for key, each in self._kept.by_hash.items() if each not in held}
            most, kind = (MOST_PHONES, "phones") if game else (MOST_TOKENS, "tokens")
            if sum(each.game == game for each in kept.values()) >= most:
                raise InputError(f"There are already {most} {kind}. The referee must revoke one first.")
            ids = tuple(each.id for each in past)
            issued = Pass(id=secrets.token_hex(6), name=name, side=side, game=game, earlier=ids)
            # An id is too short to be a digest, so no secret finds a pass that is filed under it.
            kept |= {each.id: each for each in reversed(past)} | {digest(secret): issued}
            earlier = [key for key, each in kept.items() if each.game not in (None, game)]
            for key in earlier[:-_MOST_KEPT]:
                del kept[key]
            changed = self._kept.model_copy(update={"by_hash": kept})
            self._store.write(changed)
            self._kept = changed
        return issued, secret

    def plain_addresses(self, game: str | None) -> list[str]:
        return [address for address, during in self._kept.plain.items() if during == game]

    def allow_plain(self, addresses: Iterable[str], game: str | None) -> None:
        with self._lock:
            self._kept = self._kept.model_copy(update={"plain": dict.fromkeys(addresses, game)})
            self._store.write(self._kept)

    def revoke(self, *revoked: Pass) -> None:
        """Revokes passes. That takes effect even if the disk then fails."""
        with self._lock:
            kept = {key: each for key, each in self._kept.by_hash.items() if each not in revoked}
            self._kept = self._kept.model_copy(update={"by_hash": kept})
            self._store.write(self._kept)

"""Describes a game's file for the list of games, and says whether it is damaged."""

import contextlib
from pathlib import Path

from game.model import GameModel
from game.storage.connections import format_of
from game.storage.errors import DamagedError
from game.storage.game_file import FileStamp
from game.storage.log_reader import LogReader
from rules import rule_set
from tabletop import InputError


class Listing(GameModel):
    id: str
    """Its file's name, without the suffix."""
    current: bool
    name: str = ""
    rules: str = ""
    turn: int = 0
    entries: int = 0
    over: bool = False
    created_s: float | None = None
    played_s: float | None = None
    """When it was last played. A change of its name or its other settings is not play."""
    trouble: str | None = None
    """Why it cannot be opened, or not all of it."""
    damaged: bool = False
    """Whether salvage may help. With no `trouble`, only pictures are damaged."""
    missing: bool = False
    """Whether its file has gone, so that only its backup is left."""
    installed: bool = True
    """Whether its rules are installed. If not, it can only be reviewed."""
    backup_turn: int | None = None
    """The turn that its backup has reached, if it has a sound one."""
    backup_s: float | None = None
    """The `played_s` of that backup."""

    def is_same_game_as(self, other: "Listing") -> bool:
        """Says whether two files hold one game at one stage, and are both sound or both not."""
        facts = {"name", "rules", "turn", "created_s", "played_s", "entries", "damaged"}
        alike = self.model_dump(include=facts) == other.model_dump(include=facts)
        return alike and self.created_s is not None and bool(self.trouble) == bool(other.trouble)


class Listings:
    """Describes files. It reads all of each but the pictures, and again only once it has changed."""

    def __init__(self) -> None:
        self._known: dict[Path, tuple[FileStamp, Listing]] = {}

    def of(self, path: Path) -> Listing:
        stamp, known = FileStamp.of(path), self._known.get(path)
        if known and known[0] == stamp:
            return known[1]
        listing = _read(path)
        # Any other trouble, such as a lock, may pass without the file changing.
        if listing.damaged or not listing.trouble:
            self._known[path] = stamp, listing
        return listing

    def note_damage(self, error: DamagedError) -> None:
        """Remembers damage that was met in using a game. A failing card does not change a file's date."""
        listing = self.of(error.path).model_copy(update={"trouble": str(error), "damaged": True})
        self._known[error.path] = FileStamp.of(error.path), listing


def _read(path: Path) -> Listing:
    listing = Listing(id=path.stem, current=False)
    try:
        version = format_of(path)
        with contextlib.closing(LogReader.open(path)) as log:
            header, count = log.header(), log.count()
            rules, name = header.setup.rules, log.settings(header).name
            about = {
                "name": name,
                "rules": rules,
                "created_s": header.created_s,
                "installed": _is_installed(rules),
            }
            listing = listing.model_copy(update=about)
            if last := log.entry(count) if count else None:
                listing = listing.model_copy(update={"entries": count, "turn": last.turn, "over": last.over})
            if played := log.last_played():
                listing = listing.model_copy(update={"played_s": log.entry(played).time_s})
            log.check(version)
            listing = listing.model_copy(update={"damaged": not log.can_reach_pictures()})
    except InputError as error:
        return listing.model_copy(update={"trouble": str(error), "damaged": isinstance(error, DamagedError)})
    return listing


def _is_installed(rules: str) -> bool:
    try:
        rule_set(rules)
    except InputError:
        return False
    return True

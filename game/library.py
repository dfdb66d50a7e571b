"""The folder of games, and which of them is being played."""

import contextlib
import re
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal, Self

from pydantic import ValidationError

from game.entries import Entry, Header, Resettle, Settings
from game.game import Clock, Game
from game.logbook import Logbook, StorageError, damaged
from game.model import Model
from rules import RefusalError, Setup
from tabletop import InputError
from tabletop.saving import save

SUFFIX = ".foretop"


class NoSuchGameError(RefusalError):
    """The folder has no game of that id."""


class Listing(Model):
    id: str
    """Its file's name, without the suffix."""
    current: bool
    name: str = ""
    rules: str = ""
    turn: int = 0
    over: bool = False
    created_s: float | None = None
    played_s: float | None = None
    trouble: str | None = None
    """Why it cannot be opened."""


class _Bookmark(Model):
    version: Literal[1] = 1
    game: str


class Library:
    """Safe to share between threads. It opens the game that was being played, or says why it cannot."""

    def __init__(self, folder: Path, *, clock: Clock, new_seed: Callable[[], str]) -> None:
        self.folder, self._clock, self._new_seed = folder, clock, new_seed
        self.current: Game | None = None
        self.trouble: str | None = None
        """Why the game that was being played did not resume."""
        self.edition = 0
        """Counts changes of every kind, secret ones included. No player may learn it."""
        self._bookmark = folder / "current.json"
        self._lock, self._changed = threading.RLock(), threading.Condition()
        try:
            self._take_up(self._open(_Bookmark.model_validate_json(self._bookmark.read_bytes()).game))
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (OSError, ValidationError):
            self.trouble = f"{self._bookmark} cannot be read. Resume the game from the list."
        except InputError as error:
            self.trouble = str(error)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._take_up(None)

    def create(
        self, setup: Setup, settings: Settings | None = None, *, request_id: str | None = None
    ) -> Game:
        """Starts a game and makes it the current one. A repeated request gives the game that it started."""
        with self._lock:
            if request_id and self.current and self.current.record.header.request_id == request_id:
                return self.current
            try:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            except OSError as error:
                raise StorageError(
                    f"{self.folder} cannot be made ({error.strerror}). Check permissions and free space."
                ) from error
            day, ids = time.strftime("%Y-%m-%d", time.localtime(self._clock())), self._ids()
            # A Pi may not know the date, so it is the number that sets games apart and in order.
            number = 1 + max(
                (int(found[0]) for id in ids if (found := re.match("[0-9]+(?=_)", id))), default=0
            )
            path = self.folder / f"{number:03}_{day}{SUFFIX}"
            seed = self._new_seed()
            game = Game.create(
                path, setup, seed=seed, clock=self._clock, settings=settings, request_id=request_id
            )
            return self._bookmarked(game)

    def resume(self, game_id: str) -> Game:
        """Reads a game afresh from its file, and makes it the current one."""
        with self._lock:
            if self.current is None or self.current.path.stem != game_id:
                return self._bookmarked(self._open(game_id))
            # Nothing may be added between reading the file and letting go of it.
            with self.current.together():
                return self._bookmarked(self._open(game_id))

    def listings(self) -> list[Listing]:
        """The newest first, without replaying any."""
        return [self._listing(game_id) for game_id in sorted(self._ids(), reverse=True)]

    def wait(self, edition: int, timeout_s: float) -> int:
        """The edition, as soon as it differs from the one given."""
        with self._changed:
            self._changed.wait_for(lambda: self.edition != edition, timeout_s)
            return self.edition

    def announce(self) -> None:
        """Wakes everything that waits."""
        with self._changed:
            self.edition += 1
            self._changed.notify_all()

    def _ids(self) -> list[str]:
        return [path.stem for path in self.folder.glob(f"[!.]*{SUFFIX}")]

    def _open(self, game_id: str) -> Game:
        if game_id not in self._ids():
            raise NoSuchGameError(
                f"{self.folder} has no game called {game_id[:80]!r}. Choose one from the list."
            )
        return Game.open(self.folder / f"{game_id}{SUFFIX}", clock=self._clock)

    def _bookmarked(self, game: Game) -> Game:
        try:
            save(self._bookmark, _Bookmark(game=game.path.stem).model_dump_json().encode(), 0o600)
        except InputError as error:
            game.close()
            raise StorageError(str(error)) from error
        self._take_up(game)
        return game

    def _take_up(self, game: Game | None) -> None:
        before, self.current, self.trouble = self.current, game, None
        if game:
            game.on_change = self.announce
        if before:
            before.close()
        self.announce()

    def _listing(self, game_id: str) -> Listing:
        path = self.folder / f"{game_id}{SUFFIX}"
        game = self.current
        current = game is not None and game.path == path
        if game and current:
            # Closing a second handle on its file would drop SQLite's lock, perhaps in the midst of a write.
            record = game.record
            header, last, settings = record.header, next(reversed(record.entries), None), record.settings
        else:
            try:
                header, last, settings = _glance(path)
            except InputError as error:
                return Listing(id=game_id, current=False, trouble=str(error))
        return Listing(
            id=game_id,
            current=current,
            name=settings.name,
            rules=header.setup.rules,
            turn=last.turn if last else 0,
            over=last.over if last else False,
            created_s=header.created_s,
            played_s=last.time_s if last else None,
        )


def _glance(path: Path) -> tuple[Header, Entry | None, Settings]:
    with contextlib.closing(Logbook.open(path, writable=False)) as logbook:
        setup, bodies = logbook.setup(), (logbook.last_entry(), logbook.last_entry("settings"))
    try:
        header = Header.model_validate_json(setup)
        last, resettled = (Entry.model_validate_json(body) if body else None for body in bodies)
    except ValidationError as error:
        raise damaged(path, "its log makes no sense to this version of Foretop") from error
    changed = resettled.deed if resettled else None
    return header, last, changed.settings if isinstance(changed, Resettle) else header.settings

"""Keeps the folder of games, and remembers which of them is being played."""

import contextlib
import os
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, Self

from pydantic import ValidationError

from game.entries import Entry, Header, Settings, SettingsChange
from game.game import Clock, Game
from game.model import GameModel
from game.storage.game_file import GameFile, StorageError, damaged
from rules import RefusalError, Setup
from tabletop import InputError
from tabletop.files.json_store import JsonStore, StoredModel

SUFFIX = ".foretop"


class NoSuchGameError(RefusalError):
    """The folder has no game of that id."""


class Listing(GameModel):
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


class _CurrentGame(GameModel, StoredModel):
    game: str


class Library:
    """The folder of games. It resumes the one that was in play, or says why it cannot. It is thread-safe."""

    def __init__(self, folder: Path, *, clock: Clock, new_seed: Callable[[], str]) -> None:
        self.folder, self._clock, self._new_seed = folder, clock, new_seed
        self.current: Game | None = None
        self.trouble: str | None = None
        """Why the game that was being played did not resume."""
        self.edition = 0
        """Counts changes of every kind, secret ones included. No player may learn it."""
        self._store = JsonStore(folder / "current.json", _CurrentGame, cure="Resume the game from the list.")
        self._lock, self._changed = threading.RLock(), threading.Condition()
        try:
            if stored := self._store.read():
                self._take_up(self._open(stored.game))
        except InputError as error:
            self.trouble = str(error)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def current_id(self) -> str | None:
        game = self.current
        return game.path.stem if game else None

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
            path = self._fresh_path(self._clock())
            seed = self._new_seed()
            game = Game.create(
                path, setup, seed=seed, clock=self._clock, settings=settings, request_id=request_id
            )
            return self._make_current(game)

    def resume(self, game_id: str) -> Game:
        """Reads a game afresh from its file, and makes it the current one."""
        with self._lock:
            if self.current is None or self.current.path.stem != game_id:
                return self._make_current(self._open(game_id))
            # Nothing may be added between reading the file and letting go of it.
            with self.current.together():
                return self._make_current(self._open(game_id))

    def listings(self, *, deleted: bool = False) -> list[Listing]:
        """Lists the games, newest first, without replaying any."""
        folder = self._bin if deleted else self.folder
        return [self._listing(folder / f"{id}{SUFFIX}") for id in sorted(self._ids(folder), reverse=True)]

    @contextlib.contextmanager
    def borrowed(self, game_id: str, *, writable: bool = False) -> Iterator[Game]:
        """Yields any game, in play or not. Raises `InputError` if it cannot be opened."""
        with self._lock:
            if self.current and self.current.path.stem == game_id:
                yield self.current
            else:
                with Game.open(self.path_of(game_id), clock=self._clock, writable=writable) as game:
                    yield game

    def rename(self, game_id: str, name: str) -> None:
        with self.borrowed(game_id, writable=True) as game:
            game.change_settings(game.record.settings.model_copy(update={"name": name}))

    def copy(self, game_id: str, path: Path) -> None:
        """Copies a game's file, even a damaged one, so that it can be looked at elsewhere."""
        with self._lock:
            if self.current and self.current.path.stem == game_id:
                self.current.copy_to(path)
                return
            with contextlib.suppress(InputError):
                _read_summary(self.path_of(game_id))  # rolls back what a crash left unfinished
            with _storing(path):
                shutil.copyfile(self.path_of(game_id), path)

    def admit(self, file: BinaryIO, name: str) -> str:
        """Adds a game's file, and gives its id. Raises `InputError`, keeping nothing, if it will not open."""
        with _storing(self.folder):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".arriving-", dir=self.folder) as scratch:
                draft = Path(scratch, "game")
                with open(draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as copy:
                    shutil.copyfileobj(file, copy)
                    copy.flush()
                    os.fsync(copy.fileno())
                try:
                    with Game.open(draft, clock=self._clock, writable=False) as game:
                        created_s = game.record.header.created_s
                except InputError as error:
                    raise InputError(str(error).replace(str(draft), name)) from None
                with self._lock:
                    return draft.rename(self._fresh_path(created_s)).stem

    def delete(self, game_id: str) -> None:
        """Moves a game to a folder called deleted, from which it can be restored."""
        with self._lock, _storing(self._bin):
            path = self.path_of(game_id)
            self._bin.mkdir(mode=0o700, exist_ok=True)
            if self.current and self.current.path == path:
                self._store.delete()
                self._take_up(None)
            _move(path, self._bin)

    def restore(self, game_id: str) -> None:
        with self._lock, _storing(self.folder):
            _move(self.path_of(game_id, deleted=True), self.folder)

    def destroy(self, game_id: str) -> None:
        """Removes for good a game that has been deleted."""
        with self._lock, _storing(self._bin):
            self.path_of(game_id, deleted=True).unlink()

    def wait(self, edition: int, timeout_s: float) -> int:
        """Returns the edition, as soon as it differs from the one given."""
        with self._changed:
            self._changed.wait_for(lambda: self.edition != edition, timeout_s)
            return self.edition

    def announce(self) -> None:
        """Wakes everything that waits."""
        with self._changed:
            self.edition += 1
            self._changed.notify_all()

    @property
    def _bin(self) -> Path:
        return self.folder / "deleted"

    def _ids(self, folder: Path) -> list[str]:
        return [path.stem for path in folder.glob(f"[!.]*{SUFFIX}")]

    def path_of(self, game_id: str, *, deleted: bool = False) -> Path:
        """Returns a game's file. Raises `NoSuchGameError`."""
        folder = self._bin if deleted else self.folder
        if game_id not in self._ids(folder):
            raise NoSuchGameError(f"{folder} has no game called {game_id[:80]!r}. Choose one from the list.")
        return folder / f"{game_id}{SUFFIX}"

    def _fresh_path(self, time_s: float) -> Path:
        with _storing(self.folder):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        day = time.strftime("%Y-%m-%d", time.localtime(min(max(time_s, 0), 4e9)))
        # A Pi may not know the date, so it is the number that sets games apart and in order.
        ids = self._ids(self.folder) + self._ids(self._bin)
        number = 1 + max((int(found[0]) for id in ids if (found := re.match("[0-9]+(?=_)", id))), default=0)
        return self.folder / f"{number:03}_{day}{SUFFIX}"

    def _open(self, game_id: str) -> Game:
        return Game.open(self.path_of(game_id), clock=self._clock)

    def _make_current(self, game: Game) -> Game:
        try:
            self._store.write(_CurrentGame(game=game.path.stem))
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

    def _listing(self, path: Path) -> Listing:
        game, game_id = self.current, path.stem
        current = game is not None and game.path == path
        if game and current:
            # Closing a second handle on its file would drop SQLite's lock, perhaps in the midst of a write.
            record = game.record
            header, last, settings = record.header, next(reversed(record.entries), None), record.settings
        else:
            try:
                header, last, settings = _read_summary(path)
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


@contextlib.contextmanager
def _storing(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"{place} cannot be written ({error.strerror}). Check permissions and free space."
        ) from error


def _move(path: Path, folder: Path) -> None:
    if (folder / path.name).exists():
        raise StorageError(f"{folder} already has a game called {path.stem}. Delete that one first.")
    # After a crash the journal is part of the game.
    for part in (path.with_name(path.name + "-journal"), path):
        if part.exists():
            part.rename(folder / part.name)


def _read_summary(path: Path) -> tuple[Header, Entry | None, Settings]:
    with contextlib.closing(GameFile.open(path, writable=False)) as file:
        setup, bodies = file.setup(), (file.last_entry(), file.last_entry("settings"))
    try:
        header = Header.model_validate_json(setup)
        last, resettled = (Entry.model_validate_json(body) if body else None for body in bodies)
    except ValidationError as error:
        raise damaged(path, "its log makes no sense to this version of Foretop") from error
    changed = resettled.deed if resettled else None
    return header, last, changed.settings if isinstance(changed, SettingsChange) else header.settings

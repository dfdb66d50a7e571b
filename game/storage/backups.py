"""Keeps a second file of the game in play, to which each turn's entries are added in the background."""

import contextlib
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from game.record import Pictured, Record
from game.storage.connections import format_of
from game.storage.errors import DamagedError, StorageError
from game.storage.folders import SUFFIX, move_game, remove_game, storing, unused_path
from game.storage.game_file import GameFile, copy_game
from game.storage.log_reader import LogReader, check_game
from game.storage.tables import VERSION, step_keys
from tabletop import InputError
from tabletop.files.saving import KEPT_FREE_BYTES, has_room, replacing

FOLDER_NAME = "backups"
MOST_BACKUPS = 3


class Backups:
    """The backups of the last few games, and the thread that checks and copies the one in play."""

    def __init__(self, games: Path, deleted: Path, on_change: Callable[[], None]) -> None:
        self.folder, self._deleted, self._on_change = games / FOLDER_NAME, deleted, on_change
        self.trouble: str | None = None
        """Why the game in play is damaged, or has not been backed up."""
        self._damage: str | None = None
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="backup")

    def path_of(self, game_id: str) -> Path:
        return self.folder / f"{game_id}{SUFFIX}"

    def check(self, record: Record) -> None:
        """Reads the whole of a game that has just been opened, and of its backup."""
        self._thread.submit(self._work, self._check, record)

    def update(self, record: Record) -> None:
        self._thread.submit(self._work, self._update, record)

    def settle(self) -> None:
        """Waits until all that was asked for has been done, and forgets the game's troubles."""
        self._thread.submit(int).result()
        self.trouble = self._damage = None

    def _work(self, job: Callable[[Record], None], record: Record) -> None:
        trouble = None
        try:
            job(record)
        except InputError as error:
            trouble = f"The game is saved, but has not been backed up. {error}"
        except Exception:
            logging.getLogger(__name__).exception("The backup failed.")
            trouble = "The game is saved, but has not been backed up. Foretop's log says why."
        if (trouble := self._damage or trouble) != self.trouble:
            self.trouble = trouble
            self._on_change()

    def _check(self, record: Record) -> None:
        path = self.path_of(record.log.path.stem)
        if self._damage:
            return
        try:
            check_game(record.log.path)
        except DamagedError as error:
            self._damage = f"{error} Play can go on meanwhile, but with no backups."
            return
        try:
            if path.exists():
                check_game(path)
        except DamagedError:
            with storing(path):
                remove_game(path)

    def _update(self, record: Record) -> None:
        if self._damage:
            return
        path = self.path_of(record.log.path.stem)
        with storing(self.folder):
            self.folder.mkdir(mode=0o700, exist_ok=True)
            others = sorted(
                set(self.folder.glob(f"[!.]*{SUFFIX}")) - {path}, key=lambda each: each.stat().st_mtime
            )
            for old in filter(self._is_spare, others[: 1 - MOST_BACKUPS]):
                remove_game(old)
            if path.exists() and not _leads_to(path, record):
                self._deleted.mkdir(mode=0o700, exist_ok=True)
                move_game(path, unused_path(self._deleted, f"{path.stem}_backup"))
            growth_bytes = record.log.path.stat().st_size - (path.stat().st_size if path.exists() else 0)
        if not has_room(self.folder, KEPT_FREE_BYTES + growth_bytes):
            raise StorageError("The disk is nearly full. Delete some recordings or old games.")
        if path.exists():
            with contextlib.closing(GameFile.open(path)) as backup:
                _add_the_rest(record, backup)
        else:
            # A long game is copied far faster page for page than row by row.
            with storing(path), replacing(path, 0o600) as draft:
                copy_game(record.log.path, draft)

    def _is_spare(self, backup: Path) -> bool:
        """The backup of a game that is damaged, or has gone, may be all that is left of it."""
        for folder in (self.folder.parent, self._deleted):
            with contextlib.suppress(InputError):
                check_game(folder / backup.name)
                return True
        return False


def _leads_to(path: Path, record: Record) -> bool:
    """Says whether a backup is an earlier stage of a game. It is not, once an older copy replaces that."""
    try:
        backup = LogReader(path)
        if format_of(path) != VERSION or backup.header() != record.header:
            return False
        count = backup.count()
        last = backup.entry(count) if count else None
    except DamagedError:
        return False
    return count <= record.log.count() and (last is None or last == record.log.entry(count))


def _add_the_rest(record: Record, backup: GameFile) -> None:
    """Each row is checked as it is read, so no damage is copied."""
    first, writer = backup.log.count() + 1, backup.writer()
    for number, entry in enumerate(record.log.entries(first, record.count), first):
        rows = list(record.log.rows_written_by(number))
        writer.append(number, entry, rows, [(key, row.number) for row in rows for key in step_keys(row.step)])
    for number in sorted(set(Pictured(record.log)) - set(Pictured(backup.log))):
        if number <= record.count and (jpeg := record.log.picture(number)):
            writer.add_picture(number, jpeg)
    backup.commit()

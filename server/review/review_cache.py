"""Makes reviews for the routes, and keeps the latest, since a room full of phones asks for the same one."""

import contextlib
import threading
from dataclasses import dataclass, field

from game import Record
from game.review import Review, review_of
from game.review.pictures import picture_bounds
from game.storage.game_file import GameFile
from game.storage.library import Library
from server.review.downloads import make_download
from tabletop import InputError
from tabletop.files.overhead_pictures import Bounds
from tabletop.files.pdf import Paper


@dataclass
class _CachedReview:
    stamp: object
    record: Record
    review: Review
    downloads: dict[tuple[str, Paper], bytes] = field(default_factory=dict)


class ReviewCache:
    """Holds the latest review. It raises `NoSuchGameError`, or `InputError` for a file that will not open."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = threading.Lock()
        self._cached: _CachedReview | None = None

    def download(self, game_id: str, name: str, size: Paper) -> tuple[bytes, str]:
        """Returns one of a review's files, and the game's name."""
        with self._lock:
            cached = self._fresh(game_id)
            if (name, size) not in cached.downloads:
                cached.downloads[name, size] = make_download(
                    name, cached.record, cached.review, lambda entry: self._jpeg(game_id, entry), size
                )
            return cached.downloads[name, size], cached.review.name

    def picture(self, game_id: str, entry: int) -> tuple[bytes, Bounds | None] | None:
        with self._lock:
            record = self._fresh(game_id).record
        jpeg = self._jpeg(game_id, entry) if 1 <= entry <= len(record.entries) else None
        return (jpeg, picture_bounds(record, entry, jpeg)) if jpeg else None

    def _fresh(self, game_id: str) -> _CachedReview:
        game = self._library.current
        if game and game.path.stem == game_id:
            stamp: object = game.record, game.pictured
        else:
            status = self._library.path_of(game_id).stat()
            stamp = game_id, status.st_mtime_ns, status.st_size
        if self._cached is None or self._cached.stamp != stamp:
            with self._library.borrowed(game_id) as game:
                record, pictured = game.record, game.pictured
            self._cached = _CachedReview(stamp, record, review_of(record, pictured))
        return self._cached

    def _jpeg(self, game_id: str, entry: int) -> bytes | None:
        game = self._library.current
        with contextlib.suppress(InputError):
            if game and game.path.stem == game_id:
                return game.picture(entry)
            with contextlib.closing(GameFile.open(self._library.path_of(game_id), writable=False)) as file:
                return file.picture(entry)
        return None

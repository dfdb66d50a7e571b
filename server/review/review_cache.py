"""Makes reviews for the routes, and keeps the latest, since a room full of phones asks for the same one."""

import threading
from dataclasses import dataclass, field

from game import Record
from game.review import Review, review_of
from game.review.close_ups import close_ups
from game.storage.game_file import FileStamp
from game.storage.library import Library
from server.review.downloads import make_download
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
                    name, cached.record, cached.review, cached.record.log.picture, size
                )
            return cached.downloads[name, size], cached.review.name

    def picture(self, game_id: str, entry: int) -> tuple[bytes, Bounds] | None:
        with self._lock:
            record = self._fresh(game_id).record
        jpeg = record.log.picture(entry) if 1 <= entry <= record.count else None
        return close_ups(record, entry, jpeg) if jpeg else None

    def _fresh(self, game_id: str) -> _CachedReview:
        game = self._library.current
        if game and game.path.stem == game_id:
            stamp: object = game.record, game.pictured
        else:
            stamp = game_id, FileStamp.of(self._library.path_of(game_id))
        if self._cached is None or self._cached.stamp != stamp:
            with self._library.borrowed(game_id) as game:
                record = game.record
                self._cached = _CachedReview(stamp, record, review_of(record, game.pictured))
        return self._cached

"""Keeps the fleets and halls that are saved by name for another night, and their earlier versions."""

import contextlib
import glob
import hashlib
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from server.web.models import ApiModel
from tabletop import InputError
from tabletop.files.json_store import JsonStore, StoredModel
from tabletop.files.versions import versions_in

ContentT = TypeVar("ContentT", bound=BaseModel)
_KEY = re.compile("[0-9a-f]{16}")


class Saved(ApiModel):
    key: str
    name: str
    summary: str


class Earlier(Saved):
    saved_s: float
    """When it was saved, in seconds since 1970."""


class SavedList(ApiModel):
    saved: list[Saved]
    earlier: list[Earlier]
    """Those that have been replaced or deleted, by name or in use, with the newest first."""


class StoredItem(StoredModel):
    version: Literal[1]
    name: str
    summary: str
    content: dict[str, object]

    @classmethod
    def of(cls, name: str, summary: str, content: BaseModel) -> "StoredItem":
        return cls(version=1, name=name, summary=summary, content=content.model_dump(mode="json"))


class SavedItems(Generic[ContentT]):
    """A folder with a file for each item. `read_in_use` reads an earlier version of the file `in_use`."""

    def __init__(
        self, folder: Path, kind: type[ContentT], in_use: Path, read_in_use: Callable[[Path], StoredItem]
    ) -> None:
        self._folder, self._kind, self._in_use, self._read_in_use = folder, kind, in_use, read_in_use

    def listing(self) -> SavedList:
        found, earlier = [], []
        for path in (path for path in self._folder.glob("*.json") if _KEY.fullmatch(path.stem)):
            try:
                item = _read(path)
                found.append(Saved(key=path.stem, name=item.name, summary=item.summary))
            except InputError:
                found.append(Saved(key=path.stem, name=path.name, summary="Damaged, or from a newer Foretop"))
        for key, (saved_s, path, read) in self._versions().items():
            with contextlib.suppress(InputError):
                item = read(path)
                earlier.append(Earlier(key=key, name=item.name, summary=item.summary, saved_s=saved_s))
        return SavedList(
            saved=sorted(found, key=lambda saved: saved.name.casefold()),
            earlier=sorted(earlier, key=lambda each: -each.saved_s),
        )

    def has(self, name: str) -> bool:
        return self._path(_key(_tidy(name).casefold())).exists()

    def put(self, name: str, summary: str, content: ContentT) -> None:
        """Saves an item in place of any of the same name, whatever its capitals."""
        name = _tidy(name)
        if not name:
            raise InputError("Give it a name, to find it by next time.")
        _store(self._path(_key(name.casefold()))).write(StoredItem.of(name, summary, content))

    def take(self, key: str) -> tuple[str, ContentT]:
        """Returns the name and the content of an item, or of an earlier version."""
        _, path, read = self._versions().get(key) or (0, self._path(key), _read)
        item = read(path)
        try:
            return item.name, self._kind.model_validate(item.content)
        except ValidationError:
            raise _store(path).damaged() from None

    def forget(self, key: str) -> None:
        _store(self._path(key)).delete()

    def _versions(self) -> dict[str, tuple[float, Path, Callable[[Path], StoredItem]]]:
        in_use = versions_in(self._in_use.parent, glob.escape(self._in_use.stem))
        sources = ((versions_in(self._folder), _read), (in_use, self._read_in_use))
        return {
            _key(f"\0{path.name}"): (saved_s, path, read)
            for found, read in sources
            for saved_s, path in found
        }

    def _path(self, key: str) -> Path:
        if not _KEY.fullmatch(key):
            raise InputError("Nothing is saved under that key.")
        return self._folder / f"{key}.json"


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _key(name: str) -> str:
    """A hash, since a name may hold anything."""
    return hashlib.sha256(name.encode()).hexdigest()[:16]


def _store(path: Path) -> JsonStore[StoredItem]:
    return JsonStore(path, StoredItem, private=False, keeps_versions=True, indent=None)


def _read(path: Path) -> StoredItem:
    if (item := _store(path).read()) is None:
        raise InputError("That is no longer saved.")
    return item

"""Keeps the fleets and halls that are saved by name for another night."""

import hashlib
import re
import unicodedata
from pathlib import Path
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from server.web.models import ApiModel
from tabletop import InputError
from tabletop.files.json_store import JsonStore, StoredModel

ContentT = TypeVar("ContentT", bound=BaseModel)
_KEY = re.compile("[0-9a-f]{16}")


class Saved(ApiModel):
    key: str
    name: str
    summary: str


class SavedList(ApiModel):
    saved: list[Saved]


class _StoredItem(StoredModel):
    version: Literal[1]
    name: str
    summary: str
    content: dict[str, object]


class SavedItems(Generic[ContentT]):
    """A folder with a file for each item. One that is replaced or deleted stays as KEY.previous.json."""

    def __init__(self, folder: Path, kind: type[ContentT]) -> None:
        self._folder, self._kind = folder, kind

    def listing(self) -> SavedList:
        found = []
        for path in (path for path in self._folder.glob("*.json") if _KEY.fullmatch(path.stem)):
            try:
                item = self._read(path.stem)
                found.append(Saved(key=path.stem, name=item.name, summary=item.summary))
            except InputError:
                found.append(Saved(key=path.stem, name=path.name, summary="Damaged, or from a newer Foretop"))
        return SavedList(saved=sorted(found, key=lambda saved: saved.name.casefold()))

    def put(self, name: str, summary: str, content: ContentT) -> None:
        """Saves an item in place of any of the same name, whatever its capitals."""
        name = " ".join(unicodedata.normalize("NFC", name).split())
        if not name:
            raise InputError("Give it a name, to find it by next time.")
        # A hash, since a name may hold anything.
        key = hashlib.sha256(name.casefold().encode()).hexdigest()[:16]
        item = _StoredItem(version=1, name=name, summary=summary, content=content.model_dump(mode="json"))
        self._store(key).write(item)

    def take(self, key: str) -> tuple[str, ContentT]:
        """Returns a saved item's name and its content."""
        item = self._read(key)
        try:
            return item.name, self._kind.model_validate(item.content)
        except ValidationError:
            raise self._store(key).damaged() from None

    def forget(self, key: str) -> None:
        self._store(key).delete()

    def _read(self, key: str) -> _StoredItem:
        if (item := self._store(key).read()) is None:
            raise InputError("That is no longer saved.")
        return item

    def _store(self, key: str) -> JsonStore[_StoredItem]:
        if not _KEY.fullmatch(key):
            raise InputError("Nothing is saved under that key.")
        path = self._folder / f"{key}.json"
        return JsonStore(path, _StoredItem, private=False, keeps_previous=True, indent=None)

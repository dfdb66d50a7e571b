"""Things saved by name for another night: fleets and halls."""

import hashlib
import re
import unicodedata
from pathlib import Path
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from server.web.models import ApiModel
from tabletop import InputError
from tabletop.files.saving import keep_previous, save
from tabletop.files.text import read_small_file

ContentT = TypeVar("ContentT", bound=BaseModel)
_KEY = re.compile("[0-9a-f]{16}")


class Saved(ApiModel):
    key: str
    name: str
    summary: str


class SavedList(ApiModel):
    saved: list[Saved]


class _File(ApiModel):
    version: Literal[1]
    name: str
    summary: str
    content: dict[str, object]


class SavedItems(Generic[ContentT]):
    """A file to each. Whatever is replaced or forgotten stays beside it, as KEY.previous.json."""

    def __init__(self, folder: Path, kind: type[ContentT]) -> None:
        self._folder, self._kind = folder, kind

    def listing(self) -> SavedList:
        found = []
        for path in (path for path in self._folder.glob("*.json") if _KEY.fullmatch(path.stem)):
            try:
                file = self._read(path.stem)
                found.append(Saved(key=path.stem, name=file.name, summary=file.summary))
            except InputError:
                found.append(Saved(key=path.stem, name=path.name, summary="Damaged, or from a newer Foretop"))
        return SavedList(saved=sorted(found, key=lambda saved: saved.name.casefold()))

    def put(self, name: str, summary: str, content: ContentT) -> None:
        """Replaces any of the same name, whatever its capitals."""
        name = " ".join(unicodedata.normalize("NFC", name).split())
        if not name:
            raise InputError("Give it a name, to find it by next time.")
        # A hash, since a name may hold anything.
        path = self._path(hashlib.sha256(name.casefold().encode()).hexdigest()[:16])
        try:
            self._folder.mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(f"{self._folder} cannot be made ({error.strerror}). Check the disk.") from None
        file = _File(version=1, name=name, summary=summary, content=content.model_dump(mode="json"))
        keep_previous(path)
        save(path, file.model_dump_json().encode())

    def take(self, key: str) -> tuple[str, ContentT]:
        """With its name."""
        file = self._read(key)
        try:
            return file.name, self._kind.model_validate(file.content)
        except ValidationError:
            raise self._damaged(key) from None

    def forget(self, key: str) -> None:
        keep_previous(self._path(key))
        self._path(key).unlink(missing_ok=True)

    def _read(self, key: str) -> _File:
        if not self._path(key).exists():
            raise InputError("That is no longer saved.")
        try:
            return _File.model_validate_json(read_small_file(self._path(key)))
        except ValidationError:
            raise self._damaged(key) from None

    def _path(self, key: str) -> Path:
        if not _KEY.fullmatch(key):
            raise InputError("Nothing is saved under that key.")
        return self._folder / f"{key}.json"

    def _damaged(self, key: str) -> InputError:
        return InputError(
            f"{self._path(key)} is damaged, or from a newer Foretop. It has been left as it is."
        )

"""Adds all that an archive holds to a data folder. Nothing that is there already is replaced."""

import re
import shutil
import time
import zipfile
import zlib
from typing import BinaryIO

from pydantic import ValidationError

from game.storage.folders import storing
from game.storage.library import Library
from server.archive.packing import MANIFEST_NAME, files_in_use
from server.setup.setup_files import SetupFiles
from server.web.models import ApiModel
from tabletop import InputError
from tabletop.files.json_store import StoredModel
from tabletop.files.saving import KEPT_FREE_BYTES, drafting, has_room, lock_for, save
from tabletop.files.versions import add_version

_GAME = re.compile(r"games/(?P<deleted>deleted/)?[^/.][^/]*\.foretop")
_SETUP_FILE = re.compile(
    r"((?P<folder>halls|fleets)/)?(?P<earlier>earlier/)?(?P<stem>(?(folder)[0-9a-f]{16}|(calibration|fleet|plan)))"
    r"(?(earlier)\.[\w.-]+)(?P<suffix>\.\w{1,5})"
)
_MOST_SETUP_BYTES = 20 * 10**6


class Restored(ApiModel):
    games: int = 0
    """The number of games that were added."""
    files: int = 0
    """The number of halls, fleets and other files of the set-up that were added."""
    already_here: int = 0
    notes: list[str] = []  # noqa: RUF012
    """A sentence for each thing that was not put where it had been."""


def restore(upload: BinaryIO, name: str, library: Library, setup: SetupFiles) -> Restored:
    """Raises `InputError` for a file that is no archive, or that there is no room for."""
    with storing(setup.data_folder), drafting(setup.data_folder / "archive", 0o600) as draft:
        with draft.open("wb") as copy:
            shutil.copyfileobj(upload, copy)
        try:
            archive = zipfile.ZipFile(draft)
        except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
            raise InputError(
                f"{name} is not a whole ZIP file. Choose one that Download everything made."
            ) from None
        with archive:
            members = _members(archive, name)
            if not has_room(
                setup.data_folder, KEPT_FREE_BYTES + sum(each.file_size for each in members.values())
            ):
                raise InputError(
                    f"There is no room for what {name} holds. Delete some recordings or old games."
                )
            return _restore_all(archive, members, library, setup)


def _members(archive: zipfile.ZipFile, name: str) -> dict[str, zipfile.ZipInfo]:
    """Some browsers unpack a download, and packing it again puts everything inside one more folder."""
    manifests = (each for each in archive.infolist() if each.filename.rpartition("/")[2] == MANIFEST_NAME)
    if (manifest := next(manifests, None)) is None:
        raise InputError(f"{name} is not an archive of Foretop's. Choose one that Download everything made.")
    try:
        with archive.open(manifest) as file:
            StoredModel.model_validate_json(file.read(1000))
    except (ValidationError, zipfile.BadZipFile, zlib.error, RuntimeError):
        raise InputError(f"{name} is damaged, or comes from a newer Foretop.") from None
    root = manifest.filename.removesuffix(MANIFEST_NAME)
    named = {each.filename.removeprefix(root): each for each in archive.infolist()}
    return {
        inner: named[inner]
        for inner in sorted(named)
        if _GAME.fullmatch(inner) or _SETUP_FILE.fullmatch(inner)
    }


def _restore_all(
    archive: zipfile.ZipFile, members: dict[str, zipfile.ZipInfo], library: Library, setup: SetupFiles
) -> Restored:
    games, files, already_here, notes = 0, 0, 0, list[str]()
    for inner, member in members.items():
        try:
            if game := _GAME.fullmatch(inner):
                with archive.open(member) as file:
                    is_new = library.take_over(file, deleted=bool(game["deleted"]))
                games += is_new
            elif member.file_size > _MOST_SETUP_BYTES:
                raise zipfile.BadZipFile
            else:
                saved_s = time.mktime((*member.date_time, 0, 0, -1))
                is_new = _restore_file(inner, archive.read(member), saved_s, setup, notes)
                files += is_new
            already_here += not is_new
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
            notes.append(f"{inner} is damaged in the archive, and was left out.")
    return Restored(games=games, files=files, already_here=already_here, notes=notes)


def _restore_file(inner: str, data: bytes, saved_s: float, setup: SetupFiles, notes: list[str]) -> bool:
    found = _SETUP_FILE.fullmatch(inner)
    assert found
    folder, stem = found["folder"], found["stem"]
    path = setup.data_folder / folder / f"{stem}.json" if folder else files_in_use(setup)[stem]
    with lock_for(path):
        if path.is_file() and path.read_bytes() == data:
            return False
        is_free = not path.exists() and path.suffix == found["suffix"] and bool(folder or not setup.fixed)
        if is_free and not found["earlier"]:
            path.parent.mkdir(exist_ok=True)
            save(path, data)
            return True
        is_new = add_version(path.with_suffix(found["suffix"]), data, saved_s)
    if is_new and not found["earlier"] and stem != "plan":
        what = f"a saved {folder.removesuffix('s')}" if folder else f"the {stem} in use"
        notes.append(f"The archive has another version of {what}, which is now under Earlier versions.")
    return is_new

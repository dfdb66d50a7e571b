"""Makes the archive: a ZIP file that is laid out like the data folder, without its sign-ins or recordings."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from zipstream import ZipStream

from game.storage.folders import SUFFIX, ids_in
from game.storage.library import Library
from server.setup.setup_files import SetupFiles
from tabletop.files.json_store import StoredModel
from tabletop.files.versions import FOLDER_NAME as EARLIER
from tabletop.files.versions import versions_in

MANIFEST_NAME = "foretop-archive.json"
ITEM_FOLDERS = ("halls", "fleets")
_CHUNK_BYTES = 2**20


def packed(library: Library, setup: SetupFiles) -> Iterator[bytes]:
    """Returns the archive, which is made as it is sent. Play goes on meanwhile."""
    archive = ZipStream(compress_type=zipfile.ZIP_DEFLATED, compress_level=1)
    archive.add(StoredModel().model_dump_json(), MANIFEST_NAME)
    for name, path in _setup_files(setup).items():
        if path.is_file():
            archive.add_path(path, name)
    for folder, deleted in (("games", False), ("games/deleted", True)):
        for game_id in sorted(ids_in(library.folder.parent / folder)):
            archive.add(_game(library, game_id, deleted), f"{folder}/{game_id}{SUFFIX}")
    chunks: Iterator[bytes] = iter(archive)
    return chunks


def files_in_use(setup: SetupFiles) -> dict[str, Path]:
    """Returns the single files of the set-up, by the stems of their names in an archive."""
    return {
        "calibration": setup.calibration_path,
        "fleet": setup.fleet_path,
        "plan": setup.data_folder / "plan.json",
    }


def _setup_files(setup: SetupFiles) -> dict[str, Path]:
    found = {}
    for stem, path in files_in_use(setup).items():
        found[stem + path.suffix] = path
        for _, version in versions_in(path.parent, path.stem):
            found[f"{EARLIER}/{stem}{version.name.removeprefix(path.stem)}"] = version
    for name in ITEM_FOLDERS:
        folder = setup.data_folder / name
        found |= {f"{name}/{path.name}": path for path in folder.glob("?" * 16 + ".json")}
        found |= {f"{name}/{EARLIER}/{path.name}": path for _, path in versions_in(folder)}
    return found


def _game(library: Library, game_id: str, deleted: bool) -> Iterator[bytes]:
    with library.copy(game_id, deleted=deleted) as file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk

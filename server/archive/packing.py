"""Makes the archive: a ZIP file that is laid out like the data folder, without its sign-ins or recordings."""

import contextlib
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from zipstream import ZipStream

from game.storage.folders import SUFFIX
from game.storage.library import Library, NoSuchGameError
from server.setup.setup_files import SetupFiles
from tabletop.files.json_store import StoredModel
from tabletop.files.versions import FOLDER_NAME as EARLIER
from tabletop.files.versions import versions_in

MANIFEST_NAME = "foretop-archive.json"
ITEM_FOLDERS = ("halls", "fleets")
_CHUNK_BYTES = 2**20


def packed(library: Library, setup: SetupFiles) -> Iterator[bytes]:
    """Yields the archive as it is made, while play goes on. A damaged game comes with its backup."""
    archive = ZipStream(compress_type=zipfile.ZIP_DEFLATED, compress_level=1)
    archive.add(StoredModel().model_dump_json(), MANIFEST_NAME)
    for name, path in _setup_files(setup).items():
        if path.is_file():
            archive.add_path(path, name)
    for deleted in (False, True):
        for game in reversed(library.listings(deleted=deleted)):
            name = f"games/{'deleted/' * deleted}{game.id}"
            copies = {name: partial(library.copy, game.id, deleted=deleted)}
            if game.trouble and game.backup_turn is not None:
                copies[f"{name}_backup"] = partial(library.copy_backup, game.id)
            for stem, copy in copies.items():
                # A game may have been deleted since the list was made.
                with contextlib.suppress(NoSuchGameError), copy() as file:
                    archive.add(iter(partial(file.read, _CHUNK_BYTES), b""), stem + SUFFIX)
                    yield from archive.all_files()
    yield from archive.finalize()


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

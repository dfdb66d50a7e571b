"""Reads and writes the data folder's small JSON files, each of which holds one versioned model."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from tabletop.errors import InputError
from tabletop.files.saving import lock_for, save, unwritable
from tabletop.files.text import unreadable
from tabletop.files.versions import keep_version


class StoredModel(BaseModel):
    """The base of every stored model. A file of any other version is refused, and so never misread."""

    version: Literal[1] = 1


ModelT = TypeVar("ModelT", bound=StoredModel)


@dataclass(frozen=True)
class JsonStore(Generic[ModelT]):
    """One JSON file. Its methods raise `InputError`, with a message that is fit to show.

    To change what is stored, hold `lock_for(path)` or the owner's own lock from the read to the write.
    """

    path: Path
    model: type[ModelT]
    _: KW_ONLY
    cure: str = "It has been left as it is."
    """This ends the message about a damaged file."""
    private: bool = True
    """If true, no other user can read the file."""
    keeps_versions: bool = False
    """If true, a dated copy is kept of whatever is replaced or deleted."""
    indent: int | None = 2

    def read(self) -> ModelT | None:
        """Returns what is stored, or None if there is no file. A damaged file is left as it is."""
        try:
            return self.model.model_validate_json(self.path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise unreadable(self.path, error) from None
        except ValidationError:
            raise self.damaged() from None

    def write(self, value: ModelT) -> None:
        """Replaces the file in one step, and makes its folder if there is none."""
        try:
            self.path.parent.mkdir(mode=0o700 if self.private else 0o777, parents=True, exist_ok=True)
        except OSError as error:
            raise unwritable(self.path, error) from None
        data = value.model_dump_json(indent=self.indent).encode()
        with lock_for(self.path):
            if self.keeps_versions:
                keep_version(self.path)
            save(self.path, data, 0o600 if self.private else 0o666)

    def delete(self) -> None:
        with lock_for(self.path):
            if self.keeps_versions:
                keep_version(self.path)
            try:
                self.path.unlink(missing_ok=True)
            except OSError as error:
                raise unwritable(self.path, error) from None

    def damaged(self) -> InputError:
        return InputError(f"{self.path} is damaged, or comes from a newer Foretop. {self.cure}")

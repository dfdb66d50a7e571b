"""Reads the small text files that people type, in whatever encoding their editor saved them."""

import re
import stat
from pathlib import Path

from tabletop.errors import InputError

MAX_TEXT_BYTES = 1_000_000

# A fleet has few accents to judge by, so each unlikely encoding on offer would spoil some likely file.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ENCODINGS = (*_UNICODE, "cp1250", "cp1251", "cp1252", "cp1253", "cp932", "mac-roman")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f]")


def unreadable(path: Path, error: OSError) -> InputError:
    """Returns the error to raise for a file that the system would not open."""
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return InputError(f"{path}: there is no such file. Check its name and folder.")
    return InputError(f"{path} cannot be read ({error.strerror}). Check the file and its permissions.")


def read_small_file(path: Path, most_bytes: int = MAX_TEXT_BYTES) -> bytes:
    """Returns a file's bytes, stopping one byte past the limit so that its reader can refuse it."""
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            raise InputError(f"{path} is a folder. Name the file inside it.")
        with path.open("rb") as file:
            return file.read(most_bytes + 1)
    except OSError as error:
        raise unreadable(path, error) from None


def decode_text(data: bytes, name: str, kind: str) -> str:
    """Returns a file's text with plain line ends. `kind` is the format to suggest if it is not text."""
    import chardet

    if len(data) > MAX_TEXT_BYTES:
        raise InputError(
            f"{name} is over the limit of {MAX_TEXT_BYTES // 10**6} MB. Check that it is the right file."
        )
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise InputError(f"{name} is a workbook or a document. Open it and save it as {kind}.")
    encoding = chardet.detect(data, max_bytes=MAX_TEXT_BYTES, include_encodings=_ENCODINGS)["encoding"]
    try:
        text = data.decode(encoding or "utf-8").lstrip("\ufeff").rstrip("\x00\x1a")
    except UnicodeError:
        text = None
    if text is None or _CONTROLS.search(text):
        raise InputError(f"{name} is not text, or is damaged. Save it again as {kind}, in UTF-8.")
    if not text.strip():
        raise InputError(f"{name} is empty. Check that it was saved.")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")

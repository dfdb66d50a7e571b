"""Opening the small text files that people type, however their editor saved them."""

import codecs
import re
import stat
from pathlib import Path

from tabletop.errors import InputError

MAX_TEXT_BYTES = 1_000_000

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f]")


def unreadable(path: Path, error: OSError) -> InputError:
    """The message for a file that the system would not open."""
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return InputError(f"{path}: there is no such file. Check its name and folder.")
    return InputError(f"{path} cannot be read ({error.strerror}). Check the file and its permissions.")


def read_small_file(path: Path) -> bytes:
    """A file's bytes, of which there may be one more than `decode_text` allows, but never more."""
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            raise InputError(f"{path} is a folder. Name the file inside it.")
        with path.open("rb") as file:
            return file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise unreadable(path, error) from None


def decode_text(data: bytes, name: str, kind: str) -> str:
    """Text with plain line ends. `kind` is what to save the file as, should it not be text."""
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(
            f"{name} is over the limit of {MAX_TEXT_BYTES // 10**6} MB. Check that it is the right file."
        )
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise InputError(f"{name} is a workbook or a document. Open it and save it as {kind}.")
    try:
        text = _decode(data).lstrip("\ufeff").rstrip("\x00\x1a")
    except UnicodeError:
        text = None
    if text is None or _CONTROLS.search(text):
        raise InputError(f"{name} is not text, or is damaged. Save it again as {kind}, in UTF-8.")
    if not text.strip():
        raise InputError(f"{name} is empty. Check that it was saved.")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    if data[:40].count(0) > len(data[:40]) / 3:
        return data.decode("utf-16-le" if data[1:40:2].count(0) > data[:40:2].count(0) else "utf-16-be")
    try:
        return data.decode()
    except UnicodeDecodeError:
        pass
    # Detectors misjudge a few accents in a short file, so one is asked only about whole foreign words.
    if not re.search(rb"[\x80-\xff]{4}|[\x81\x8d\x8f\x90\x9d]", data):
        return data.decode("cp1252")
    from charset_normalizer import from_bytes

    pages = ["cp1252", "cp1250", "cp1251", "cp1253", "cp932", "mac_roman", "cp850"]
    guess = from_bytes(data, cp_isolation=pages).best()
    if guess is None:
        raise UnicodeError
    return str(guess)

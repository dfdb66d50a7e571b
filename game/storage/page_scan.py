"""Finds the rows in a SQLite file by looking at each page by itself.

SQLite reaches a row through the file's header, its schema and a tree of pages, and gives up if any of those
is damaged. This needs none of them. The layout is that of https://www.sqlite.org/fileformat2.html.
"""

import contextlib
from collections.abc import Iterator
from typing import BinaryIO

PAGE_BYTES = 4096
_TABLE_LEAF, _INDEX_LEAF, _INDEX_BRANCH = 13, 10, 2
_MOST_ON_A_PAGE, _LEAST_ON_A_PAGE = PAGE_BYTES - 35, (PAGE_BYTES - 12) * 32 // 255 - 23
_LONGEST_ROW_BYTES = 64 * 2**20
_NUMBER_BYTES = (0, 1, 2, 3, 4, 6, 8, 8, 0, 0)

Values = tuple[int | str | bytes | None, ...]


def rows_in(file: BinaryIO) -> Iterator[tuple[int | None, Values]]:
    """Yields each row's id, which is None in an index, and its values. Nothing vouches for either."""
    for number in range(2, -(-file.seek(0, 2) // PAGE_BYTES) + 1):
        page = _page(file, number)
        if page[0] not in (_TABLE_LEAF, _INDEX_LEAF, _INDEX_BRANCH):
            continue
        first, skipped = (12, 4) if page[0] == _INDEX_BRANCH else (8, 0)
        for at in range(first, min(first + 2 * int.from_bytes(page[3:5]), PAGE_BYTES), 2):
            with contextlib.suppress(IndexError, ValueError):
                yield _cell(file, page, int.from_bytes(page[at : at + 2]) + skipped)


def _page(file: BinaryIO, number: int) -> bytes:
    """A page that is beyond the end, or that the disk cannot read, is blank."""
    try:
        file.seek((number - 1) * PAGE_BYTES)
        return file.read(PAGE_BYTES).ljust(PAGE_BYTES, b"\0")
    except OSError:
        return bytes(PAGE_BYTES)


def _cell(file: BinaryIO, page: bytes, at: int) -> tuple[int | None, Values]:
    size, at = _varint(page, at)
    if page[0] != _TABLE_LEAF:
        return None, _values(page[at : at + size])
    row_id, at = _varint(page, at)
    here = (
        size if size <= _MOST_ON_A_PAGE else _LEAST_ON_A_PAGE + (size - _LEAST_ON_A_PAGE) % (PAGE_BYTES - 4)
    )
    here = here if here <= _MOST_ON_A_PAGE else _LEAST_ON_A_PAGE
    row, following = bytearray(page[at : at + here]), int.from_bytes(page[at + here : at + here + 4])
    while len(row) < size <= _LONGEST_ROW_BYTES and following:
        overflow = _page(file, following)
        row += overflow[4:]
        following = int.from_bytes(overflow[:4])
    return row_id, _values(bytes(row[:size]))


def _values(row: bytes) -> Values:
    start, at = _varint(row, 0)
    end_of_types, values = start, list[int | str | bytes | None]()
    while at < end_of_types:
        kind, at = _varint(row, at)
        size = _NUMBER_BYTES[kind] if kind < 12 else (kind - 12) // 2
        data, start = row[start : start + size], start + size
        if start > len(row):
            raise ValueError
        if kind >= 12:
            values.append(data.decode() if kind % 2 else data)
        else:
            values.append({0: None, 8: 0, 9: 1}.get(kind, int.from_bytes(data, signed=True)))
    return tuple(values)


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Returns a number of up to eight bytes, and the place after it."""
    number = 0
    for index in range(at, at + 8):
        number = number << 7 | data[index] & 127
        if data[index] < 128:
            return number, index + 1
    raise ValueError

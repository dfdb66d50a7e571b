"""Writes lists and counts in English, for messages."""

from collections.abc import Sequence


def listed(things: Sequence[object], last: str = "and") -> str:
    words = [str(thing) for thing in things]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: float, one: str, several: str = "") -> str:
    return f"{count:g} {one if count == 1 else several or one + 's'}"

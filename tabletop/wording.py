"""Writes lists and counts in English, for messages."""

from collections.abc import Sequence


def listed(things: Sequence[object], last: str = "and") -> str:
    words = [str(thing) for thing in things]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def few_of(things: Sequence[object], most: int = 4) -> str:
    """Lists the first few, and counts the rest."""
    return listed([*things[:most], f"{len(things) - most} more"] if len(things) > most + 1 else things)


def counted(count: float, one: str, several: str = "") -> str:
    return f"{count:g} {one if count == 1 else several or one + 's'}"


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"

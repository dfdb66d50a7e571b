"""Rewords pydantic's errors as plain sentences, which name the field and say what it must be."""

import re
from collections.abc import Sequence

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from tabletop.wording import counted, listed

_MEASURES = ("_in", "_rad")
_UNION_MEMBER = re.compile(r"(constrained-)?(int|float|bool|str|none)|[\w-]*\[.*\]")
"""Matches the labels that pydantic puts in a place for each type of a union, and for a mapping's key."""
_CAPITALS = {"dp": "DP"}
_KINDS = {
    "a whole number": ("int_type", "int_parsing", "int_from_float"),
    "a number": ("float_type", "float_parsing", "finite_number"),
    "true or false": ("bool_type", "bool_parsing"),
    "text": ("string_type", "string_unicode"),
    "a list": ("list_type", "tuple_type", "set_type", "frozen_set_type"),
    "an object with named fields": ("dict_type", "model_type", "model_attributes_type", "dataclass_type"),
    "sound JSON": ("json_invalid", "invalid-json-value"),
}
_KIND_WANTED = {fault: kind for kind, faults in _KINDS.items() for fault in faults}
_BOUNDS = {
    "greater_than_equal": ("ge", "{} or more"),
    "greater_than": ("gt", "more than {}"),
    "less_than_equal": ("le", "{} or less"),
    "less_than": ("lt", "less than {}"),
}


def explain(error: ValidationError, whole: str, *, skip: int = 0) -> str:
    """Returns a sentence on the first fault in a `whole`, such as a request or a row.

    `skip` leaves out the start of the fault's place, where a tagged union puts its tag.
    """
    faults = error.errors()
    place = _place(faults[0])
    # Each type of a union finds its own fault. One that took the kind of value has the most to say.
    rivals = [fault for fault in faults if _place(fault) == place]
    fault = next((each for each in rivals if each["type"] not in _KIND_WANTED), None)
    name, context = _in_words(place[skip:], whole), fault.get("ctx", {}) if fault else {}
    if fault is None:
        kinds = dict.fromkeys(_KIND_WANTED[each["type"]] for each in rivals)
        return f"{_capital(name)} must be {', or '.join(kinds)}."
    match fault["type"]:
        case "value_error" | "assertion_error":
            return f"{_capital(str(context['error']).rstrip('.'))}."
        case "extra_forbidden" | "unexpected_keyword_argument":
            owner = _in_words(place[skip:-1], whole)
            return f"There is no {str(place[-1])[:40]!r} in {owner}. Check its spelling, or leave it out."
        case "union_tag_not_found":
            return f"{_capital(name)} must have a {context['discriminator']}."
        case "union_tag_invalid":
            tags = listed(context["expected_tags"].split(", "), "or")
            return f"{_capital(name)} cannot be of the type {context['tag'][:40]!r}. Choose {tags}."
    return f"{_capital(name)} {requirement(fault)}."


def requirement(fault: ErrorDetails) -> str:
    """Returns the words that follow a field's name, such as `must be 12 or less`."""
    context = fault.get("ctx", {})
    match kind := fault["type"]:
        case _ if kind in _KIND_WANTED:
            return f"must be {_KIND_WANTED[kind]}"
        case _ if kind in _BOUNDS:
            key, words = _BOUNDS[kind]
            if (key, context[key]) == ("ge", 0):
                return "cannot be negative"
            # These limits are in inches or radians, which may not be what was typed.
            if context[key] and any(str(part).endswith(_MEASURES) or part == "legs" for part in fault["loc"]):
                return f"cannot be so {'large' if key[0] == 'l' else 'low'}. Check the figure and its unit"
            return f"must be {words.format(f'{context[key]:,.12g}')}"
        case "int_parsing_size":
            return "cannot be so large"
        case "missing" | "missing_argument":
            return "must be given"
        case "literal_error" | "enum":
            return f"must be {context['expected']}"
        case "too_long" | "string_too_long":
            return f"must have at most {_size(kind, context['max_length'])}"
        case "too_short" | "string_too_short":
            return f"must have at least {_size(kind, context['min_length'])}"
        case "string_pattern_mismatch":
            return f"cannot be {fault['input'][:40]!r}. Check each character"
    return "cannot be read. Check it, and give it again"


def _size(kind: str, count: int) -> str:
    return counted(count, "character" if kind.startswith("string") else "item")


def _place(fault: ErrorDetails) -> list[str | int]:
    if fault["type"] == "extra_forbidden":
        return list(fault["loc"])
    return [part for part in fault["loc"] if not _UNION_MEMBER.fullmatch(str(part))]


def _in_words(place: Sequence[str | int], whole: str) -> str:
    """Names a field by itself, unless it takes the list or the mapping around it to tell which is meant."""
    if not place:
        return f"the {whole}"
    *outer, last = place
    if isinstance(last, int):
        return f"item {last + 1} of {_in_words(outer, whole)}"
    if not re.fullmatch("[a-z][a-z_]{0,39}", last):
        return f"{last[:40]!r} in {_in_words(outer, whole)}"
    words = (last.rpartition("_")[0] if last.endswith(_MEASURES) else last).split("_")
    name = f"the {' '.join(_CAPITALS.get(word, word) for word in words)}"
    return f"{name} in {_in_words(outer, whole)}" if any(isinstance(part, int) for part in outer) else name


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]

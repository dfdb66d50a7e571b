"""Finds and applies the difference between two JSON objects, keeping the order of their keys.

In a patch, `[value]` sets a key, `[]` removes it, and an object is a patch for the object under that key.
`[count, items]` adds items to an array of that count.
Parts that two objects share are neither compared nor copied, so the cost is that of the change.
"""

from typing import Any

JsonObject = dict[str, Any]
_MISSING = object()


def patch_between(old: JsonObject, new: JsonObject) -> JsonObject:
    patch: JsonObject = {key: [] for key in old if key not in new}
    for key, value in new.items():
        was = old.get(key, _MISSING)
        if was is value:
            continue
        if isinstance(was, dict) and isinstance(value, dict):
            if [*(each for each in was if each in value), *(each for each in value if each not in was)] != [
                *value
            ]:
                patch[key] = [value]
            elif inner := patch_between(was, value):
                patch[key] = inner
        elif isinstance(was, list) and isinstance(value, list) and was and value[: len(was)] == was != value:
            patch[key] = [len(was), value[len(was) :]]
        elif type(was) is not type(value) or was != value:
            patch[key] = [value]
    return patch


def patched(old: JsonObject, patch: JsonObject) -> JsonObject:
    new = dict(old) if patch else old
    for key, change in patch.items():
        if isinstance(change, dict):
            new[key] = patched(old[key], change)
        elif len(change) == 2:
            new[key] = old[key][: change[0]] + change[1]
        elif change:
            new[key] = change[0]
        else:
            del new[key]
    return new

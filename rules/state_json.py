"""Turns a rule set's state into JSON and back, so that a game can be opened without playing it again.

A tuple is an array. Anything else that JSON lacks is an object whose `$` names its kind, as in
`{"$": "rules.views:Go", "side": "Blue"}`. Reading imports nothing but the rules' own modules and calls no
constructor, so a file from elsewhere cannot run code, and a check that is added later refuses no old game.
"""

import dataclasses
import importlib
import json
import math
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Mapping
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cache, cached_property, reduce
from types import FunctionType, MappingProxyType
from typing import Any, NamedTuple

import numpy as np
import shapely
from pydantic import BaseModel

from tabletop import InputError

_MAPPINGS: dict[type, Callable[[Any], Any]] = {
    kind: kind for kind in (dict, MappingProxyType, Counter, OrderedDict)
}
_FACTORIES = {kind.__name__: kind for kind in (int, float, str, tuple, list, set, frozenset, dict)}
_FACTORY_NAMES = {kind: name for name, kind in _FACTORIES.items()}
_UNDECLARED, _PRIVATE = "$undeclared", "$private"
_VALUES: dict[type, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    **{kind: (tuple, kind) for kind in (list, set, frozenset)},
    deque: (lambda items: (tuple(items), items.maxlen), lambda parts: deque(*parts)),
    defaultdict: (
        lambda items: (_FACTORY_NAMES.get(items.default_factory, items.default_factory), dict(items)),
        lambda parts: defaultdict(_FACTORIES.get(parts[0], parts[0]), parts[1]),
    ),
    **{kind: (str, kind) for kind in (float, complex, Fraction, Decimal)},
    bytes: (bytes.hex, bytes.fromhex),
    range: (lambda span: (span.start, span.stop, span.step), lambda ends: range(*ends)),
    np.ndarray: (
        lambda array: (array.tolist(), array.dtype.str, array.shape),
        lambda parts: np.array(*parts[:2]).reshape(parts[2]),
    ),
    shapely.Geometry: (lambda shape: shape.wkb_hex, shapely.from_wkb),
}
"""For each type, the functions to and from a plainer value."""
_BUILDERS = {kind.__name__: pair[1] for kind, pair in _VALUES.items()}
_MAPPING_BUILDERS = {kind.__name__: build for kind, build in _MAPPINGS.items()}


class StateError(InputError):
    """A state cannot be saved, or the rules that are installed cannot read a saved one."""


class Encoded(NamedTuple):
    """A value with its JSON. The parts that a later value shares with it need no work."""

    value: Any
    tree: Any


NOTHING = Encoded(object(), object())


class StateJson:
    """Converts the states of one rule set, whose own classes and functions are in `packages`."""

    def __init__(self, packages: Collection[str] = ()) -> None:
        self._packages = frozenset({"rules", *packages})

    def encode(self, value: Any, like: Encoded = NOTHING) -> Any:
        """Returns a value's JSON, or raises `StateError`."""
        kind = type(value)
        if value is None or kind in (int, str, bool) or (kind is float and math.isfinite(value)):
            return value
        if value is like.value:
            return like.tree
        if kind is tuple:
            return [self.encode(each) for each in value]
        if isinstance(value, np.generic):
            return self.encode(value.item())
        if plain := _VALUES.get(kind := shapely.Geometry if isinstance(value, shapely.Geometry) else kind):
            inner = self.encode(plain[0](value))
            return {
                "$": kind.__name__,
                "value": sorted(inner, key=str) if kind in (set, frozenset) else inner,
            }
        if isinstance(value, Enum):
            return {"$": _name(kind), "value": self.encode(value.value)}
        if kind is FunctionType and self._is_own(value) and "<" not in value.__qualname__:
            return {"$": _name(value)}
        earlier = self._likes(like)
        parts = self._parts(value).items()
        return {
            "$": kind.__name__ if kind in _MAPPINGS else _name(kind),
            **{key: self.encode(part, earlier.get(key, NOTHING)) for key, part in parts},
        }

    def decode(self, tree: Any, like: Encoded = NOTHING) -> Any:
        """Returns the value that some JSON stands for, or raises `StateError`."""
        if not isinstance(tree, dict | list):
            return tree
        if tree is like.tree:
            return like.value
        if isinstance(tree, list):
            return tuple(self.decode(each) for each in tree)
        name, earlier = tree["$"], self._likes(like)
        parts = {key: self.decode(tree[key], earlier.get(key, NOTHING)) for key in tree if key != "$"}
        if name in _BUILDERS:
            return _BUILDERS[name](parts["value"])
        if name in _MAPPING_BUILDERS:
            return _MAPPING_BUILDERS[name](
                {self.decode(json.loads(key)): part for key, part in parts.items()}
            )
        found = _find(name, self._packages)
        if isinstance(found, FunctionType) and self._is_own(found):
            return found
        if not isinstance(found, type) or not (issubclass(found, Enum) or self._is_storable(found)):
            raise StateError(f"It holds a {name}, which is no part of a game.")
        return found(parts["value"]) if issubclass(found, Enum) else _build(found, parts)

    def _is_own(self, thing: Any) -> bool:
        return str(thing.__module__).partition(".")[0] in self._packages

    def _is_storable(self, kind: Any) -> bool:
        plain = kind.__new__ is object.__new__ and not any("__slots__" in vars(c) for c in kind.__mro__[:-1])
        return _fields(kind) is not None or (plain and self._is_own(kind))

    def _parts(self, value: Any) -> Mapping[str, Any]:
        kind: Any = type(value)
        if kind in _MAPPINGS:
            return {
                str(key) if type(key) is int else json.dumps(self.encode(key)): part
                for key, part in value.items()
            }
        if (names := _fields(kind)) is not None:
            return {name: getattr(value, name) for name in names} | _beyond_fields(value, names)
        if not self._is_storable(kind):
            raise StateError(
                f"The rules keep a {getattr(value, '__qualname__', kind.__qualname__)} in their state, which "
                "cannot be saved. They should keep plain values, dataclasses and named functions."
            )
        return dict(vars(value))

    def _likes(self, like: Encoded) -> dict[str, Encoded]:
        """Pairs each part of a value with its JSON."""
        kind: Any = type(like.value)
        if kind not in _MAPPINGS and not _fields(kind):
            return {}
        parts = self._parts(like.value).items()
        return {key: Encoded(part, like.tree[key]) for key, part in parts if key in like.tree}


def _name(thing: Any) -> str:
    return f"{thing.__module__}:{thing.__qualname__}"


@cache
def _fields(kind: Any) -> Mapping[str, bool] | None:
    """Says of each field of a class that only holds data whether it has a default."""
    if dataclasses.is_dataclass(kind):
        return {
            each.name: not (each.default is each.default_factory is dataclasses.MISSING)
            for each in dataclasses.fields(kind)
        }
    if issubclass(kind, BaseModel):
        return {name: not field.is_required() for name, field in kind.model_fields.items()}
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return {name: name in kind._field_defaults for name in kind._fields}
    return None


def _beyond_fields(value: Any, fields: Collection[str]) -> dict[str, Any]:
    """Returns whatever an object holds that is no field, and cannot be worked out again."""
    if isinstance(value, BaseModel):
        found = {_UNDECLARED: value.__pydantic_extra__, _PRIVATE: value.__pydantic_private__}
        return {key: held for key, held in found.items() if held is not None}
    held = getattr(value, "__dict__", {})
    names = [name for name in held if name not in fields] if len(held) > len(fields) else []
    more = {
        name: held[name]
        for name in names
        if not isinstance(getattr(type(value), name, None), cached_property)
    }
    return {_UNDECLARED: more} if more else {}


def _build(kind: Any, parts: dict[str, Any]) -> Any:
    """A field that has since been removed is dropped, and one that has been added takes its default."""
    undeclared, private = parts.get(_UNDECLARED, {}), parts.get(_PRIVATE)
    if (fields := _fields(kind)) is not None:
        parts = {name: parts[name] for name in fields if name in parts}
        if lacking := [name for name, has_default in fields.items() if not has_default and name not in parts]:
            raise StateError(f"It was saved before {kind.__name__} had {lacking[0]}, which has no default.")
    if issubclass(kind, BaseModel):
        model = kind.model_construct(**parts, **undeclared)
        object.__setattr__(model, "__pydantic_private__", private)
        return model
    if issubclass(kind, tuple):
        return kind(**parts)
    for each in dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ():
        if each.name not in parts:
            factory = each.default_factory
            parts[each.name] = each.default if factory is dataclasses.MISSING else factory()
    built = object.__new__(kind)
    # Nothing from a file may take the place of a method.
    for name, part in ({k: v for k, v in undeclared.items() if not hasattr(kind, k)} | parts).items():
        object.__setattr__(built, name, part)
    return built


@cache
def _find(name: str, packages: frozenset[str]) -> object:
    """A class that has moved to another module is found by its own name, nearest its old home."""
    module, _, inner = name.partition(":")
    try:
        is_own = module.partition(".")[0] in packages and not module.endswith("__main__")
        home = importlib.import_module(module) if is_own else sys.modules[module]
        return reduce(lambda outer, part: vars(outer)[part], inner.split("."), home)
    except (ImportError, LookupError, TypeError):
        named = {each for each in _classes(object) if each.__qualname__ == inner}
    # A dataclass with slots leaves its first class behind, under the same name.
    named = {each for each in named if getattr(sys.modules.get(each.__module__), inner, each) is each}
    for depth in range(module.count(".") + 1, 0, -1):
        near = [each for each in named if each.__module__.split(".")[:depth] == module.split(".")[:depth]]
        if len(near) == 1:
            return near[0]
    raise StateError(f"It holds a {inner} from {module}, which these rules no longer have.")


def _classes(base: type) -> Iterator[type]:
    subclasses: list[type] = type.__subclasses__(base)
    for each in subclasses:
        yield each
        yield from _classes(each)

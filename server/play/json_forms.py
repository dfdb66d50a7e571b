"""Converts the game's JSON between its stored form and the floor's units.

The rules and the game's file keep inches and radians, and say so in each name: `range_in`, `heading_rad`.
That is the stored form. Unless a request asks for it, the API speaks in the floor's units and degrees, under
the same names without their endings.
"""

import math
import types
from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel

from tabletop import Units

_ENDINGS = ("_in", "_rad")
_RENAMED = {"target_in": "target_at"}
"""Where dropping the ending would take another field's name."""
_AS_WRITTEN = frozenset({"card", "tables", "house_rules", "choices"})
"""Their keys are the referee's or the rule set's own."""
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")


class Form(StrEnum):
    FLOOR = "floor"
    STORED = "stored"


def floor_name(name: str) -> str:
    return _RENAMED.get(name) or (name.rpartition("_")[0] if name.endswith(_ENDINGS) else name)


def in_floor_form(stored: Any, units: Units) -> Any:
    """Converts an answer to the floor's units. A part that names its own `units` is given in those."""
    if isinstance(stored, list):
        return [in_floor_form(each, units) for each in stored]
    if not isinstance(stored, dict):
        return stored
    units = Units(stored.get("units", units))

    def length(length_in: float) -> float:
        return _tidy(units.from_inches(length_in))

    holds_lengths = stored.get("is_length") is True or stored.get("kind") == "measurement"
    shown = {}
    for name, value in stored.items():
        if name.endswith("_in") or (holds_lengths and name in ("value", "full")):
            value = _each_number(value, length)
        elif name.endswith("_rad"):
            value = _each_number(value, _degrees)
        elif name == "legs":
            value = [[length(ahead), _degrees(turn), length(aside)] for ahead, turn, aside in value]
        elif name not in _AS_WRITTEN:
            value = in_floor_form(value, units)
        shown[floor_name(name)] = value
    return shown


def in_stored_form(sent: Any, kind: Any, units: Units) -> Any:
    """Converts what was sent, in either form, for a model or annotation. Faults are left for its checks."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return in_stored_form(sent, parts[0], units)
    if origin in (Union, types.UnionType):
        present = [part for part in parts if part is not types.NoneType]
        return in_stored_form(sent, present[0], units) if len(present) == 1 else sent
    if origin in (list, tuple) and isinstance(sent, list):
        return [in_stored_form(each, parts[0], units) for each in sent]
    if origin is dict and isinstance(sent, dict):
        return {key: in_stored_form(each, parts[1], units) for key, each in sent.items()}
    if isinstance(sent, dict) and isinstance(kind, type) and issubclass(kind, BaseModel):
        return _stored_fields(sent, kind, units)
    return sent


def _stored_fields(sent: dict[str, Any], model: type[BaseModel], units: Units) -> dict[str, Any]:
    stored = dict(sent)
    for name, field in model.model_fields.items():
        if name in stored:
            stored[name] = in_stored_form(stored[name], field.annotation, units)
        elif floor_name(name) in stored:
            convert = units.to_inches if name.endswith("_in") else math.radians
            stored[name] = _each_number(stored.pop(floor_name(name)), convert)
    if "legs" in model.model_fields and "skew_rad" not in sent and isinstance(sent.get("legs"), list):
        converters = (units.to_inches, math.radians, units.to_inches)
        stored["legs"] = [
            list(map(_each_number, leg, converters)) if isinstance(leg, list) and len(leg) == 3 else leg
            for leg in sent["legs"]
        ]
    return stored


def describe_floor_form(schemas: dict[str, Any]) -> None:
    """Rewrites the OpenAPI document's schemas, which come from the stored form's models."""
    for schema in schemas.values():
        fields = schema.get("properties", {})
        for name, field in fields.items():
            if name != floor_name(name):
                measure = "In the floor's units." if name.endswith("_in") else "In degrees."
                field.pop("title", None)
                field["description"] = f"{field.get('description', '')} {measure} Stored as `{name}`.".strip()
                for part in _parts(field):
                    for bound in _BOUNDS:
                        if part.get(bound):
                            del part[bound]
        if fields:
            schema["properties"] = {floor_name(name): field for name, field in fields.items()}
        if "required" in schema:
            schema["required"] = list(map(floor_name, schema["required"]))


def _parts(schema: Any) -> Iterator[dict[str, Any]]:
    if isinstance(schema, dict):
        yield schema
    if isinstance(schema, dict | list):
        for part in list(schema.values() if isinstance(schema, dict) else schema):
            yield from _parts(part)


def _each_number(value: Any, convert: Callable[[float], float]) -> Any:
    if isinstance(value, list):
        return [_each_number(each, convert) for each in value]
    if isinstance(value, dict):
        return {key: _each_number(each, convert) for key, each in value.items()}
    # Python's integers can be too large for a float. The model refuses those.
    is_number = isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300
    return convert(value) if is_number else value


def _degrees(angle_rad: float) -> float:
    return _tidy(math.degrees(angle_rad))


def _tidy(number: float) -> float:
    """Rounds a number, so that 1800 mm does not come back as 1800.0000000000002."""
    return round(number, 9)

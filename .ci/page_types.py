"""Writes the server's models as JSON Schema, from which the types in the pages' JSDoc are made.

So a field that is renamed in Python fails the check of any script that still uses it.
"""

import importlib
import json
import sys
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

# For each file of types, how the names of its models' modules begin.
MODULES: dict[str, str | tuple[str, ...]] = {
    "floor": ("server.floor.", "server.web.", "server.auth.session_routes"),
    "game": ("server.play.", "server.auth.pass_routes"),
    "review": "game.review.models",
    "setup": ("server.setup.", "server.checkup."),
    "hall": "server.setup.hall_maps",
    "plan": "server.setup.plans",
}


def as_sent(schema: Any) -> Any:
    """An answer has every field, defaults included. json2ts knows tuples only in their older form."""
    if isinstance(schema, list):
        return [as_sent(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {
        key: as_sent(value)
        for key, value in schema.items()
        if not (key == "title" and isinstance(value, str))
    }
    if "$ref" in kept:
        return {"$ref": kept["$ref"]}
    if "prefixItems" in kept:
        kept["items"] = kept.pop("prefixItems")
    if "properties" in kept:
        kept |= {"required": list(kept["properties"]), "additionalProperties": False}
    return kept


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    importlib.import_module("server.app")  # which loads every route, and so every model
    for name, starts in MODULES.items():
        modules = [module for key, module in sys.modules.items() if key.startswith(starts)]
        found = (each for module in modules for key, each in vars(module).items() if key[0] != "_")
        models = dict.fromkeys(e for e in found if isinstance(e, type) and issubclass(e, BaseModel))
        own = [each for each in models if each.__module__.startswith(starts)]
        schema = as_sent(models_json_schema([(each, "serialization") for each in own])[1])
        every = {key: {"$ref": f"#/$defs/{key}"} for key in schema["$defs"]}
        (folder / f"{name}.json").write_text(json.dumps(schema | {"title": "All", "properties": every}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

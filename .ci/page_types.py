"""Writes the API's models, and each route's answer, as the JSON Schema behind the pages' types.

So a field or a route that is renamed in Python fails the check of any script that still uses it.
"""

import json
import sys
from pathlib import Path
from typing import Any

from flask_openapi.blueprint import APIBlueprint
from flask_openapi.openapi import OpenAPI

import server.app  # noqa: F401 (it loads every route)


def as_sent(schema: Any) -> Any:
    """Returns a schema with every field required, as in an answer, and tuples as json2ts knows them."""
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
    elif "items" in kept:
        kept = {"type": "array", "items": kept["items"]}
    if "properties" in kept:
        kept |= {"required": list(kept["properties"]), "additionalProperties": False}
    return kept


def main(folder: Path) -> None:
    # The published document is no use here: it gives a game in the floor's units, not in inches.
    app = OpenAPI("pages")
    for name, module in sorted(sys.modules.items()):
        for routes in vars(module).values() if name.startswith("server.") else ():
            if isinstance(routes, APIBlueprint) and routes.name not in app.blueprints:
                app.register_api(routes)
    answers = {
        f"{method.upper()} {path.removeprefix('/api')}": content["application/json"]["schema"]
        for path, operations in app.api_doc["paths"].items()
        for method, operation in operations.items()
        for status, answer in operation["responses"].items()
        if status.startswith("2")
        and "schema" in (content := answer.get("content", {})).get("application/json", {})
    }
    answers["refusal"] = {"$ref": "#/components/schemas/Refusal"}
    schema = as_sent({"properties": answers, "$defs": app.api_doc["components"]["schemas"]})
    folder.mkdir(parents=True, exist_ok=True)
    text = json.dumps(schema | {"title": "Answers"}).replace("#/components/schemas/", "#/$defs/")
    (folder / "api.json").write_text(text)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

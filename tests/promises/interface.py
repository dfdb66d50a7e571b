"""What outside programs can lean on. Run as a module, it adds whatever is new to interface.json."""

import dataclasses
import enum
import functools
import importlib
import inspect
import json
import tempfile
from pathlib import Path

import click
from pydantic import BaseModel

from foretop.cli import main
from server import Access, close_games, create_app
from vision.lookout import Lookout, Watch

SNAPSHOT = Path(__file__).with_name("interface.json")
ROOT = Path(__file__).parents[2]
PACKAGES = ("calibration", "foretop", "game", "rules", "server", "tabletop", "vision")


def commands():
    """Each command's arguments in order, then its flags. A trailing ? marks what may be left out."""
    found = {}
    for name in main.list_commands(None):
        parameters = sorted(main.get_command(None, name).params, key=lambda p: isinstance(p, click.Option))
        found[f"foretop {name}"] = [
            word + ("" if each.required else "?")
            for each in parameters
            for word in (*each.opts, *each.secondary_opts)
        ]
    return found


def routes():
    """Each route's query, and the outermost fields of its body and (after >) of its answer."""
    with tempfile.TemporaryDirectory() as folder:
        app = create_app(Lookout(Watch(None)), Access(Path(folder)), Path(folder))
        document = app.test_client().get("/api/openapi.json").json
        close_games(app)

    def fields(part):
        schema = part.get("content", {}).get("application/json", {}).get("schema", {})
        for each in schema.get("anyOf", schema.get("oneOf", [schema]))[:1]:
            schema = document["components"]["schemas"].get(each.get("$ref", "").rpartition("/")[2], each)
        return {name: name in schema.get("required", ()) for name in schema.get("properties", ())}

    found = {
        f"{method} {rule.rule}": []
        for rule in app.url_map.iter_rules()
        if "<" not in rule.rule
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }
    for path, methods in document["paths"].items():
        for method, route in methods.items():
            query = {p["name"]: p.get("required") for p in route.get("parameters", ()) if p["in"] == "query"}
            sent = query | fields(route.get("requestBody", {}))
            found[f"{method.upper()} {path}"] = [
                *(f"*{name}{'' if required else '?'}" for name, required in sent.items()),
                *(f">{name}?" for name in fields(route["responses"].get("200", {}))),
            ]
    return found


def arguments(function):
    """In order. One that starts with * can be given only by name."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return []
    return [
        ("*" if each.kind is each.KEYWORD_ONLY else "")
        + each.name
        + ("" if each.default is each.empty else "?")
        for each in parameters
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD) and each.name not in ("self", "cls")
    ]


def is_ours(thing):
    return (getattr(thing, "__module__", None) or "").partition(".")[0] in PACKAGES


def members(kind):
    found = {}
    if issubclass(kind, enum.Enum):
        found = dict.fromkeys(kind.__members__, ())
    elif issubclass(kind, BaseModel):
        found = dict.fromkeys(kind.model_fields, ())
    elif dataclasses.is_dataclass(kind):
        found = {field.name: () for field in dataclasses.fields(kind)}
    for base in filter(is_ours, kind.__mro__):
        for name, member in vars(base).items():
            if isinstance(member, property | functools.cached_property):
                found[name] = ()
            elif inspect.isroutine(member) and is_ours(member):
                found[name] = arguments(getattr(kind, name))
    return {name: list(words) for name, words in found.items() if not name.startswith("_")}


def names():
    found = {}
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        if "\n__all__ = " not in path.read_text():
            continue
        module = importlib.import_module(
            ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        )
        for name in module.__all__:
            thing, full = getattr(module, name), f"{module.__name__}.{name}"
            is_class = inspect.isclass(thing) and is_ours(thing)
            is_called = inspect.isfunction(thing) or (is_class and not issubclass(thing, enum.Enum))
            found[full] = arguments(thing) if is_called else []
            if is_class:
                found |= {f"{full}.{member}": words for member, words in members(thing).items()}
    return found


def today():
    return {name: " ".join(words) for name, words in (commands() | routes() | names()).items()}


def breaks(promised, offered):
    """Each way in which a program written for `promised` could fail against `offered`."""
    for name, words in promised.items():
        if name not in offered:
            yield f"{name} has gone"
            continue
        old, new = ({w.rstrip("?"): w.endswith("?") for w in each.split()} for each in (words, offered[name]))
        yield from (f"{name} has lost {word}" for word in old if word not in new)
        yield from (f"{name} now needs {word}" for word in new if not new[word] and old.get(word, True))
        placed, now_placed = ([w for w in each if w[0] not in "*->"] for each in (old, new))
        if set(placed) <= set(now_placed) and now_placed[: len(placed)] != placed:
            yield f"{name} takes its arguments in another order"


if __name__ == "__main__":
    offered = today()
    if broken := list(breaks(json.loads(SNAPSHOT.read_text()), offered)):
        raise SystemExit("\n".join(broken))
    SNAPSHOT.write_text(json.dumps(offered, indent=0, sort_keys=True) + "\n")

"""Whatever a release's manual showed still exists. `manual/` has a folder for each release, never remade.

tests/test_manual.py runs each release's snippets, and the tests of examples/ also run each release's copies.
"""

import dataclasses
import inspect
import pkgutil
import re
from types import SimpleNamespace

import pytest

from foretop.cli import main
from server import Access, close_games, create_app
from tests.support.manuals import RELEASES
from vision.lookout import Lookout, Watch


def lines(name):
    return sorted({line for release in RELEASES for line in (release / name).read_text().splitlines()})


@pytest.mark.parametrize("line", lines("commands.txt"), ids=lambda line: line.split()[0])
def test_a_command_has_its_flags(line):
    name, *flags = line.split()
    offered = {
        flag for each in main.get_command(None, name).params for flag in each.opts + each.secondary_opts
    }
    assert set(flags) <= offered


def test_every_route_is_served(tmp_path):
    demo = SimpleNamespace(playing=False)
    app = create_app(Lookout(Watch(None, None, None)), Access(tmp_path), tmp_path, demo=demo)
    close_games(app)
    served = {
        f"{method} {re.sub('<.*?>', '{}', rule.rule)}"
        for rule in app.url_map.iter_rules()
        for method in rule.methods
    }
    assert [route for route in lines("routes.txt") if re.sub("{.*?}", "{}", route) not in served] == []


def has_member(owner, name):
    """A field, or an attribute that `__init__` sets, is not found on the class itself."""
    if hasattr(owner, name) or name in getattr(owner, "model_fields", ()):
        return True
    if dataclasses.is_dataclass(owner) and name in {field.name for field in dataclasses.fields(owner)}:
        return True
    classes = [
        each for each in getattr(owner, "__mro__", ()) if each.__module__ not in ("builtins", "abc", "typing")
    ]
    return any(
        name in inspect.get_annotations(each) or re.search(rf"self\.{name}\b.*=", inspect.getsource(each))
        for each in classes
    )


def test_every_python_name_can_be_imported():
    missing = []
    for name in lines("names.txt"):
        owner, _, member = name.rpartition(".")
        if not has_member(pkgutil.resolve_name(owner), member):
            missing.append(name)
    assert missing == []

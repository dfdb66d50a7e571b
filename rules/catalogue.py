"""The rule sets, by name."""

from importlib import import_module
from typing import Any

from rules.interface import RuleSet
from tabletop import InputError

RULE_SETS = ("sampson",)


def rule_set(name: str) -> RuleSet[Any]:
    """Raises `InputError` if there is none of that name."""
    if name not in RULE_SETS:
        raise InputError(f"There are no rules called {name[:40]!r}. Choose from: {', '.join(RULE_SETS)}.")
    found: RuleSet[Any] = import_module(f"rules.{name}.rule_set").RULES
    return found

"""Reads the options and switches that a scenario has chosen."""

from collections.abc import Mapping, Sequence

from rules.scenario import HouseRule
from tabletop import InputError


def read_house_rules(offered: Sequence[HouseRule], chosen: Mapping[str, bool | float]) -> dict[str, float]:
    """Returns the value of each house rule that is in force."""
    known = {rule.name: rule for rule in offered}
    values: dict[str, float] = {}
    for name, value in chosen.items():
        if name not in known:
            raise InputError(f"There is no house rule called {name!r}. Choose from: {', '.join(known)}.")
        rule = known[name]
        if rule.suggested is None or isinstance(value, bool):
            if value:
                values[name] = rule.suggested or 1
        elif rule.least <= value <= rule.most:
            values[name] = value
        else:
            raise InputError(
                f"The house rule {name} cannot be {value:g}. Give a number from {rule.least:g} to "
                f"{rule.most:g}."
            )
    return values

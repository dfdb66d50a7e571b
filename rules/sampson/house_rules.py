"""The switches that change a ruling's default."""

from collections.abc import Mapping

from rules.scenario import HouseRule
from tabletop import InputError

HOUSE_RULES = tuple(
    HouseRule(name=name, ruling=ruling, suggested=suggested, description=description)
    for name, ruling, suggested, description in (
        ("simultaneous_fire", "SR1", None, "Guns fire as they stood before this turn's shells landed."),
        ("hull_margin", "SR4", 0.5, "A fall within this many inches of the hull hits."),
        ("ignore_arcs", "SR6", None, "Every turret bears all round."),
        ("row_66", "SR11", 5, "A score of 66 costs this many DP, not 66."),
        ("no_backfire", "SR12", None, "A starred row is a dud, and harms nobody."),
        ("arming_run", "SR21", None, "A torpedo is harmless in the turn of its launch."),
        ("no_friendly_torpedoes", "SR22", None, "Torpedoes pass under their own side's ships."),
        ("spot_on_equal", "SR27", None, "A roll equal to the chance spots too."),
        ("ignore_spotting", "SR30", None, "Everything that is not submerged is seen, without a roll."),
        ("splash_error", "SR31", 6, "Splash markers stray by up to this many inches, not 2."),
        ("computed_torpedoes", "SR32", None, "The computed run governs, wherever the dowel lies."),
    )
)


def read_house_rules(chosen: Mapping[str, bool | float]) -> dict[str, float]:
    """The value of each rule that is in force."""
    known = {rule.name: rule for rule in HOUSE_RULES}
    values: dict[str, float] = {}
    for name, value in chosen.items():
        if name not in known:
            raise InputError(f"There is no house rule called {name!r}. Choose from: {', '.join(known)}.")
        suggested = known[name].suggested
        if suggested is None or isinstance(value, bool):
            if value:
                values[name] = suggested or 1
        elif 0 <= value <= 999:
            values[name] = value
        else:
            raise InputError(f"The house rule {name} cannot be {value:g}. Give a number from 0 to 999.")
    return values

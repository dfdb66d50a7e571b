"""Resolves damage rolls, their effects, and rallies (H11 to H16)."""

from collections.abc import Iterable

from rules.hms import grid
from rules.hms.actions import MOST_DICE, Rally
from rules.hms.state import Clerk, SeaFight, Vessel, effects_of, rows_for
from rules.toolkit import Book, Sight, first_of
from tabletop.wording import counted

RALLY_FAILS = "The rally mends nothing."
_REACH = {"good": 12, "poor": 10}
_STATES = {
    "disorder": ("disordered", "is in disorder"),
    "sail damage": ("sail_damage", "has damaged her sails"),
    "dead in water": ("stopping", "will be dead in the water next turn"),
    "sinking": ("sinking", "is sinking"),
    "break off": ("breaking_off", "breaks off"),
    "strike": ("struck", "strikes her colours"),
}
_CRITICALS = {
    "dead in water": "lay dead in the water",
    "sinking": "began to sink",
    "break off": "broke off",
    "strike": "struck her colours",
}


def reach(ship: Vessel) -> int:
    return _REACH[ship.grades["combat"]]


def reaches(book: Book, ship: Vessel, line: Sight) -> bool:
    return grid.squares(book, line) <= reach(ship)


def hit(clerk: Clerk, ship: Vessel, part: str, hits: int, cause: str, by: int | None = None) -> None:
    ship.hull_hits += hits * (part == "hull")
    ship.crew_hits += hits * (part == "crew")
    ship.hit_by = by if hits and by is not None else ship.hit_by
    clerk.wound(ship, hits, cause, by)
    clerk.report(f"{counted(hits, f'{part} hit')} on {ship.name}." if hits else f"No hits on {ship.name}.")


def suffer(clerk: Clerk, ship: Vessel, effects: Iterable[str], occasion: str) -> None:
    """Applies a table's effects. `occasion` names any further dice, and the combat that `again` means."""
    for effect in effects:
        if effect == "strike or break off":
            effect = "strike" if ship.under_fire or "fight" in ship.duties else "break off"
        if effect in _STATES and not getattr(ship, _STATES[effect][0]):
            setattr(ship, _STATES[effect][0], True)
            clerk.report(f"{ship.name} {_STATES[effect][1]}.")
            if effect in _CRITICALS:
                clerk.milestone("critical", ship, effect=_CRITICALS[effect])
        elif effect == "again":
            ship.again = occasion
            clerk.report(f"{ship.name} must {'fire' if occasion == 'guns' else 'fight'} again next turn.")
        elif effect in ("hull hit", "crew hit"):
            hit(clerk, ship, effect.split()[0], 1, "a mishap")
        elif effect == "damage rolls":
            roll_for_damage(clerk, ship, occasion)
        elif effect == "crew roll":
            _roll(clerk, ship, "crew", f"{occasion}/shaken")


def roll_for_damage(clerk: Clerk, ship: Vessel, occasion: str) -> None:
    for part in ("hull", "crew"):
        _roll(clerk, ship, part, occasion)


def _roll(clerk: Clerk, ship: Vessel, part: str, occasion: str) -> None:
    dice = min(ship.hull_hits if part == "hull" else ship.crew_hits, MOST_DICE)
    ones = clerk.throw(
        "H11", f"{occasion}/{ship.tag}/{part}", f"{ship.name}'s {part} damage", dice, side=ship.side
    ).count(1)
    suffer(
        clerk,
        ship,
        effects_of(clerk, f"{part}_damage", "H11", ship.grades[part], ones, f"{part.title()} ones"),
        occasion,
    )


def why_no_rally(state: SeaFight, ship: Vessel) -> str | None:
    return first_of(
        (state.phase != "rally", "Rallies come last, after melee and the damage rolls."),
        ("rally" in ship.duties, "She has rallied this turn."),
    ) or state.why_busy(ship, "rally")


def needs_rally(ship: Vessel) -> bool:
    troubles = (getattr(ship, field) for field, _ in _STATES.values())
    return bool(ship.hull_hits or ship.crew_hits or ship.rallying or any(troubles))


def rally(clerk: Clerk, action: Rally) -> None:
    ship = clerk.state.fighter(action.ship, action.side)
    clerk.declare("rally", "H13", f"{ship.name} tries to rally.")
    clerk.forbid(why_no_rally(clerk.state, ship), force=action.force)
    rolls, grade = (
        clerk.throw("H3", "rally", f"{ship.name}'s rally", action.dice, side=ship.side),
        ship.grades["control"],
    )
    ship.duties |= {"rally"}
    fixes = effects_of(clerk, "rally", "H13", grade, rolls.count(6), "Sixes")
    repairs = sum(row[f"{grade}_repairs"] for row in rows_for(clerk.book, "rally", rolls.count(6)))
    if fixes and ship.sail_damage:
        ship.sail_damage = False
        clerk.report("Her sails are mended.")
    if "fix all" in fixes:
        _fix_all(clerk, ship)
    part = f"{action.mend}_hits"
    if mended := min(repairs, getattr(ship, part)):
        setattr(ship, part, getattr(ship, part) - mended)
        clerk.report(f"She repairs {counted(mended, f'{action.mend} hit')}.")
    if ship.sinking and (repairs or "fix all" in fixes):
        ship.kept_afloat, ship.sinking = True, ship.hull_hits > 0
        clerk.report("She stays afloat for this turn." if ship.sinking else "She is saved.")
    if len(clerk.draft.announcements) == 1:
        clerk.report(RALLY_FAILS)
    suffer(clerk, ship, effects_of(clerk, "rally_ones", "H14", grade, rolls.count(1), "Ones"), "rally")


def _fix_all(clerk: Clerk, ship: Vessel) -> None:
    ship.disordered = ship.stopping = False
    clerk.report("Order is restored.")
    if not ship.struck and not ship.breaking_off:
        return
    lines = (
        (foe, grid.sight(clerk.state, clerk.floor, foe.tag, ship.tag))
        for foe in clerk.state.foes(ship)
        if not foe.struck
    )
    pursued = any(line and line.off_bow_deg <= 45 and reaches(clerk.book, foe, line) for foe, line in lines)
    if why := first_of(
        (ship.has_recovered, "has recovered once already"),
        (ship.under_fire, "is under fire"),
        (pursued, "is pursued"),
    ):
        clerk.step("note", "H16", f"She cannot return to the fight, because she {why}")
    else:
        ship.struck, ship.breaking_off, ship.has_recovered = False, False, True
        clerk.report("She returns to the fight.")

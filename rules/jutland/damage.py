"""Crosses off boxes, and applies criticals (J9, J10, J15)."""

from dataclasses import replace

from rules.errors import RefusalError
from rules.jutland.actions import CrossOff
from rules.jutland.state import BATTERIES, BOXES, HANDS, Clerk, FleetAction, Warship
from tabletop.wording import counted, listed

_ENDS = ("aft", "fore")
_CRITICALS = {
    "magazine": "reached a magazine",
    "flooding": "holed her below the waterline",
    "steering": "jammed her steering",
    "turret": "knocked out a turret",
    "engines": "damaged her engines",
}


def _lightest(ship: Warship, hand: str) -> tuple[str, ...]:
    side_guns = (f"{battery}_{hand}" for battery in BATTERIES[:0:-1])
    return next(((box,) for box in side_guns if ship.full[box]), _ENDS)


def eligible(ship: Warship) -> list[str]:
    """Returns the boxes that may go next, the least missed first (JR7)."""
    if ship.turrets_owed and ship.fore + ship.aft:
        return [box for box in _ENDS if ship.left(box)]
    if not ship.owed:
        return []
    engaged = ship.owed[0].engaged
    hands = [
        hand for hand in HANDS if engaged in (hand, "either") and any(map(ship.left, _lightest(ship, hand)))
    ]
    guns = [f"{battery}_{hand}" for battery in BATTERIES[:0:-1] for hand in hands] + list(_ENDS * bool(hands))
    # A ship with only main guns keeps them until she must choose between them and sinking.
    early = [box for box in guns if box not in _ENDS or ship.protection == 1]
    return [box for box in dict.fromkeys((*early, "protection", *guns)) if ship.left(box)]


def why_not_now(state: FleetAction) -> str | None:
    return (
        "Fire is simultaneous, so damage is marked when all guns have fired."
        if state.phase == "fire"
        else None
    )


def cross_off(clerk: Clerk, action: CrossOff) -> None:
    ship = clerk.state.fighter(action.ship, action.side)
    clerk.open("damage", "J9")
    clerk.forbid(why_not_now(clerk.state), force=action.force)
    if not (allowed := eligible(ship)):
        raise RefusalError(f"{ship.name} has nothing to cross off.")
    if action.box and action.box not in allowed:
        raise RefusalError(
            f"That box cannot take it. Choose from: {listed([BOXES[box].lower() for box in allowed], 'or')}."
        )
    before, by = {box: ship.left(box) for box in BOXES}, ship.owed[0].by if ship.owed else None
    while ship.protection and (allowed := eligible(ship)):
        by = _cross(ship, action.box or allowed[0]) or by
        if action.box:
            break
    lost = [
        f"{count - ship.left(box)} {BOXES[box].lower()}"
        for box, count in before.items()
        if count != ship.left(box)
    ]
    clerk.report(f"{ship.name} loses {listed(lost)}.")
    _see_if_she_floats(clerk, ship, "gunfire", by)


def _cross(ship: Warship, box: str) -> int | None:
    """Returns who did it."""
    if ship.turrets_owed and ship.fore + ship.aft:
        ship.turrets_owed -= 1
        setattr(ship, box, max(ship.left(box) - ship.turret, 0))
        return None
    owed, hand = ship.owed[0], box.rpartition("_")[2]
    setattr(ship, box, ship.left(box) - 1)
    rest = replace(owed, boxes=owed.boxes - 1, engaged=hand if hand in HANDS else owed.engaged)
    ship.owed = (rest,) * (rest.boxes > 0) + ship.owed[1:]
    return owed.by


def flood(clerk: Clerk, ship: Warship, boxes: int, cause: str, by: int) -> None:
    ship.protection = max(ship.protection - boxes, 0)
    clerk.wound(ship, boxes, cause, by, ship.protection)
    clerk.report(f"{ship.name} loses {boxes} protection.")
    _see_if_she_floats(clerk, ship, cause, by)


def _see_if_she_floats(clerk: Clerk, ship: Warship, cause: str, by: int | None) -> None:
    if not ship.protection:
        ship.owed, ship.turrets_owed = (), 0
        clerk.sink(ship, cause, by)


def suffer_criticals(clerk: Clerk, ship: Warship) -> None:
    criticals, ship.criticals = ship.criticals, ()
    for roll, by in criticals:
        if not ship.afloat:
            return
        row = clerk.book.tables["criticals"].covering(roll)
        clerk.open("critical", "J15")
        clerk.step("row", "J15", f"{roll}: {row['effect']}")
        clerk.milestone("critical", ship, by, _CRITICALS.get(row["effect"], "wrecked her fire control"))
        match row["effect"]:
            case "magazine":
                clerk.sink(ship, "a magazine explosion", by, "blows up")
            case "flooding":
                flood(clerk, ship, row["amount"], "flooding", by)
            case "steering":
                ship.jammed = max(ship.jammed, row["amount"])
                clerk.report(f"{ship.name}'s steering is jammed for {counted(row['amount'], 'move')}.")
            case "turret":
                ship.turrets_owed += row["amount"]
                clerk.report(f"{ship.name} must cross off {counted(row['amount'], 'turret')}.")
            case "engines":
                ship.speed = max(ship.speed - row["amount"], 0)
                clerk.report(f"{ship.name}'s speed falls to {ship.speed}.")
            case _:
                ship.fire_control_hit = True
                clerk.report(f"{ship.name}'s fire control is wrecked.")

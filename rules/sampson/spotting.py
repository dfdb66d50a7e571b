"""Who has seen whom (S23, SR27 to SR30)."""

import math

from rules.dice import Roll
from rules.errors import RefusalError
from rules.floor import Floor
from rules.results import SpottingFact
from rules.sampson.actions import Spot
from rules.sampson.state import Ship, State
from rules.sampson.umpire import Umpire, fix_of


def is_visible(state: State, ship: Ship) -> bool:
    return ship.in_play(state.turn) and ship.depth != "submerged"


def _kind(ship: Ship) -> str:
    if ship.card.is_submarine:
        return "periscope" if ship.depth == "periscope" else "submarine"
    return "aircraft" if ship.card.is_aircraft else "ship"


def factors(state: State, observer: Ship, target: Ship, range_in: float) -> dict[str, int]:
    """The percentages that add up to a chance."""
    tables = state.book.tables
    return {
        "observer": tables.factors["spotting_observer"][_kind(observer)],
        "target": tables.factors["spotting_target"][_kind(target)],
        "weather": tables.factors["spotting_weather"][state.weather],
        "range": tables.row("spotting_range", math.ceil(range_in - 1e-9)).modifier,
    }


def best_lookout(state: State, floor: Floor, side: str, target: Ship) -> tuple[int, Ship, float] | None:
    """A side's best chance, who has it and at what range, among the ships that the floor shows."""
    seen = fix_of(state, floor, target)
    ranges = [
        (ship, math.dist(fix.point_in, seen.point_in))
        for ship in state.ships.values()
        if seen and ship.side == side and is_visible(state, ship) and (fix := fix_of(state, floor, ship))
    ]
    chances = [(sum(factors(state, ship, target, far).values()), ship, far) for ship, far in ranges]
    return max(chances, key=lambda each: (each[0], -each[2]), default=None)


def _mark(umpire: Umpire, side: str, ship: Ship, *, spotted: bool) -> None:
    if ((side, ship.tag) in umpire.state.spotted) != spotted:
        umpire.change(spotted=umpire.state.spotted ^ {(side, ship.tag)})
        umpire.fact(SpottingFact(side=side, ship=ship.tag, spotted=spotted))
        umpire.tell_side(
            side, f"{ship.name} is spotted." if spotted else f"Contact with {ship.name} is lost."
        )


def _look(umpire: Umpire, looks: list[tuple[Ship, Ship, float]]) -> None:
    """Rolls for each observer, target and range."""
    rolls = [
        Roll(key=f"spot/{who.side}/{what.tag}", label=f"{who.side} seeks {what.name}", sides=100, secret=True)
        for who, what, _ in looks
    ]
    for (observer, target, range_in), value in zip(looks, umpire.roll_together("S23", rolls), strict=True):
        parts = factors(umpire.state, observer, target, range_in)
        chance = sum(parts.values())
        spotted = value < chance + ("spot_on_equal" in umpire.book.house_rules)
        working = ", ".join(f"{name} {percent:+}" for name, percent in parts.items())
        who = f"{observer.name} seeks {target.name} at {umpire.book.length(range_in)}"
        umpire.step("row", "S23", f"{who} ({working}): {value} against {chance}", chance)
        if spotted:
            _mark(umpire, observer.side, target, spotted=True)


def start_turn(umpire: Umpire) -> None:
    """Contact is dropped only here, so a boat that dived and one that was secretly sunk look alike."""
    before, looks, unmeasured = umpire.state, [], False
    draft = umpire.open("spotting", "S23")
    for side in umpire.book.sides:
        for ship in before.ships.values():
            if ship.side == side or ship.known_sunk:
                continue
            if not is_visible(before, ship) or "ignore_spotting" in umpire.book.house_rules:
                _mark(umpire, side, ship, spotted=is_visible(before, ship))
            elif (side, ship.tag) not in before.spotted:
                if best := best_lookout(before, umpire.floor, side, ship):
                    looks.append((best[1], ship, best[2]))
                unmeasured |= fix_of(before, umpire.floor, ship) is None
    _look(umpire, looks)
    if unmeasured:
        umpire.warn("The floor does not show every ship. Spot the rest by eye, or from taped ranges (S23).")
    draft.summary = f"New sightings: {len(umpire.state.spotted - before.spotted) or 'none'}."


def spot(umpire: Umpire, action: Spot) -> None:
    ship = umpire.ship(action.ship)
    if action.side not in umpire.book.sides or action.side == ship.side:
        raise RefusalError(f"{ship.name} is not an enemy of any side called {action.side}.")
    if (action.observer is None) != (action.taped_range_in is None):
        raise RefusalError("To roll for spotting, give both the observer and the taped range.")
    draft = umpire.open("spotting", "S23")
    if action.observer is None or action.taped_range_in is None:
        _mark(umpire, action.side, ship, spotted=action.spotted)
    else:
        observer = umpire.own_ship(action.observer, action.side)
        if not is_visible(umpire.state, observer) or not is_visible(umpire.state, ship):
            raise RefusalError("Both ships must be in play, and neither submerged (SR30).")
        _look(umpire, [(observer, ship, action.taped_range_in)])
    has = "has" if (action.side, ship.tag) in umpire.state.spotted else "has not"
    draft.summary = f"{action.side} {has} spotted {ship.name}."

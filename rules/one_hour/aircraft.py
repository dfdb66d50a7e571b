"""Resolves strikes by aircover and from airfields (O12, O15)."""

from collections import Counter
from collections.abc import Iterator

from rules.controls import Order
from rules.errors import RefusalError
from rules.one_hour import attacks, hits, pools
from rules.one_hour.actions import AirfieldStrike, AirStrike, CallAircraft
from rules.one_hour.state import Clerk, Engagement, Unit
from rules.toolkit import first_of
from rules.toolkit.orders import choice, order
from tabletop.wording import counted

_AIRFIELD_ATTACKS = 8


def _battleships(state: Engagement) -> Counter[str]:
    return Counter(ship.side for ship in state.ships.values() if ship.kind == "battleship")


def _why_no_call(state: Engagement, side: str) -> str | None:
    fleets, go = _battleships(state), state.present_go
    present = any(ship.kind == "battleship" and ship.side != side for ship in state.afloat())
    return first_of(
        ("aircover" not in state.book.options, "This game has no aircover."),
        (fleets[side] >= max(fleets.values(), default=0), "Aircover is for the side with fewer battleships."),
        (state.air_strikes is not None, "The aircraft have been called already."),
        (not present, "The aircraft come only once an enemy battleship is present."),
        (go is None or go.side != side, f"It is not {side}'s go."),
    )


def _open_to_the_air(state: Engagement, side: str) -> list[int]:
    ships = (state.unit_at(tag) for tag in attacks.targets(state, side))
    return [ship.tag for ship in ships if ship.seen and not ship.submerged and ship.melee_with is None]


def call(clerk: Clerk, action: CallAircraft) -> None:
    clerk.state.require_play()
    clerk.open("aircraft", "O12")
    clerk.forbid(_why_no_call(clerk.state, action.side), force=action.force)
    strikes = (clerk.roll("O12", "targets", "Aircover", 6, action.side) + 1) // 2
    clerk.state.air_strikes, clerk.state.air_side = strikes, action.side
    clerk.report(f"{action.side}'s aircraft may strike {counted(strikes, 'target')}.")


def _attack(
    clerk: Clerk, side: str, tag: int, attack: str, rule: str, by: int | None, *, force: bool
) -> None:
    target = attacks.check_target(clerk.state, side, tag)
    clerk.forbid(
        None if tag in _open_to_the_air(clerk.state, side) else "Aircraft cannot get at that.", force=force
    )
    clerk.report(f"{side}'s aircraft strike at {clerk.state.called(tag)}.")
    scored = hits.score(
        clerk, pools.from_the_air(clerk.book, attack, target), rule, "hit", "The air strike", side
    )
    attacks.land_hits(clerk, tag, scored, "aircraft", by)


def strike(clerk: Clerk, action: AirStrike) -> None:
    state = clerk.state
    clerk.open("shot", "O12")
    if not state.air_strikes or state.air_side != action.side:
        raise RefusalError(f"{action.side} has no aircraft overhead.")
    clerk.forbid(
        "Each target is struck only once." if action.target in state.air_targets else None, force=action.force
    )
    attack = "aircraft" if _battleships(state)[action.side] else "aircraft, with no battleship"
    _attack(clerk, action.side, action.target, attack, "O12", None, force=action.force)
    state.air_strikes, state.air_targets = state.air_strikes - 1, state.air_targets | {action.target}


def _why_grounded(state: Engagement, field: Unit) -> str | None:
    return pools.why_she_holds_fire(state, field) or first_of(
        (field.kind != "airfield", f"{field.name} is not an airfield."),
        (field.strikes >= _AIRFIELD_ATTACKS, "It has made its eight attacks."),
        (state.turn - field.last_strike_turn < 2, "An airfield strikes only in alternate turns."),
    )


def from_airfield(clerk: Clerk, action: AirfieldStrike) -> None:
    field = clerk.state.fighter(action.firer, action.side)
    clerk.open("shot", "O15")
    clerk.forbid(_why_grounded(clerk.state, field), force=action.force)
    _attack(clerk, action.side, action.target, "airfield", "O15", field.tag, force=action.force)
    field.strikes, field.last_strike_turn = field.strikes + 1, clerk.turn


def orders(state: Engagement) -> Iterator[Order]:
    for side in state.book.sides:
        names = {tag: state.called(tag) for tag in _open_to_the_air(state, side)}
        fresh = {tag: name for tag, name in names.items() if tag not in state.air_targets}
        if not _why_no_call(state, side):
            yield order(
                "Call the aircraft", CallAircraft(side=side), note="Once a game: half a D6 of targets."
            )
        if state.air_strikes and state.air_side == side and fresh:
            first = next(iter(fresh))
            yield order(
                "Air strike",
                AirStrike(side=side, target=first),
                choice("target", "Target", fresh, first),
                note=f"{state.air_strikes} left.",
                due=True,
            )
        for field in (
            ship for ship in state.afloat() if ship.kind == "airfield" and ship.side == side and names
        ):
            first = next(iter(names))
            action = AirfieldStrike(side=side, firer=field.tag, target=first)
            yield order(
                "Air strike",
                action,
                choice("target", "Target", names, first),
                obstacle=_why_grounded(state, field),
            )

"""Resolves fallen masts, starting headings and lookouts (P7, P8, P12, P13)."""

from rules.errors import RefusalError
from rules.sailpower.actions import MastFalls, Punish, RollHeadings, Spyglass
from rules.sailpower.state import Clerk, Cruise, SailingShip, value
from rules.toolkit import first_of
from tabletop.wording import counted

_LEVELS = ("nothing", "size and heading", "type and guns", "true colours", "everything")
_SIZES = {
    "small": "small",
    "medium": "of middling size",
    "frigate": "of a frigate's size",
    "larger": "very large",
}


def mast_falls(clerk: Clerk, action: MastFalls) -> None:
    ship = clerk.state.fighter(action.ship)
    if not ship.masts:
        raise RefusalError(f"{ship.name} has no mast standing.")
    at_risk = lost = ship.aloft // ship.masts
    clerk.declare(
        "mast",
        "P7",
        f"{clerk.state.called(ship.tag)} loses a mast, with {counted(at_risk, 'man', 'men')} on it.",
    )
    clerk.milestone("critical", ship, effect="lost a mast")
    if at_risk and "mast_rescue" in clerk.book.options:
        tenths = (clerk.roll("P7", "rescue", "The rescue", 20, ship.side) - 1) % 10 + 1
        clerk.step("row", "PR5", f"{tenths}0% of {at_risk}, rounded down")
        lost -= at_risk * tenths // 10
        clerk.report(f"{at_risk - lost} saved, and {lost} lost.")
    ship.masts, ship.aloft, ship.crew = ship.masts - 1, ship.aloft - at_risk, max(ship.crew - lost, 0)


def roll_headings(clerk: Clerk, _: RollHeadings) -> None:
    if "random_headings" not in clerk.book.options:
        raise RefusalError("This game has no random headings.")
    if clerk.turn or clerk.state.headings_rolled:
        raise RefusalError("Starting headings are rolled once, before the first turn.")
    announce_headings(clerk)


def announce_headings(clerk: Clerk) -> None:
    clerk.open("headings", "P8")
    clerk.state.headings_rolled = True
    for ship in clerk.state.afloat():
        row = clerk.book.tables["wind"].covering(
            clerk.roll("P8", f"heading/{ship.tag}", f"{ship.name}'s heading", 20, ship.side)
        )
        clerk.report(f"{clerk.state.called(ship.tag)} starts on {row['heading']:03}°.")


def why_no_look(state: Cruise, ship: SailingShip) -> str | None:
    return first_of(
        ("spotting" not in state.book.options, "This game has no spotting."),
        (ship.passage, "Lookouts roll before she moves."),
        (ship.looks >= ship.lookouts, "Every lookout has rolled this turn."),
    )


def look(clerk: Clerk, action: Spyglass) -> None:
    state, book = clerk.state, clerk.book
    ship, target = (
        state.fighter(action.ship, action.side),
        None if action.target is None else state.ships.get(action.target),
    )
    if action.target is not None and target not in state.foes(ship):
        raise RefusalError(f"{ship.side} has no stranger with tag {action.target} to look at.")
    result = clerk.open("spotting", "P12")
    clerk.forbid(why_no_look(state, ship), force=action.force)
    total: float = clerk.roll("P12", "look", f"{ship.name}'s lookout", 20, ship.side)
    ship.looks += 1
    if total == 1:
        ship.blunders |= {(ship.looks, state.turn)}
    for holds, rule, reason, bonus in (
        (action.aloft, "P15", "Vantage", value(book, "vantage")),
        (ship.crack, "P15", "Crack crew", value(book, "crack crew")),
        (ship.navy == "dutch", "P9", "Dutch", 3),
        (ship.punished, "P13", "After a punishment", 4),
    ):
        if holds:
            clerk.step("modifier", rule, f"{reason}: +{bonus:g}", bonus)
            total += bonus
    ship.punished, level = False, book.tables["spotting"].covering(total)["sees"]
    clerk.step("row", "P15", f"{total:g}: {level}")
    seen = (
        _describe(clerk, ship, target, _LEVELS.index(level)) if target else f"Ask the referee for: {level}."
    )
    result.summary = f"{ship.name}'s lookout makes {total:g}. {seen}"
    clerk.tell_side(ship.side, result.summary)


def _describe(clerk: Clerk, ship: SailingShip, target: SailingShip, level: int) -> str:
    fix = clerk.floor.get(target.tag)
    if level >= _LEVELS.index("true colours"):
        target.known_to |= {ship.side}
    learned = (
        f"{clerk.state.called(target.tag)} is "
        f"{_SIZES[target.size]}{f', heading {fix.pose.heading_deg:03.0f}°' if fix else ''}.",
        f"She is a {target.kind} of {counted(2 * target.guns, 'gun')}.",
        f"Her true colours are {target.true_colours}.",
        f"She is {target.name}, with {counted(target.crew, 'man', 'men')}. {target.secret}".strip(),
    )
    return " ".join(learned[:level]) or "Nothing can be made out."


def may_punish(state: Cruise, ship: SailingShip) -> bool:
    twice = any(
        (lookout, turn - 1) in ship.blunders for lookout, turn in ship.blunders if turn >= state.turn - 1
    )
    return "punishment" in state.book.options and twice and ship.crew > 0


def punish(clerk: Clerk, action: Punish) -> None:
    ship = clerk.state.fighter(action.ship, action.side)
    clerk.open(
        "spotting", "P13", text := f"{ship.name} spends an action, and a man, on punishing her lookout."
    )
    clerk.forbid(
        None if may_punish(clerk.state, ship) else "No lookout has rolled a one in two turns running.",
        force=action.force,
    )
    ship.crew, ship.punished, ship.blunders = max(ship.crew - 1, 0), True, frozenset()
    clerk.tell_side(ship.side, text)

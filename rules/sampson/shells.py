"""Rolls for the shells of a salvo that hits, and applies their damage (S9 to S12)."""

import copy
import math
from dataclasses import replace

from rules.dice import Roll
from rules.sampson.damage import Blow, announce_losses, lose_points, roll_on_table
from rules.sampson.state import Clerk, Plot, Warship

_FURTHER_SHELL = 4
_SUBTRACTS, _ADDS = range(1, 5), range(96, 101)


def land_shells(clerk: Clerk, plot: Plot, firer: Warship, target: Warship) -> int:
    """Lands a salvo, and returns how many shells hit. Either ship's sinking cancels the rest (SR13)."""
    if target.sunk:
        return 0
    if "simultaneous_fire" in clerk.book.options:
        clerk.state.unshelled = {target.tag: copy.copy(target), **clerk.state.unshelled}
    firer_dp, target_dp = firer.dp, target.dp
    others = [
        Roll(
            key=f"gun/{gun}",
            label=f"Gun {gun} of {firer.name} hits on 4 to 6",
            sides=6,
            side=firer.side,
            hits_on=_FURTHER_SHELL,
        )
        for gun in range(2, plot.salvo.guns + 1)
    ]
    shells = 1 + sum(value >= _FURTHER_SHELL for value in clerk.roll_together("S9", others))
    clerk.tell_all("One shell strikes." if shells == 1 else f"{shells} shells strike.")
    scores = [
        Roll(key=f"shell/{shell}/score", label=f"Damage of shell {shell}", sides=100, side=firer.side)
        for shell in range(1, shells + 1)
    ]
    for shell, natural in enumerate(clerk.roll_together("S10", scores), 1):
        if target.sunk or (firer.sunk and firer_dp):
            clerk.step("note", "SR13", "The sinking cancels the remaining shells")
            break
        _land(clerk, firer, target, shell, _score(clerk, plot, shell, natural))
    announce_losses(clerk, target, target_dp)
    announce_losses(clerk, firer, firer_dp)
    return shells


def _score(clerk: Clerk, plot: Plot, shell: int, natural: int) -> int:
    tables, armor = clerk.state.tables, clerk.state.ship(plot.salvo.target).armor
    score = natural
    if natural in _SUBTRACTS or natural in _ADDS:
        sign, verb = (1, "Added to") if natural in _ADDS else (-1, "Taken from")
        side = clerk.state.ship(plot.salvo.firer).side
        score += sign * clerk.roll("S10", f"shell/{shell}/again", f"{verb} shell {shell}", 100, side)
    for table, value in (("armor", armor), ("bore", math.floor(plot.bore + 0.5))):
        modifier = tables.row(table, value).modifier
        clerk.step("modifier", "S10", f"Shell {shell}, {table} {value}: {modifier:+}", modifier)
        score += modifier
    return score


def _land(clerk: Clerk, firer: Warship, target: Warship, shell: int, score: int) -> None:
    options = clerk.book.options
    row = clerk.state.tables.row("damage", score)
    points = int(options.get("row_66", row.dp)) if score == 66 else row.dp
    result = f"{'*' * row.backfire}{points}{row.criticals}"
    clerk.step("row", "S11", f"Shell {shell} scores {score}, row {row.span}: {result}", score)
    blow = Blow(target, "gunfire", "S12", by=firer.tag)
    if row.backfire and "no_backfire" in options:
        clerk.step("note", "SR12", "A dud, by the house rule against backfires")
        return
    if row.backfire:
        clerk.tell_all(f"A gun of {firer.name} backfires.")
        blow = replace(blow, ship=firer, cause="backfire")
    lose_points(clerk, blow, points)
    if row.criticals and target.card.is_submarine and not row.backfire:
        clerk.step("note", "S20", "Submarines take no criticals")
        return
    for index, letter in enumerate(row.criticals):
        if not blow.ship.sunk:
            key = f"shell/{shell}/{letter}{row.criticals[: index + 1].count(letter)}"
            roll_on_table(clerk, replace(blow, key=key), f"critical_{letter.lower()}", f"Critical {letter}")

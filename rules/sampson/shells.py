"""What a salvo that hits does (S9 to S12)."""

import math
from dataclasses import replace

from rules.dice import Roll
from rules.sampson.damage import Blow, announce_losses, lose_points, roll_on_table
from rules.sampson.state import Plot
from rules.sampson.umpire import Umpire

_FURTHER_SHELL = 4
_SUBTRACTS, _ADDS = range(1, 5), range(96, 101)


def land_shells(umpire: Umpire, plot: Plot) -> int:
    """How many shells hit. Either ship's sinking cancels the rest (SR13)."""
    firer, target = umpire.ship(plot.salvo.firer), umpire.ship(plot.salvo.target)
    if target.sunk:
        return 0
    if "simultaneous_fire" in umpire.book.house_rules:
        umpire.change(unshelled={target.tag: target, **umpire.state.unshelled})
    others = [
        Roll(key=f"gun/{gun}", label=f"Gun {gun} of {firer.name} hits on 4 to 6", sides=6, side=firer.side)
        for gun in range(2, plot.salvo.guns + 1)
    ]
    shells = 1 + sum(value >= _FURTHER_SHELL for value in umpire.roll_together("S9", others))
    umpire.tell_all("One shell strikes." if shells == 1 else f"{shells} shells strike.")
    scores = [
        Roll(key=f"shell/{shell}/score", label=f"Damage of shell {shell}", sides=100, side=firer.side)
        for shell in range(1, shells + 1)
    ]
    for shell, natural in enumerate(umpire.roll_together("S10", scores), 1):
        if umpire.ship(target.tag).sunk or (umpire.ship(firer.tag).sunk and not firer.sunk):
            umpire.step("note", "SR13", "The sinking cancels the remaining shells")
            break
        _land(umpire, plot, shell, natural)
    announce_losses(umpire, target)
    announce_losses(umpire, firer)
    return shells


def _score(umpire: Umpire, plot: Plot, shell: int, natural: int) -> int:
    tables, armor = umpire.book.tables, umpire.ship(plot.salvo.target).armor
    score = natural
    if natural in _SUBTRACTS or natural in _ADDS:
        sign, verb = (1, "Added to") if natural in _ADDS else (-1, "Taken from")
        side = umpire.ship(plot.salvo.firer).side
        score += sign * umpire.roll("S10", f"shell/{shell}/again", f"{verb} shell {shell}", 100, side)
    for table, value in (("armor", armor), ("bore", math.floor(plot.bore + 0.5))):
        modifier = tables.row(table, value).modifier
        umpire.step("modifier", "S10", f"Shell {shell}, {table} {value}: {modifier:+}", modifier)
        score += modifier
    return score


def _land(umpire: Umpire, plot: Plot, shell: int, natural: int) -> None:
    house_rules = umpire.book.house_rules
    firer, target = umpire.ship(plot.salvo.firer), umpire.ship(plot.salvo.target)
    score = _score(umpire, plot, shell, natural)
    row = umpire.book.tables.row("damage", score)
    points = int(house_rules.get("row_66", row.dp)) if score == 66 else row.dp
    result = f"{'*' * row.backfire}{points}{row.criticals}"
    umpire.step("row", "S11", f"Shell {shell} scores {score}, row {row.span}: {result}", score)
    blow = Blow(target.tag, "gunfire", "S12", by=firer.tag)
    if row.backfire and "no_backfire" in house_rules:
        umpire.step("note", "SR12", "A dud, by the house rule no_backfire")
        return
    if row.backfire:
        umpire.tell_all(f"A gun of {firer.name} backfires.")
        blow = replace(blow, ship=firer.tag, cause="backfire")
    lose_points(umpire, blow, points)
    if row.criticals and target.card.is_submarine and not row.backfire:
        umpire.step("note", "S20", "Submarines take no criticals")
        return
    for index, letter in enumerate(row.criticals):
        if not umpire.ship(blow.ship).sunk:
            key = f"shell/{shell}/{letter}{row.criticals[: index + 1].count(letter)}"
            roll_on_table(umpire, replace(blow, key=key), f"critical_{letter.lower()}", f"Critical {letter}")

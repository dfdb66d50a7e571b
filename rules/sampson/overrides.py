"""The referee's last word: rulings, and changes to any card."""

from rules.actions import Ruling, TorpedoContact
from rules.errors import RefusalError
from rules.results import DepthChargeRun
from rules.sampson import gunnery, submarines, torpedoes
from rules.sampson.actions import Adjust, SetWeather
from rules.sampson.damage import Blow, announce_losses, inflict, limit_speed, lose_points
from rules.sampson.tables import parse_effect
from rules.sampson.umpire import Umpire
from tabletop import InputError

_PLAIN = (
    "speed_in max_speed_in submerged_speed_in armor bore secondary range_in guns torpedoes depth_attacks "
    "entry_turn offset"
)


def answer(umpire: Umpire, action: Ruling) -> None:
    pending = next((each for each in umpire.state.pending if each.question.id == action.question), None)
    if pending is None:
        raise RefusalError("That question is not open. It may have been settled already.")
    question = pending.question
    if action.answer not in question.answers:
        raise RefusalError(f"Answer {' or '.join(question.answers)}.")
    hit = action.answer == "hit"
    if pending.torpedo:
        ship, place_in = question.ships[0], question.place_in
        torpedoes.contact(
            umpire, TorpedoContact(torpedo=pending.torpedo, ship=ship, hit=hit, place_in=place_in)
        )
        return
    umpire.drop_question(question.id)
    if pending.plot:
        gunnery.rule_on_shot(umpire, pending.plot, action.answer)
        return
    attacker, boat = map(umpire.ship, question.ships)
    umpire.open("depth_charge", "S21", f"The referee rules a {action.answer} on {boat.name}.")
    if hit and not boat.sunk:
        umpire.fact(DepthChargeRun(ship=attacker.tag, points_in=(), hits=(boat.tag,)))
        submarines.shake(umpire, attacker.tag, boat)


def _check(umpire: Umpire, action: Adjust) -> None:
    ship = umpire.ship(action.ship)
    if action.guns is not None and len(action.guns) != len(ship.guns):
        raise RefusalError(f"Give the guns in each of the {len(ship.guns)} turrets of {ship.name}.")
    if (action.depth or action.offset) and not ship.card.is_submarine:
        raise RefusalError(f"{ship.name} is not a submarine.")
    if unknown := set(action.remove_effects) - {each.id for each in ship.conditions}:
        raise RefusalError(f"{ship.name} has no effect called {min(unknown)}.")
    try:
        for effect in action.add_effects:
            parse_effect(effect)
    except InputError as error:
        raise RefusalError(str(error)) from None


def adjust(umpire: Umpire, action: Adjust) -> None:
    _check(umpire, action)
    before = umpire.ship(action.ship)
    umpire.open("adjustment", "S24", f"The referee changes the card of {before.name}.")
    umpire.tell_side(before.side, f"The referee changes the card of {before.name}.")
    if action.depth:
        submarines.set_depth(umpire, before, action.depth)
    changes = {key: value for key in _PLAIN.split() if (value := getattr(action, key)) is not None}
    for key, value in changes.items():
        umpire.step("note", "S24", f"{key}: {getattr(before, key)} becomes {value}")
    kept = tuple(each for each in before.conditions if each.id not in action.remove_effects)
    ship = umpire.refit(before.tag, conditions=kept, **changes)
    if action.speed_in is None:
        limit_speed(umpire, ship.tag)
    blow = Blow(ship.tag, "the referee's ruling", "S24", secret=ship.depth == "submerged")
    if action.dp is not None:
        umpire.step("note", "S24", f"DP: {ship.dp} becomes {action.dp}")
        lose_points(umpire, blow, ship.dp - action.dp)
        if action.dp:
            umpire.refit(ship.tag, dp=action.dp, sunk_secretly=False)
        if action.dp and before.known_sunk:
            umpire.tell_all(f"{ship.name} is afloat after all.")
    for index, effect in enumerate(action.add_effects):
        inflict(umpire, Blow(ship.tag, blow.cause, "S24", f"effect/{index}", secret=blow.secret), effect)
    if umpire.ship(ship.tag).sunk:
        announce_losses(umpire, before)
    # An override counts at once, even when gunfire does not.
    umpire.change(unshelled={tag: old for tag, old in umpire.state.unshelled.items() if tag != ship.tag})


def set_weather(umpire: Umpire, action: SetWeather) -> None:
    umpire.change(weather=action.weather)
    umpire.tell_all(umpire.open("weather", "S23", f"The weather is now {action.weather}.").summary)

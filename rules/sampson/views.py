"""What each role sees of a Sampson game."""

import math
from collections.abc import Iterator
from typing import Literal

from rules import views
from rules.errors import RefusalError
from rules.floor import Floor
from rules.sampson import spotting, torpedoes
from rules.sampson.state import Fish, Ship, State
from rules.sampson.steering import helm_for, ordered_course
from rules.sampson.submarines import DEPTHS
from rules.sampson.turns import go_in_words, present_go, ships_of
from rules.sampson.umpire import absence
from rules.sampson.wording import describe

_DUE = ("burning", "sinking", "slowing", "foundering", "surfaces_for_good", "surfaces_in_place")
_SPENT = ("dp", "torpedoes", "depth_attacks")


def _vessel(ship: Ship) -> views.Vessel:
    return views.Vessel(tag=ship.tag, name=ship.name, side=ship.side, type=ship.card.piece.type)


def _stats(ship: Ship) -> tuple[views.Stat, ...]:
    card = ship.card
    rows = (
        ("dp", "DP", ship.dp, card.dp),
        ("speed_in", "Speed", ship.speed_in, None),
        ("max_speed_in", "Maximum speed", ship.max_speed_in, card.speed_in),
        ("submerged_speed_in", "Dived speed", ship.submerged_speed_in, card.submerged_speed_in),
        ("armor", "Armor", ship.armor, None),
        ("bore", "Bore", ship.bore, card.bore),
        ("range_in", "Range", ship.range_in, card.range_in),
        ("secondary", "Secondary bore", ship.secondary, card.secondary),
        ("torpedoes", "Torpedoes", ship.torpedoes, card.torpedoes),
        ("depth_attacks", "Depth-charge attacks", ship.depth_attacks, card.depth_attacks),
    )
    return tuple(
        # A measured speed is rounded, or a phone would become a ruler.
        views.Stat(
            key=key,
            label=label,
            value=_coarse(value),
            full=full,
            is_length=key.endswith("_in"),
            is_spent=key in _SPENT,
        )
        for key, label, value, full in rows
        if value or full != 0
    )


def _coarse(value: float) -> float:
    return round(value * 8) / 8


def _limits(state: State, ship: Ship) -> Iterator[str]:
    if reason := absence(ship, state.turn or 1):
        yield reason
        return
    helm = helm_for(state, ship)
    if ship.card.is_submarine:
        yield f"It is {DEPTHS[ship.depth]}."
    least, most = (state.book.length(_coarse(abs(speed))) for speed in (helm.least_in, helm.most_in))
    if ship.depth == "submerged":
        yield f"It may move {state.book.length(ship.submerged_speed_in)}, on any course, but not launch."
    elif helm.least_in < 0 <= helm.most_in:
        yield f"It may move up to {most} ahead, or {least} astern."
    else:
        span = most if least == most else f"{most} to {least}" if helm.most_in < 0 else f"{least} to {most}"
        yield f"This turn it must move {span}{' astern' * (helm.most_in < 0)}."
    if helm.ordered_turn_rad is not None:
        yield f"By its late orders it must {ordered_course(helm.ordered_turn_rad)}."
    if ship.depth == "periscope" and ship.up_since >= state.turn:
        yield "It cannot launch until the next turn."
    for turret, guns in zip(ship.card.turrets, ship.guns, strict=True):
        if guns < turret.guns:
            yield (
                f"Its {turret.name} has {guns} of {turret.guns} guns."
                if guns
                else f"Its {turret.name} is lost."
            )
    yield from (describe(state, ship, each) for each in ship.conditions)


def _status(state: State, ship: Ship) -> Literal["waiting", "afloat", "sunk"]:
    return "sunk" if ship.dp <= 0 else "afloat" if ship.entry_turn <= (state.turn or 1) else "waiting"


def presence(state: State, ship: Ship) -> views.Presence:
    tag, status, dived = ship.tag, _status(state, ship), ship.depth == "submerged"
    in_sight = status == "afloat" and not dived
    sides = [side for side in state.book.sides if in_sight and (side, tag) in state.spotted]
    known_to = None if ship.known_sunk else frozenset(sides)
    smoking = bool(ship.conditions and ship.under(state.turn, "smoke"))
    hidden_in = state.hidden_place(ship) if dived else None
    return views.Presence(status, ship.dp, known_to, ship.depth, state.shown_by(ship), hidden_in, smoking)


def _card(state: State, ship: Ship) -> views.Card:
    fired = {turret for shot in ship.doings.shots for turret in shot.turrets}
    divisions = state.book.scenario.divisions
    return views.Card(
        **dict(_vessel(ship)),
        player=ship.card.player,
        division=next((division.name for division in divisions if ship.tag in division.ships), ""),
        status=_status(state, ship),
        stats=_stats(ship),
        mounts=tuple(
            views.GunMount(index=index, name=turret.name, guns=guns, full=turret.guns, fired=index in fired)
            for index, (turret, guns) in enumerate(zip(ship.card.turrets, ship.guns, strict=True))
        ),
        effects=tuple(views.Effect(id=each.id, text=describe(state, ship, each)) for each in ship.conditions),
        limits=tuple(_limits(state, ship)),
    )


def _submarine(boat: Ship) -> views.Submarine:
    offset = boat.offset if boat.depth == "submerged" else None
    ordered = boat.doings.ordered or bool(boat.doings.paths)
    return views.Submarine(tag=boat.tag, depth=boat.depth, offset=offset, ordered=ordered)


def public_view(state: State) -> views.PublicView:
    return views.PublicView(
        turn=state.turn,
        go=present_go(state),
        sides=state.book.sides,
        weather=state.weather,
        sunk=tuple(_vessel(ship) for ship in state.ships.values() if ship.known_sunk),
        outcome=state.outcome,
    )


def side_view(state: State, side: str) -> views.SideView:
    if side not in state.book.sides:
        raise RefusalError(f"There is no side called {side}.")
    own = [ship for ship in state.ships.values() if ship.side == side]
    return views.SideView(
        side=side,
        public=public_view(state),
        cards=tuple(_card(state, ship) for ship in own),
        estimates=tuple(each for each in state.estimates if state.ships[each.firer].side == side),
        submarines=tuple(_submarine(ship) for ship in own if ship.card.is_submarine and not ship.sunk),
        spotted=tuple(
            _vessel(ship)
            for ship in state.ships.values()
            if (side, ship.tag) in state.spotted and not ship.known_sunk
        ),
    )


def _torpedo(state: State, floor: Floor, fish: Fish) -> views.Torpedo | None:
    dowel = None if fish.tag is None else floor.get(fish.tag)
    put_at_in = torpedoes.computed_tip(fish, state.turn)
    task: Literal["none", "advance", "remove"]
    if fish.spent_turn is not None:
        lifted = fish.tag is not None and (dowel is None or torpedoes.find(state, fish.tag) is not fish)
        if lifted or fish.spent_turn < state.turn - bool(dowel):
            return None
        task, put_at_in = "remove", None
    elif dowel and put_at_in:
        task = "advance" if math.dist(dowel.point_in, put_at_in) > torpedoes.ASTRAY_IN else "none"
    else:
        begun = state.go or any(ship.doings.paths or ship.doings.shots for ship in state.ships.values())
        task = "advance" if state.turn > fish.launch_turn and not begun else "none"
    return views.Torpedo(
        id=fish.id,
        firer=fish.firer,
        tag=fish.tag,
        tip_in=fish.tip_in,
        put_at_in=put_at_in,
        heading_rad=fish.bearing_rad,
        task=task,
    )


def _contacts(state: State, floor: Floor) -> Iterator[views.SpottingView]:
    for side in state.book.sides:
        for ship in state.ships.values():
            if ship.side != side and spotting.is_visible(state, ship):
                spotted = (side, ship.tag) in state.spotted
                best = None if spotted else spotting.best_lookout(state, floor, side, ship)
                yield views.SpottingView(
                    side=side, ship=ship.tag, spotted=spotted, chance=best[0] if best else None
                )


def _prompt(state: State) -> str:
    if state.outcome:
        return "The game is over."
    if state.pending:
        return state.pending[0].question.text
    if state.turn == 0:
        return "Lay out the ships, then start the first turn."
    if any(fish.due for fish in torpedoes.live(state)):
        return "Advance the torpedoes."
    go = present_go(state)
    return go_in_words(go) if go else "Every go is done. Start the next turn."


def referee_view(state: State, floor: Floor) -> views.RefereeView:
    go, afloat = present_go(state), [ship for ship in state.ships.values() if not ship.sunk]
    return views.RefereeView(
        public=public_view(state),
        prompt=_prompt(state),
        goes=state.book.goes,
        to_move=tuple(
            ship.tag
            for ship in (ships_of(state, go) if go and go.phase != "fire" else ())
            if not absence(ship, state.turn)
            and not (ship.doings.ordered if ship.depth == "submerged" else ship.doings.paths)
        ),
        questions=tuple(each.question for each in state.pending),
        torpedoes=tuple(seen for fish in state.torpedoes.values() if (seen := _torpedo(state, floor, fish))),
        effects_due=tuple(
            f"{ship.name}: {describe(state, ship, each)}"
            for ship in afloat
            for each in ship.under(state.turn + 1, *_DUE)
            if (each.last_turn or math.inf) > state.turn
            and (each.kind != "surfaces_for_good" or each.first_turn > state.turn)
        ),
        spotting=tuple(_contacts(state, floor)),
        cards=tuple(_card(state, ship) for ship in state.ships.values()),
        estimates=state.estimates,
        submarines=tuple(
            views.HiddenSubmarine(**dict(_submarine(boat)), place_in=state.hidden_place(boat))
            for boat in afloat
            if boat.card.is_submarine
        ),
        salvos=state.salvos,
    )

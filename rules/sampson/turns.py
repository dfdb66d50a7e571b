"""Goes, turns and the end of the game (S2, SR1, SR15, SR36)."""

from dataclasses import replace

from rules.actions import EndGame, EndGo, NextTurn
from rules.errors import OutOfTurnError, RefusalError
from rules.sampson import spotting, torpedoes
from rules.sampson.damage import Blow, announce_losses, limit_speed, lose_points
from rules.sampson.movement import review_moves
from rules.sampson.state import Doings, Ship, State
from rules.sampson.steering import helm_for
from rules.sampson.submarines import set_depth
from rules.sampson.umpire import Umpire
from rules.views import Go, Outcome

_RECURRING = ("burning", "slowing", "foundering", "sinking")


def present_go(state: State) -> Go | None:
    goes = state.book.goes
    return goes[state.go] if state.turn and state.go < len(goes) and not state.outcome else None


def ships_of(state: State, go: Go) -> list[Ship]:
    return [ship for ship in state.ships.values() if (ship.side, ship.card.player) == (go.side, go.player)]


def go_in_words(go: Go) -> str:
    who = f"{go.player} ({go.side})" if go.player else go.side
    return f"{who} to {go.phase.replace('_', ' ')}."


def end_go(umpire: Umpire, _: EndGo) -> None:
    umpire.require_play()
    if (go := present_go(umpire.state)) is None:
        raise OutOfTurnError("Every go of this turn is done. Start the next turn.")
    draft = umpire.open("go", "S2")
    if go.phase != "fire":
        review_moves(umpire, ships_of(umpire.state, go))
    umpire.change(go=umpire.state.go + 1)
    following = present_go(umpire.state)
    draft.summary = go_in_words(following) if following else "Every go is done."
    umpire.tell_all(draft.summary)


def _finish(umpire: Umpire, outcome: Outcome) -> None:
    umpire.change(outcome=outcome)
    won = f" {outcome.winner} wins." if outcome.winner else ""
    umpire.tell_all(umpire.open("end", "SR36", f"The game is over.{won} {outcome.reason}").summary)


def end_game(umpire: Umpire, action: EndGame) -> None:
    if action.winner is not None and action.winner not in umpire.book.sides:
        raise RefusalError(f"There is no side called {action.winner}.")
    _finish(umpire, Outcome(winner=action.winner, reason=action.reason or "The referee has ended it."))


def _verdict(state: State) -> Outcome | None:
    """A side is out once its surface ships are sunk or, if it had none, its submarines."""
    scenario, left, fleets = state.book.scenario, [], 0
    for side in state.book.sides:
        ships = [ship for ship in state.ships.values() if ship.side == side and not ship.card.is_aircraft]
        fleets += bool(ships)
        if not all(ship.sunk for ship in [ship for ship in ships if not ship.card.is_submarine] or ships):
            left.append(side)
    if scenario.fight_to_finish and len(left) <= 1 and len(left) < fleets:
        reason = "No other side is left in the fight." if left else "No side is left in the fight."
        return Outcome(winner=left[0] if left else None, reason=reason)
    if scenario.last_turn is not None and state.turn >= scenario.last_turn:
        return Outcome(winner=None, reason="The scenario's last turn has been played.")
    return None


def _rested(state: State, ship: Ship) -> Ship:
    """A ship as the next turn finds it."""
    turn, speed_in = state.turn + 1, ship.speed_in
    if state.turn and not ship.doings.paths and (ship.conditions and ship.in_play(state.turn)):
        # With no camera, a ship that had no choice of speed is taken to have moved at it.
        helm = helm_for(state, ship)
        speed_in = min(max(speed_in, helm.least_in), helm.most_in)
    conditions = tuple(
        each
        for each in ship.conditions
        if (each.last_turn is None or each.last_turn >= turn) and (each.kind != "drifting" or speed_in)
    )
    orders = tuple(order for order in ship.helm_orders if order[0] >= turn)
    return replace(ship, speed_in=speed_in, conditions=conditions, helm_orders=orders, doings=Doings())


def _recur(umpire: Umpire, ship: Ship) -> None:
    turn = umpire.turn
    if ship.under(turn, "surfaces_for_good", "surfaces_in_place") and ship.depth != "surfaced":
        draft = umpire.open("effect", "S22", f"{ship.name} is forced to the surface.")
        set_depth(umpire, ship, "surfaced")
        umpire.tell_side(ship.side, draft.summary)
    elif ship.under(turn, "no_periscope") and ship.depth == "periscope":
        umpire.open("effect", "S22", f"{ship.name} cannot stay at periscope depth.")
        set_depth(umpire, ship, "submerged")
    due = [each for each in ship.under(turn, *_RECURRING) if each.kind != "sinking" or each.last_turn == turn]
    if not due:
        return
    draft, dived = umpire.open("effect", "SR15"), umpire.ship(ship.tag).depth == "submerged"
    for each in due:
        now = umpire.ship(ship.tag)
        blow = Blow(ship.tag, "fire" if each.kind == "burning" else "flooding", "SR15", "", each.by, dived)
        if each.kind in ("slowing", "foundering"):
            now = limit_speed(umpire, ship.tag, max_speed_in=now.max_speed_in - each.amount)
            text = f"{ship.name}: Maximum speed is now {umpire.book.length(now.max_speed_in)}."
            umpire.step("note", "SR15", text)
            umpire.tell_side(ship.side, text)
        if each.kind == "burning":
            umpire.step("note", "SR15", f"Fire costs {each.amount:g} DP", each.amount)
            lose_points(umpire, blow, int(each.amount))
        elif each.kind == "sinking" or (each.kind == "foundering" and now.max_speed_in <= 0):
            lose_points(umpire, blow, now.dp)
    if not dived or umpire.ship(ship.tag).sunk:
        announce_losses(umpire, ship)
    draft.summary = " ".join(said.text for said in draft.announcements) or f"{ship.name} is burning."


def next_turn(umpire: Umpire, _: NextTurn) -> None:
    if umpire.turn:
        umpire.open("turn_end", "S2", f"Turn {umpire.turn} ends.")
        review_moves(umpire, list(umpire.state.ships.values()))
        for each in umpire.state.pending:
            umpire.warn(f"Still to be ruled on: {each.question.text}")
        if outcome := _verdict(umpire.state):
            _finish(umpire, outcome)
            return
    state = umpire.state
    markers = (umpire.floor.get(tag) for tag, piece in umpire.book.pieces.items() if piece.type == "marker")
    umpire.change(
        turn=state.turn + 1,
        go=0,
        ships={tag: _rested(state, ship) for tag, ship in state.ships.items()},
        marker_in=state.marker_in or next((fix.point_in for fix in markers if fix), None),
        estimates=(),
        salvos=(),
        unshelled={},
    )
    umpire.tell_all(umpire.open("turn", "SR1", f"Turn {umpire.turn}.").summary)
    for ship in umpire.state.ships.values():
        if ship.entry_turn == umpire.turn > 1:
            umpire.tell_side(ship.side, f"{ship.name} enters.")
            umpire.tell_referee(f"{ship.name} enters.")
    torpedoes.start_turn(umpire)
    for tag in state.ships:
        if (ship := umpire.ship(tag)).conditions and not ship.sunk:
            _recur(umpire, ship)
    spotting.start_turn(umpire)

"""Goes, turns and the end of a game, for rules that are played in phases."""

from typing import TYPE_CHECKING, Any

from rules.actions import EndGame
from rules.errors import OutOfTurnError, RefusalError
from rules.toolkit.battle import Battle, Clerk
from rules.views import Go, Outcome

if TYPE_CHECKING:
    from rules.toolkit.base import PhasedRules


def go_in_words(go: Go) -> str:
    return f"{go.side or 'Everybody'} to {go.phase.replace('_', ' ')}."


def end_go(rules: "PhasedRules[Any]", clerk: Clerk[Any]) -> None:
    clerk.require_play()
    if (go := clerk.state.present_go) is None:
        raise OutOfTurnError("Every go of this turn is done. Start the next turn.")
    rules.end_go(clerk, go)
    clerk.state.go += 1
    following = clerk.state.present_go
    clerk.declare("go", "", go_in_words(following) if following else "Every go is done.")


def next_turn(rules: "PhasedRules[Any]", clerk: Clerk[Any]) -> None:
    state = clerk.state
    if state.turn:
        while go := state.present_go:
            rules.end_go(clerk, go)
            state.go += 1
            if reason := rules.pause(state):
                clerk.declare("note", "", reason)
                return
        rules.end_turn(clerk)
        if outcome := _verdict(rules, state):
            _finish(clerk, outcome)
            return
    state.turn, state.go = state.turn + 1, 0
    state.goes = rules.goes(state)
    clerk.declare("turn", "", f"Turn {state.turn}.")
    for ship in state.ships.values():
        ship.passage = None
        if ship.status == "waiting" and state.book.scenario.entry_turns.get(ship.tag, 0) <= state.turn:
            ship.status = "afloat"
            clerk.tell_side(ship.side, f"{ship.name} enters.")
            clerk.tell_referee(f"{ship.name} enters.")
    rules.start_turn(clerk)


def end_game(clerk: Clerk[Any], action: EndGame) -> None:
    if action.winner is not None and action.winner not in clerk.book.sides:
        raise RefusalError(f"There is no side called {action.winner}.")
    _finish(clerk, Outcome(winner=action.winner, reason=action.reason or "The referee has ended it."))


def _finish(clerk: Clerk[Any], outcome: Outcome) -> None:
    clerk.state.outcome = outcome
    won = f" {outcome.winner} wins." if outcome.winner else ""
    clerk.declare("end", "", f"The game is over.{won} {outcome.reason}")


def _verdict(rules: "PhasedRules[Any]", state: Battle[Any]) -> Outcome | None:
    scenario, ships = state.book.scenario, state.ships.values()
    left = list({ship.side for ship in ships if ship.status == "waiting" or rules.is_fighting(ship)})
    if scenario.fight_to_finish and len(left) <= 1 and len(left) < len({ship.side for ship in ships}):
        reason = "No other side is left in the fight." if left else "No side is left in the fight."
        return Outcome(winner=left[0] if left else None, reason=reason)
    last_turn = scenario.last_turn or rules.usual_last_turn
    if last_turn is not None and state.turn >= last_turn:
        return Outcome(winner=None, reason="The scenario's last turn has been played.")
    return None

"""Finds each ship's fate: whether she was lost, in which turn, to what and to whom."""

from collections.abc import Iterable, Sequence

from game.review.entry_effects import EntryEffect
from game.review.models import Event, Loss
from rules.results import Milestone, Sinking

BY_HAND, BOARDING = "the referee's ruling", "boarding"
_FATES = {"sunk": "Sunk", "taken": "Taken", "left": "Left", "removed": "Taken or gone"}


def losses_of(groups: Sequence[Iterable[EntryEffect]]) -> list[Loss]:
    """The cards decide who is lost, since the referee may sink a ship or raise one. The facts say how."""
    losses: dict[int, Loss] = {}
    for beat, group in enumerate(groups):
        for effect in group:
            for state in effect.changes:
                was = losses.get(state.ship)
                if state.status not in ("sunk", "gone"):
                    losses.pop(state.ship, None)
                elif was is None or (was.fate == "sunk") != (state.status == "sunk"):
                    losses.pop(state.ship, None)
                    losses[state.ship] = _loss(effect, beat, state.ship, sunk=state.status == "sunk")
    return list(losses.values())


def _loss(effect: EntryEffect, beat: int, ship: int, *, sunk: bool) -> Loss:
    how: dict[str, object] = {"fate": "sunk" if sunk else "removed", "cause": BY_HAND, "by": None}
    for fact in effect.facts:
        if sunk and isinstance(fact, Sinking) and fact.ship == ship:
            how |= {"cause": fact.cause, "by": fact.by}
        elif (
            not sunk and isinstance(fact, Milestone) and fact.ship == ship and fact.fact in ("taken", "left")
        ):
            how = {"fate": fact.fact, "cause": BOARDING if fact.fact == "taken" else "", "by": fact.other}
    return Loss.model_validate(
        {"ship": ship, "turn": effect.turn, "entry": effect.entry, "beat": beat, **how}
    )


def still_true(events: Iterable[Event], losses: Sequence[Loss]) -> list[Event]:
    """Returns the events, less any loss that the referee reversed, and any damage ruled with it."""
    events, final = list(events), {(loss.ship, loss.entry) for loss in losses}

    def key(event: Event) -> tuple[int | None, int]:
        return getattr(event.fact, "ship", None), event.entry

    def is_loss(event: Event) -> bool:
        return event.fact.fact in ("sinking", "taken", "left")

    undone = {key(event) for event in events if is_loss(event)} - final
    return [
        event
        for event in events
        if key(event) not in undone or not (is_loss(event) or getattr(event.fact, "cause", "") == BY_HAND)
    ]


def fate_in_words(loss: Loss | None, *, is_waiting: bool) -> str:
    if loss is None:
        return "Never entered" if is_waiting else "Afloat"
    return f"{_FATES[loss.fate]} {f'in turn {loss.turn}' if loss.turn else 'before turn 1'}"

"""Hides a submarine among its dummies, and uncovers them (O11)."""

from collections.abc import Iterable

from rules.errors import RefusalError
from rules.one_hour import sighting
from rules.one_hour.actions import Dive
from rules.one_hour.state import Clerk, Contact, Engagement, Unit
from rules.toolkit import first_of

_MARKERS, _FOUND_WITHIN = 3, 2


def hide(clerk: Clerk, entering: Iterable[Unit]) -> None:
    """Gives each boat that has just entered up to three of her side's periscope markers."""
    state = clerk.state
    for boat in (each for each in entering if each.submerged):
        pieces = clerk.book.pieces.values()
        free = [
            p.tag
            for p in pieces
            if p.type == "periscope" and p.side == boat.side and p.tag not in state.markers_used
        ]
        if markers := free[:_MARKERS]:
            which = (
                clerk.roll("O11", f"cover/{boat.tag}", "Which marker she is", len(markers), secret=True)
                if markers[1:]
                else 1
            )
            boat.cover = markers[which - 1]
            state.contacts += tuple(Contact(tag, boat.tag) for tag in markers)
            state.markers_used |= set(markers)
            clerk.tell_side(boat.side, text := f"{boat.name} is marker {boat.cover}.")
            clerk.tell_referee(text)


def remove_dummy(clerk: Clerk, tag: int) -> None:
    clerk.state.contacts = tuple(each for each in clerk.state.contacts if each.tag != tag)
    clerk.report(f"Marker {tag} was a dummy. Take it away.")


def give_away(clerk: Clerk, boat: Unit) -> None:
    for contact in clerk.state.contacts:
        if contact.boat == boat.tag and contact.tag != boat.cover:
            remove_dummy(clerk, contact.tag)


def hunt(clerk: Clerk) -> None:
    state = clerk.state
    for contact in state.contacts:
        boat = state.ships[contact.boat]
        lines = (
            sighting.sight(state, clerk.floor, foe.tag, contact.tag)
            for foe in state.foes(boat)
            if foe.kind == "destroyer"
        )
        if contact.tag != boat.cover and any(
            line and clerk.book.within(line.range_in, _FOUND_WITHIN) for line in lines
        ):
            remove_dummy(clerk, contact.tag)


def why_not_dive(state: Engagement, boat: Unit) -> str | None:
    go, moved = (
        state.present_go,
        boat.passage or any(each.passage for each in state.contacts if each.boat == boat.tag),
    )
    return first_of(
        (go is None or go.side != boat.side, f"It is not {boat.side}'s go."),
        (boat.sinking, f"{boat.name} is sinking."),
        (moved or boat.used, "That must be done once, before she moves."),
    )


def dive(clerk: Clerk, action: Dive) -> None:
    state = clerk.state
    boat = state.fighter(action.ship, action.side)
    if boat.kind != "submarine" or (action.to != "leave" and boat.submerged == (action.to == "submerge")):
        raise RefusalError(f"{boat.name} cannot {action.to}.")
    clerk.open("submarine", "O11")
    clerk.forbid(why_not_dive(state, boat), force=action.force)
    words = {"surface": "surfaces", "submerge": "submerges", "leave": "leaves the battle"}[action.to]
    clerk.report(f"{state.called(boat.tag)} {words}.")
    give_away(clerk, boat)
    if boat.cover is not None:
        clerk.report(
            f"Take marker {boat.cover} away{', and put her in its place' * (action.to == 'surface')}."
        )
    state.contacts = tuple(each for each in state.contacts if each.boat != boat.tag)
    boat.submerged, boat.cover, boat.used = action.to == "submerge", None, boat.used | {"dive"}
    if action.to == "leave":
        boat.status = "gone"
        clerk.milestone("left", boat)

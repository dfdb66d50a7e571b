"""Changes the fleet in the middle of a game: a corrected model, a new player or a latecomer's ship."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rules.actions import ChangeFleet
from rules.errors import RefusalError
from rules.toolkit.clerk import Clerk
from tabletop import InputError, Piece, Units, format_length

SIZES = {
    "length_in": "length",
    "beam_in": "beam",
    "tag_from_bow_in": "distance from bow to tag",
    "turning_radius_in": "turning radius",
}
_SAME_IN = 0.01


def differences(old: Piece, new: Piece, units: Units) -> Iterator[str]:
    """Says how a model's name and size have changed."""
    if old.name != new.name:
        yield f"{old.name} is now called {new.name}."
    for key, what in SIZES.items():
        if abs(getattr(old, key) - getattr(new, key)) > _SAME_IN:
            was, now = (format_length(getattr(piece, key), units) for piece in (old, new))
            yield f"The {what} of {new.name} is now {now}, not {was}."


def change_fleet(clerk: Clerk[Any], action: ChangeFleet) -> None:
    """Handles a `ChangeFleet`. Damage and everything else that has happened to a ship stay with her."""
    state, before = clerk.state, clerk.book.pieces
    for piece in action.pieces:
        if (old := before.get(piece.tag)) and (old.side, old.type) != (piece.side, piece.type):
            raise RefusalError(f"{old.name} cannot change her side or her type in the middle of a game.")
    book = replace(clerk.book, pieces={**before, **{piece.tag: piece for piece in action.pieces}})
    try:
        fresh = clerk.rules.fresh(book, [piece for piece in book.pieces.values() if piece.is_ship])
    except InputError as error:
        raise RefusalError(str(error)) from None
    state.book = clerk.book = book
    draft, said = clerk.open("fleet", ""), list[str]()
    for piece in action.pieces:
        old, ship = before.get(piece.tag), fresh.ships.get(piece.tag)
        if ship and old:
            state.ships[piece.tag].piece = piece
        elif ship:
            if piece.side not in book.sides:
                raise RefusalError(
                    f"{piece.name} is on none of this game's sides. Change her side in the fleet."
                )
            state.ships[piece.tag] = ship
        news = list(_news(old, piece))
        said += [*(differences(old, piece, book.units) if old else ()), *news]
        for text in news if ship else ():
            clerk.tell_side(piece.side, text)
    draft.summary = " ".join(said) or "The game takes the fleet's new tags."
    clerk.rules.refit(clerk, fresh)


def _news(old: Piece | None, new: Piece) -> Iterator[str]:
    if old is None:
        yield f"{new.name} joins the game."
    if (player := new.card.get("player", "")) != (old.card.get("player", "") if old else ""):
        yield f"{player} takes command of {new.name}." if player else f"{new.name} has no player of her own."

"""Reads version 1 of calls.json, so that its calls can be carried into a game."""

import contextlib
import logging
from pathlib import Path
from secrets import token_hex

from pydantic import Field

from game import Game
from game.entries import TorpedoCall
from rules.calls import CallShapes
from server.floor.call_models import Call
from tabletop import InputError
from tabletop.files.json_store import JsonStore, StoredModel

FILE_NAME = "calls.json"


class _StoredCalls(StoredModel):
    """Lengths are in inches."""

    last_id: int = 0
    calls: dict[int, Call] = Field(default_factory=dict)
    running: frozenset[int] = frozenset()


def carry_into(game: Game, folder: Path) -> None:
    """Enters the calls that are about this game's pieces, and renames the file. Raises `StorageError`."""
    path, name = folder / FILE_NAME, "calls-carried-over.json"
    try:
        stored = JsonStore(path, _StoredCalls).read()
    except InputError:
        # Old alerts are no reason to keep a game from starting.
        stored, name = None, f"calls-unreadable-{token_hex(2)}.json"
        logging.getLogger(__name__).warning("%s is damaged. It is set aside as %s.", path, name)
    with game.together():
        for call in stored.calls.values() if stored else ():
            if call.torpedo in game.record.fleet and call.ship in game.record.fleet:
                jpeg = None
                with contextlib.suppress(OSError):
                    jpeg = (folder / f"{call.id}.jpg").read_bytes()
                game.carry_over(_entry(call), jpeg)
    with contextlib.suppress(OSError):
        path.rename(folder / name)


def _entry(call: Call) -> TorpedoCall:
    sketch = call.sketch
    return TorpedoCall(
        key=f"alert carried {call.id} {call.made_at}",
        alert=call.id,
        made_s=call.made_at,
        was_hit=None if call.answer is None else call.answer == "accepted",
        torpedo=call.torpedo,
        torpedo_name=call.torpedo_name,
        ship=call.ship,
        verdict=call.verdict.value,
        doubt=call.doubt.value if call.doubt else None,
        place_in=sketch.place,
        margin_in=call.margin,
        sigma_in=call.sigma,
        bounds_in=sketch.bounds,
        mover=call.mover,
        inferred=call.inferred,
        sketch=CallShapes(
            hull_in=tuple(sketch.hull),
            hull_at_rest_in=tuple(sketch.hull_at_rest),
            dowel_in=sketch.dowel,
            path_in=tuple(sketch.path),
        ),
    )

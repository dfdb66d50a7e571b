"""Steers the computer captains, and sets out the sample battle. Their sailing is not the base game's."""

from collections.abc import Iterator

from rules.actions import Action, MoveAction
from rules.dice import Chance
from rules.floor import Floor
from rules.sailpower.state import Cruise, SailingShip, on_floor_in
from rules.scenario import Sample, Scenario
from rules.toolkit.captains import facing_fleets, handle_models, steer
from rules.toolkit.overrides import SetCard
from tabletop.fleet.piece_types import PieceType

TEMPLATES = {
    "sloop": PieceType(6, 2, 0),
    "schooner": PieceType(7, 2, 0),
    "brig": PieceType(8, 2.25, 0),
    "merchant": PieceType(9, 2.75, 0),
    "frigate": PieceType(11, 2.75, 0),
    "ship of the line": PieceType(14, 3.5, 0),
}
_STOUTNESS = {"small": 10, "medium": 16, "frigate": 26, "larger": 40}


def handling(state: Cruise, floor: Floor, to_move: list[int], chance: Chance) -> Iterator[Action]:
    run_in, fighting_in = max(on_floor_in(state.book, 12), 1), on_floor_in(state.book, 28)

    def move(taken: Floor, ship: SailingShip) -> MoveAction:
        return steer(state, taken, ship, run_in, 0.9, fighting_in, chance)

    return handle_models(state, floor, to_move, move)


def sinkings(state: Cruise) -> list[SetCard]:
    return [
        SetCard(ship=ship.tag, status="sunk") for ship in state.afloat() if ship.hits >= _STOUTNESS[ship.size]
    ][:1]


def sample() -> Sample:
    line = (
        ("frigate", "Essex", "Santa Leocadia", 38.0, 36.0),
        ("brig", "Argus", "Cazador", 22.0, 46.0),
        ("schooner", "Enterprise", "Galgo", 26.0, 22.0),
    )
    cards = {
        name: {"navy": navy, "aloft": "9", "grenadiers": "3"}
        for _, *names, _, _ in line
        for name, navy in zip(names, ("united states", "spanish"), strict=True)
    }
    agreed = ("gunsmoke", "grenades", "fighting_tops", "mast_rescue", "nationalities", "gunports", "spotting")
    scenario = Scenario(
        name="Off the Tortugas",
        sides=("Blue", "Red"),
        house_rules={**dict.fromkeys(agreed, True), "model_scale": 150},
        last_turn=25,
    )
    return facing_fleets("sailpower", scenario, TEMPLATES, line, cards)

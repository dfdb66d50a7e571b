"""Makes a fleet's printed kit, with ship cards as a rule set reads them."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from calibration import Floor
from calibration.kit import Kit, Part, ShipCard
from calibration.kit.booklet import PHANTOM_TAGS
from rules import RuleSet, Setup
from rules.views import Card
from tabletop import Fleet, InputError, Piece, Units, format_length


def make_kit(
    fleet: Fleet, floor: Floor, rules: RuleSet[Any], parts: Collection[Part]
) -> tuple[Kit, list[str]]:
    """Returns a kit and any warnings. The floor gives the anchors, the units and the dictionary."""
    warnings = [
        f"{piece.name} has tag {piece.tag}, which floors and clothes can be mistaken for. Give it another."
        for piece in fleet
        if piece.tag in PHANTOM_TAGS and Part.TAGS in parts
    ]
    cards = []
    for ship in (piece for piece in fleet if piece.is_ship and Part.CARDS in parts):
        try:
            cards.append(_card(ship, rules, floor.units))
        except InputError as error:
            warnings.append(f"{ship.name} has no card. {error}")
    kit = Kit(
        fleet=fleet if Part.TAGS in parts else Fleet(()),
        anchors=floor.anchors if Part.ANCHORS in parts else (),
        cards=tuple(cards),
        credit=rules.credit,
        units=floor.units,
        dictionary=floor.dictionary,
    )
    if not (len(kit.fleet) or kit.anchors or kit.cards):
        raise InputError(" ".join(["There is nothing to print.", *warnings[:1]]))
    return kit, warnings


def opening_card(ship: Piece, rules: RuleSet[Any], units: Units) -> Card:
    """Returns a ship's card as a game would begin it. Raises `InputError` if the rules cannot read it."""
    # Its consorts are not here to be named.
    own = {key: cell for key, cell in ship.card.items() if key != "periscope"}
    setup = Setup(rules=rules.name, pieces=(replace(ship, side=ship.side or "-", card=own),), units=units)
    return rules.referee_view(rules.start(rules.with_tables(setup)), {}).cards[0]


def _card(ship: Piece, rules: RuleSet[Any], units: Units) -> ShipCard:
    card = opening_card(ship, rules, units)
    tallied = [stat for stat in card.stats if stat.is_spent]
    facts = [
        (stat.label, format_length(stat.value, units) if stat.is_length else f"{stat.value:g}")
        for stat in card.stats
        if stat not in tallied
    ]
    if ship.turning_radius_in:
        facts.append(("Turning radius", format_length(ship.turning_radius_in, units)))
    facts += [(label.capitalize(), words) for label, words in card.further_figures().items()]
    about = " · ".join(filter(None, [f"{ship.side} {ship.type}".strip(), card.player, f"tag {ship.tag}"]))
    boxes = [(stat.label, int(stat.value)) for stat in tallied]
    boxes += [
        (f"{row.place.title()} {row.label}", len(row.boxes)) for row in card.boxes if row.place != "hull"
    ]
    return ShipCard(ship.name, about, tuple(facts), tuple(boxes))

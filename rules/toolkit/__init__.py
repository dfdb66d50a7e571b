"""What most rule sets have in common. docs/rules/writing.md shows how to build one from it."""

from rules.toolkit.base import CardFace, PhasedRules
from rules.toolkit.battle import Battle, Book, Clerk, Ship
from rules.toolkit.orders import ShipOrder
from rules.toolkit.shots import Plan, Shot, Sight, first_of, offers, settle, sight_of

__all__ = [
    "Battle",
    "Book",
    "CardFace",
    "Clerk",
    "PhasedRules",
    "Plan",
    "Ship",
    "ShipOrder",
    "Shot",
    "Sight",
    "first_of",
    "offers",
    "settle",
    "sight_of",
]

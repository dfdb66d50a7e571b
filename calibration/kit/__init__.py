"""Draws everything that the referee prints, as vector PDFs at true size."""

from calibration.kit.booklet import Kit, Part, kit_pdf
from calibration.kit.ship_cards import ShipCard

__all__ = ["Kit", "Part", "ShipCard", "kit_pdf"]

"""`foretop fit` measures each ship's card from pictures of the fleet standing on the anchors."""

import math
from dataclasses import replace
from pathlib import Path

import click

from calibration import read_calibration
from calibration.card_fit import CardFit, best_anchors, fit_card
from foretop.commands.options import (
    FILE,
    calibration_option,
    fleet_option,
    open_fleet,
    refuse_to_overwrite,
    warn,
)
from foretop.commands.tables import print_table
from rules.card_columns import known_columns, with_card_units
from tabletop import InputError, Units, format_sigma
from tabletop.files.saving import save
from tabletop.fleet.fleet_file import fleet_bytes
from tabletop.wording import listed
from vision import Rangefinder, read_picture


@click.command()
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True, type=FILE)
@calibration_option
@fleet_option
@click.option("--out", type=FILE, required=True, help="Where to write the fleet, as .csv or .xlsx.")
def fit(images: tuple[Path, ...], calibration_path: Path, fleet_path: Path, out: Path) -> None:
    """Measure the height, offset and twist of each ship's card.

    In each picture a ship stands with the foot of her mast on an anchor's centre, and her bow towards that
    tag's top. Move every ship to another anchor for the next picture.
    """
    refuse_to_overwrite(out, calibration_path, fleet_path, *images)
    calibration = read_calibration(calibration_path)
    fleet, units = open_fleet(fleet_path, calibration.units, known_columns()), calibration.units
    rangefinder = Rangefinder(calibration, fleet)
    pictures = [rangefinder.measure(read_picture(image), str(image)).stands() for image in images]
    stands = {
        ship.tag: [each[ship.tag] for each in pictures if ship.tag in each] for ship in fleet if ship.is_ship
    }
    fits = {tag: fit_card(fleet[tag], own, calibration.print_scale, units) for tag, own in stands.items()}
    if not any(each.anchors for each in fits.values()):
        raise InputError(
            f"No ship of {fleet_path} could be measured in {listed(images, 'or')}. Stand each with the "
            "foot of "
            "her mast on an anchor far from the camera, and her bow towards that tag's top."
        )
    pieces = tuple(fits[piece.tag].piece if piece.tag in fits else piece for piece in fleet)
    save(out, fleet_bytes(with_card_units(replace(fleet, pieces=pieces), units), units, out))
    headings = ("Name", "Height", "Ahead", "Starboard", "Twist", "±", "Anchors")
    print_table("Cards", headings, [_row(each, units) for each in fits.values() if each.anchors])
    click.echo(f"Saved {out}.")
    for tag in (tag for tag, each in fits.items() if each.anchors and not each.is_settled):
        anchors = listed(best_anchors(calibration, fits[tag].anchors)[:3], "or")
        warn(f"{fleet[tag].name}: measured only roughly. Add a picture of her on anchor {anchors}.")
    troubles = {
        "not seen on an anchor, and left unchanged": [tag for tag in fits if not stands[tag]],
        "not standing true, and left unchanged. Check the mast's foot and the bow": [
            tag for tag in fits if stands[tag] and not fits[tag].anchors
        ],
    }
    for trouble, tags in troubles.items():
        if tags:
            warn(f"{listed([fleet[tag].name for tag in tags])}: {trouble}.")


def _row(found: CardFit, units: Units) -> list[str]:
    ship = found.piece
    small, places = (Units.MILLIMETRES, 1) if units.is_metric else (Units.INCHES, 2)
    lengths_in = (ship.tag_height_in, ship.tag_ahead_in, ship.tag_starboard_in)
    return [
        ship.name,
        *(f"{small.from_inches(each):z.{places}f} {small}" for each in lengths_in),
        f"{math.degrees(ship.tag_twist_rad):z.1f}°",
        format_sigma(found.sigma_in, units),
        ", ".join(map(str, found.anchors)),
    ]

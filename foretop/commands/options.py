"""Defines the options and output that several commands share."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from tabletop import Fleet, InputError, Piece, Placement, Units, read_fleet
from tabletop.files.pdf import Paper
from tabletop.fleet.headings import KnownColumn

FILE = click.Path(path_type=Path)

calibration_option = click.option(
    "--calibration", "calibration_path", type=FILE, required=True, help="The file from `foretop calibrate`."
)
fleet_option = click.option("--fleet", "fleet_path", type=FILE, required=True, help="A CSV or Excel file.")
units_option = click.option(
    "--units",
    type=click.Choice([units.value for units in Units], case_sensitive=False),
    default=Units.INCHES.value,
    show_default=True,
    callback=lambda _context, _option, value: Units(value),
    help="Of bare numbers, and of what is printed.",
)
paper_option = click.option(
    "--paper",
    type=click.Choice([paper.value for paper in Paper], case_sensitive=False),
    default=Paper.A4.value,
    show_default=True,
    callback=lambda _context, _option, value: Paper(value),
)
json_option = click.option("--json", "as_json", is_flag=True, help="Write JSON alone to standard output.")
plot_option = click.option(
    "--plot", type=FILE, help="Draw the result on the picture, and save it here (.png or .jpg)."
)


def print_json(document: dict[str, Any]) -> None:
    print(json.dumps(document, allow_nan=False), flush=True)


def warn(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)


def open_fleet(
    path: Path, units: Units, cards: Sequence[KnownColumn] = (), tag_size_in: float | None = None
) -> Fleet:
    """Reads a fleet as `read_fleet` does, and warns of whatever was left out or supplied."""
    fleet = read_fleet(path, units, cards, tag_size_in)
    for note in fleet.notes:
        warn(note)
    return fleet


def refuse_to_overwrite(output: Path | None, *inputs: Path) -> None:
    if output and output.exists() and any(path.exists() and path.samefile(output) for path in inputs):
        raise InputError(f"{output} is one of this command's inputs. Choose another name for the output.")


def length_json(length_in: float, units: Units) -> float:
    return round(units.from_inches(length_in), 6 if units in (Units.METRES, Units.FEET) else 4)


def degrees_json(degrees: float) -> float:
    return round(degrees, 2) % 360


def piece_json(piece: Piece, placement: Placement, units: Units) -> dict[str, Any]:
    return {
        "tag": piece.tag,
        "name": piece.name,
        "x": length_json(placement.pose.x_in, units),
        "y": length_json(placement.pose.y_in, units),
        "heading": degrees_json(placement.pose.heading_deg),
        "sigma": length_json(placement.sigma_in, units),
        "heading_sigma": round(math.degrees(placement.heading_sigma_rad), 2),
    }

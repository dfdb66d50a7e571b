"""`foretop plan` says where to hang a camera, what to print, and how well it would measure."""

import click
import numpy as np
import shapely

from calibration.camera_models import CAMERA_MODELS
from calibration.planner import HallPlan, Mount, make_plan
from calibration.planner.venue import typed_venue
from foretop.commands.options import json_option, print_json, units_option, warn
from foretop.commands.tables import print_table
from server.setup.plans import plan_view
from tabletop import Units, format_length, format_sigma
from tabletop.fleet.tag_mounts import TAG_MOUNTS

_COLUMNS = 64


@click.command()
@click.option("--height", required=True, metavar="LENGTH", help="From the playing surface up to the lens.")
@click.option("--width", required=True, metavar="LENGTH", help="Of the playing surface.")
@click.option("--depth", required=True, metavar="LENGTH", help="Of the playing surface.")
@click.option(
    "--mast", default="", metavar="LENGTH", help="The tallest. By default one that suits the surface."
)
@click.option("--model", default="", metavar="LENGTH", help="The shortest, to choose how it carries its tag.")
@click.option("--camera", type=click.Choice(list(CAMERA_MODELS)), default="pi3-wide", show_default=True)
@click.option("--pole", is_flag=True, help="The camera stands beside a long edge, and not overhead.")
@units_option
@json_option
def plan(camera: str, pole: bool, units: Units, as_json: bool, **typed: str) -> None:
    """Say what a camera would see, what to print, and how well it would measure."""
    made = make_plan(typed_venue(typed, units, camera, Mount.POLE if pole else Mount.CEILING), units)
    if as_json:
        print_json(plan_view(made, units).model_dump(mode="json"))
        return
    click.echo("\n".join(_drawing(made)))
    click.echo("C camera   o anchor   . seen   # out of sight\n")
    print_table("Plan", ("", ""), _facts(made, units), words=2)
    if made.hall_anchors:
        places = [
            [str(n), *(format_length(round(at_in), units) for at_in in (each.x_in, each.y_in))]
            for n, each in enumerate(made.cameras, 1)
        ]
        print_table(
            f"With {len(places)} cameras and {len(made.hall_anchors)} anchors",
            ("Camera", "Along", "Across"),
            places,
        )
    for note in made.notes:
        warn(note)


def _facts(made: HallPlan, units: Units) -> list[tuple[str, str]]:
    single, count = made.single, len(made.cameras)
    along, out = (format_length(abs(at_in), units) for at_in in (single.x_in, single.y_in))
    place = "Over the middle, looking straight down"
    if made.venue.mount is Mount.POLE:
        place = f"{along} along a long edge and {out} outside it, tilted in by {single.tilt_deg:.0f}°"
    typical, worst = (format_sigma(sigma, units) for sigma in (made.typical_error_in, made.worst_error_in))
    return [
        ("Cameras for the whole surface", str(count) if count else "Too many"),
        ("One camera sees", f"{made.share_seen:.0%}"),
        ("Its place", place),
        ("Its picture's long side", "Across the surface" if single.turned else "Along the surface"),
        ("Tags", f"{format_length(made.tag_size_in, units)}, at least {made.tag_px:.0f} pixels"),
        ("They go", TAG_MOUNTS[made.tag_mount]),
        ("Anchors", f"{len(made.anchors)} of {format_length(made.anchor_size_in, units)}"),
        ("Range error", f"± {typical} typically, ± {worst} for the worst twentieth (one sigma)"),
    ]


def _drawing(made: HallPlan) -> list[str]:
    width_in, depth_in = made.venue.width_in, made.venue.depth_in
    # A letter is about twice as tall as it is wide.
    rows = max(round(_COLUMNS * depth_in / width_in / 2), 3)
    across, down = np.meshgrid((np.arange(_COLUMNS) + 0.5) / _COLUMNS, (np.arange(rows) + 0.5) / rows)
    seen = shapely.contains_xy(made.single.view, across * width_in, (1 - down) * depth_in)
    letters = np.where(seen, ".", "#")
    marks = [(pose.x_in, pose.y_in, "o") for pose in made.anchors.values()]
    for x_in, y_in, letter in [*marks, (made.single.x_in, made.single.y_in, "C")]:
        row, column = int((1 - y_in / depth_in) * rows), int(x_in / width_in * _COLUMNS)
        letters[min(max(row, 0), rows - 1), min(column, _COLUMNS - 1)] = letter
    edge = f"+{'-' * _COLUMNS}+"
    return [edge, *(f"|{''.join(row)}|" for row in letters), edge]

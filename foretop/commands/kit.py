"""`foretop kit` prints tags, anchors and ship cards."""

from pathlib import Path

import click

from calibration import Floor, read_floor
from calibration.floor_file import ANCHOR_SIZE
from calibration.kit import Part, kit_pdf
from calibration.kit.booklet import kit_anchors
from foretop.commands.options import FILE, fleet_option, paper_option, refuse_to_overwrite, units_option, warn
from rules.catalogue import RULE_SETS, rule_set, rule_set_names
from server.setup.kits import make_kit
from tabletop import InputError, Units, parse_length, read_fleet
from tabletop.files.pdf import Paper
from tabletop.files.saving import save


@click.command()
@fleet_option
@paper_option
@click.option("--out", type=FILE, required=True, help="Where to write the PDF.")
@units_option
@click.option("--anchors", type=click.IntRange(0, 50), default=15, show_default=True, help="How many.")
@click.option("--anchor-size", default="6 in", show_default=True, metavar="LENGTH")
@click.option(
    "--floor", "floor_path", type=FILE, help="Take the anchors, units and dictionary from this file."
)
@click.option(
    "--rules", type=click.Choice(rule_set_names()), default=RULE_SETS[0], show_default=True, help="For cards."
)
@click.option(
    "--only", type=click.Choice([part.value for part in Part]), multiple=True, help="May be given twice."
)
def kit(
    fleet_path: Path,
    paper: Paper,
    out: Path,
    units: Units,
    anchors: int,
    anchor_size: str,
    floor_path: Path | None,
    rules: str,
    only: tuple[str, ...],
) -> None:
    """Print a fleet's tags and cards, and the anchors, at true size."""
    refuse_to_overwrite(out, fleet_path, *filter(None, [floor_path]))
    floor = read_floor(floor_path) if floor_path else None
    fleet = read_fleet(fleet_path, floor.units if floor else units)
    if floor is None:
        try:
            size_in = ANCHOR_SIZE.check(parse_length(anchor_size, units), units)
        except InputError as error:
            raise InputError(f"--anchor-size: {error}") from None
        floor = Floor(kit_anchors(anchors, size_in, {piece.tag for piece in fleet}), units=units)
    try:
        made, warnings = make_kit(fleet, floor, rule_set(rules), [Part(part) for part in only] or list(Part))
        pdf = kit_pdf(made, paper)
    except InputError as error:
        raise InputError(f"{fleet_path}: {error}") from None
    save(out, pdf)
    for warning in warnings:
        warn(warning)
    click.echo(f"Saved {out}. Print it at actual size, and check the ruler on its first page.")

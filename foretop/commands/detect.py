"""`foretop detect` lists the tags in a picture."""

from pathlib import Path

import click

from calibration.floor import DEFAULT_DICTIONARY
from foretop.commands.options import FILE, json_option, plot_option, print_json, refuse_to_overwrite
from foretop.commands.tables import print_table
from foretop.plot import Plot
from vision import detect_tags, read_picture


@click.command()
@click.argument("image", type=FILE)
@click.option(
    "--dictionary", default=DEFAULT_DICTIONARY, show_default=True, help="The tags' OpenCV dictionary."
)
@json_option
@plot_option
def detect(image: Path, dictionary: str, as_json: bool, plot: Path | None) -> None:
    """List the tags in a picture. Needs no calibration."""
    refuse_to_overwrite(plot, image)
    pixels = read_picture(image)
    sightings = detect_tags(pixels, dictionary)
    if plot:
        drawing = Plot(pixels)
        for sighting in sightings:
            drawing.tag(sighting, str(sighting.tag))
        drawing.save(plot)
    if as_json:
        print_json({"tags": [{"tag": s.tag, "corners": s.corners_px.round(3).tolist()} for s in sightings]})
    elif sightings:
        rows = [
            (s.tag, f"{s.centre_px[0]:.1f}", f"{s.centre_px[1]:.1f}", f"{s.size_px:.1f}") for s in sightings
        ]
        print_table("Tags, in pixels", ("Tag", "Across", "Down", "Size"), rows)
    else:
        click.echo(f"No tags of {dictionary} in {image}. Those under 14 pixels need `foretop measure`.")

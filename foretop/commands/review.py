"""`foretop review` writes a game's after-action review."""

from pathlib import Path

import click

from foretop.commands.game_files import write_downloads
from foretop.commands.options import FILE, paper_option
from tabletop import InputError
from tabletop.files.pdf import Paper


@click.command()
@click.argument("game", type=FILE)
@click.option("--out", type=FILE, help="The whole review, as one HTML file that works offline.")
@click.option("--chart", type=FILE, multiple=True, help="The track chart, as .svg, .png or .pdf.")
@paper_option
def review(game: Path, out: Path | None, chart: tuple[Path, ...], paper: Paper) -> None:
    """Make a game's after-action review. It holds every secret, finished or not."""
    wanted = {"review.html": out} if out else {}
    for path in chart:
        if path.suffix.lower() not in (".svg", ".png", ".pdf"):
            raise InputError(f"--chart {path}: end its name with .svg, .png or .pdf.")
        wanted[f"chart{path.suffix.lower()}"] = path
    if not wanted:
        raise click.UsageError("Say where to write it, with --out review.html or --chart chart.pdf.")
    write_downloads(game, wanted, paper)

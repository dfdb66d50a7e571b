"""`foretop review` writes a game's after-action review."""

from pathlib import Path

import click

from foretop.commands.game_files import write_downloads
from foretop.commands.options import FILE, paper_option
from tabletop import InputError
from tabletop.files.pdf import Paper
from tabletop.wording import listed

_SUFFIXES = {"chart": (".svg", ".png", ".pdf"), "report": (".html", ".md", ".zip")}


@click.command()
@click.argument("game", type=FILE)
@click.option("--out", type=FILE, help="The whole review, as one HTML file that works offline.")
@click.option("--chart", type=FILE, multiple=True, help="The track chart, as .svg, .png or .pdf.")
@click.option("--report", type=FILE, multiple=True, help="The battle report, as .html, .md or .zip.")
@paper_option
def review(
    game: Path, out: Path | None, report: tuple[Path, ...], chart: tuple[Path, ...], paper: Paper
) -> None:
    """Make a game's after-action review. It holds every secret, finished or not."""
    wanted = {"review.html": out} if out else {}
    for what, paths in (("chart", chart), ("report", report)):
        for path in paths:
            if path.suffix.lower() not in _SUFFIXES[what]:
                raise InputError(f"--{what} {path}: end its name with {listed(_SUFFIXES[what], 'or')}.")
            wanted[f"{what}{path.suffix.lower()}"] = path
    if not wanted:
        raise click.UsageError(
            "Say where to write it, with --out review.html, --report report.html or --chart chart.pdf."
        )
    write_downloads(game, wanted, paper)

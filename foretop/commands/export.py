"""`foretop export` writes a game's tracks and events as CSV or JSON."""

from pathlib import Path

import click

from foretop.commands.game_files import write_downloads
from foretop.commands.options import FILE


@click.command()
@click.argument("game", type=FILE)
@click.option("--tracks", type=FILE, help="Where each ship went.")
@click.option("--events", type=FILE, help="Salvos, torpedoes, depth charges, damage, sinkings and sightings.")
def export(game: Path, **paths: Path | None) -> None:
    """Write a game's tracks and events as CSV, or as JSON if a name ends in .json."""
    wanted = {
        f"{table}.{'json' if path.suffix.lower() == '.json' else 'csv'}": path
        for table, path in paths.items()
        if path
    }
    if not wanted:
        raise click.UsageError("Say what to write, with --tracks tracks.csv or --events events.csv.")
    write_downloads(game, wanted)

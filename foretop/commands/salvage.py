"""`foretop salvage` copies all that can be read of a damaged game."""

import os
from pathlib import Path

import click

from foretop.commands.options import FILE, json_option, print_json
from game.storage import backups
from game.storage import salvage as salvaging
from tabletop import InputError
from tabletop.wording import counted


@click.command()
@click.argument("game", type=FILE)
@click.option("--out", type=FILE, required=True, help="The new game's file, such as saved.foretop.")
@click.option(
    "--backup", type=FILE, help="An earlier copy of the game, to fill the gaps. Foretop's own is the default."
)
@json_option
def salvage(game: Path, out: Path, backup: Path | None, as_json: bool) -> None:
    """Copy all that can be read of a damaged game, and say what was lost. GAME is left as it is."""
    if os.path.lexists(out):
        raise InputError(f"{out} already exists. Choose another name for the salvaged game.")
    if backup and not backup.is_file():
        raise InputError(f"There is no file called {backup}. Check its name.")
    report = salvaging.salvage(game, out, backup or game.parent / backups.FOLDER_NAME / game.name)
    if as_json:
        print_json(report.model_dump(mode="json"))
        return
    entries, pictures = counted(report.entries, "entry", "entries"), counted(report.pictures, "picture")
    click.echo(f"Saved {entries} and {pictures} in {out}. The game has reached turn {report.turn}.")
    if backup and not report.used_backup:
        click.echo(f"{backup} is not a copy of this game, so it was not used.")
    if report.from_backup:
        click.echo(f"The backup supplied {report.from_backup} of the entries.")
    click.echo("\n".join(report.losses) or "Nothing was lost.")

"""`foretop simulate` has computer captains play a whole game."""

import os
import time
from pathlib import Path

import click

import game
from foretop.commands.options import FILE, json_option, print_json
from rules.catalogue import RULE_SETS, rule_set_names
from tabletop import InputError
from tabletop.files.saving import replacing


@click.command()
@click.option("--rules", type=click.Choice(rule_set_names()), default=RULE_SETS[0], show_default=True)
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed plays the same game.")
@click.option("--out", type=FILE, required=True, help="The game's file, such as battle.foretop.")
@click.option("--overwrite", is_flag=True, help="Replace that file if it exists.")
@json_option
def simulate(rules: str, seed: int, out: Path, overwrite: bool, as_json: bool) -> None:
    """Have computer captains play a whole game, with no camera."""
    if out.exists() and not out.is_file():
        raise InputError(f"{out} is a folder or a device. Name an ordinary file.")
    if os.path.lexists(out) and not overwrite:
        raise InputError(f"{out} already exists. Choose another name, or add --overwrite to replace it.")
    try:
        # Played to the end elsewhere, so that an interrupted run leaves nothing and spoils nothing.
        with replacing(out) as draft:
            draft.unlink()
            record = game.simulate(rules, seed, draft, started_s=time.time())
    except OSError as error:
        raise InputError(
            f"{out} cannot be written ({error.strerror}). Check its folder and the free space."
        ) from None

    public, entries = record.rules.public_view(record.now.state), record.count
    winner = public.outcome.winner if public.outcome else None
    sunk = [ship.name for ship in public.sunk]
    if as_json:
        print_json({"turns": public.turn, "entries": entries, "winner": winner, "sunk": sunk})
        return
    click.echo(f"{f'{winner} won' if winner else 'Nobody won'} after {public.turn} turns.")
    click.echo(f"Sunk: {', '.join(sunk) or 'nothing'}.")
    click.echo(f"Saved {entries} entries in {out}.")

"""Reads a game without changing it, and writes the files that `review` or `export` was asked for."""

import time
from collections.abc import Mapping
from pathlib import Path

import click

from foretop.commands.options import refuse_to_overwrite
from game import Game
from game.review import Review, review_of
from game.review.report.printing import illustrated_report, report_markdown
from game.storage.folders import SUFFIX
from server.review.downloads import make_download
from tabletop import InputError
from tabletop.files.pdf import Paper
from tabletop.files.saving import save


def write_downloads(game_path: Path, wanted: Mapping[str, Path], size: Paper = Paper.A4) -> None:
    """Writes a game's downloads. `wanted` gives the path for each, by its name."""
    for path in wanted.values():
        refuse_to_overwrite(path, game_path)
        if path.suffix.lower() == SUFFIX:
            raise InputError(f"{path} is named like a game's file. Choose another name for the output.")
    if len({path.resolve() for path in wanted.values()}) < len(wanted):
        raise InputError("Two outputs have the same name. Give each its own.")
    with Game.open(game_path, clock=time.time, writable=False) as game:
        review = review_of(game.record, game.pictured)
        for name, path in wanted.items():
            if name == "report.md":
                _save_markdown(review, path)
            else:
                save(path, make_download(name, game.record, review, game.picture, size))
                click.echo(f"Saved {path}.")


def _save_markdown(review: Review, path: Path) -> None:
    whole, folder = illustrated_report(review), path.with_name(f"{path.stem}-pictures")
    save(path, report_markdown(whole.report, folder.name))
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    for name, png in whole.charts.items():
        save(folder / name, png)
    click.echo(f"Saved {path}, with its pictures in {folder}.")

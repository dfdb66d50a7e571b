"""How long a game of 18 ships takes to open as a review, and how large its one file is.

Each shot and turn gets its own rendered picture of the floor, as in a game with a camera.
"""

import random
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import click
from playwright.sync_api import sync_playwright

from benchmarks.battles import endless_battle, played
from foretop.commands.tables import print_table
from foretop.demo.hall import DemoHall
from game import Game
from game.review import review_of
from game.review.close_ups import close_ups
from rules import rule_set
from server.review.single_file import review_html
from tabletop import Fleet
from tabletop.files.pdf import Paper
from vision.lookout import PictureKind
from vision.lookout.page_pictures import PictureMaker


def play(path: Path, turns: int, *, pictured: bool) -> None:
    sample = rule_set("sampson").sample()
    hall = DemoHall(Fleet(sample.setup.pieces), sample.size_in, {}, playing=False)
    maker, frames = PictureMaker(hall.watch().calibration), hall.open_camera().frames()
    sizes_kb = []
    with endless_battle(path, turns) as game, game.together():
        for action, entry in played(game, random.Random(1)):
            if entry and pictured and action.type in ("fire", "next_turn"):
                for piece in hall.fleet:
                    fix_now = game.draft.now.floor.get(piece.tag)
                    hall.put(piece.tag, fix_now.pose if fix_now else None)
                whole = maker.make_jpeg(next(frames).pixels, PictureKind.FLOOR) or b""
                if cut := close_ups(game.draft, entry, whole):
                    game.attach_picture(entry, cut[0])
                    sizes_kb.append((len(whole) / 1000, len(cut[0]) / 1000))
    if sizes_kb:
        whole_kb, kept_kb = map(statistics.fmean, zip(*sizes_kb, strict=True))
        click.echo(
            f"A ruling's close-ups take {kept_kb:.1f} kB on average, against {whole_kb:.0f} for the floor."
        )


def browser_s(page_path: Path) -> float:
    """Until the ships are drawn, with the network off."""
    times_s = []
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        for _ in range(3):
            page = browser.new_context(viewport={"width": 390, "height": 760}, offline=True).new_page()
            began_s = time.perf_counter()
            page.goto(page_path.as_uri(), wait_until="commit")
            page.wait_for_function("() => document.querySelector('[data-ship]')")
            times_s.append(time.perf_counter() - began_s)
    return statistics.median(times_s)


def row(path: Path) -> list[float]:
    times_s = []
    for _ in range(3):
        began_s = time.perf_counter()
        with Game.open(path, clock=time.time, writable=False) as game:
            review = review_of(game.record, game.pictured)
            review.model_dump_json()
            times_s.append(time.perf_counter() - began_s)
            if len(times_s) == 3:
                began_s = time.perf_counter()
                path.with_suffix(".html").write_bytes(
                    review_html(game.record, review, game.picture, Paper.A4)
                )
                counts, writing_s = (
                    [len(game.record.entries), len(game.pictured)],
                    time.perf_counter() - began_s,
                )
        del game, review
    size_mb = path.with_suffix(".html").stat().st_size / 1e6
    return [*counts, statistics.median(times_s), browser_s(path.with_suffix(".html")), writing_s, size_mb]


@click.command(help=__doc__)
@click.option(
    "--keep", type=click.Path(path_type=Path), help="A folder in which to keep the games for next time."
)
def main(keep: Path | None) -> None:
    rows = {}
    with tempfile.TemporaryDirectory(prefix="foretop-") as scratch:
        for turns in (30, 300):
            path = (keep or Path(scratch)) / f"{turns}.foretop"
            if not path.exists():
                play(path, turns, pictured=turns == 30)
            rows[f"{turns} turns"] = row(path)
    rows["Ratio"] = [long / short for short, long in zip(*rows.values(), strict=True)]
    headings = ("Game", "Entries", "Pictures", "File to review, s", "In a browser, s", "Writing, s", "MB")
    print_table(
        "Reviews", headings, [[name, *(f"{value:.4g}" for value in each)] for name, each in rows.items()]
    )


if __name__ == "__main__":
    main()

"""The tracker's CPU for a 12 MP frame beside other detectors, and its memory over a long run.

Frames are in memory, as a camera's are. In a busy scene, ships are slid and lifted one after another
while somebody walks about; in a still one, nothing moves. The rough hall is uneven, sunlit and flickering,
and its camera sways.
"""

import math
import multiprocessing
import resource
import statistics
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

import click
import cv2

from benchmarks.films import Film, surveyed
from benchmarks.peers import locus, opencv, timed
from calibration import Calibration
from foretop.commands.tables import print_table
from vision.simulator import ROUGH, Hall, Optics, Person, Troubles, sample_fleet
from vision.simulator.handling import Habit
from vision.tracking import Move, Report

OPTICS = Optics((0, 0, 118), (2, -1, 3), sharpening=0.4, noise=3)
FPS = 10


class BusyFilm(Film):
    """Somebody walks up and down all the time."""

    def shoot(self) -> Report:
        others, phase = self.hall.people, self.frames / self.fps / 5
        walker = Person((110 * math.sin(phase), 45 * math.sin(0.37 * phase)), math.pi / 2)
        self.hall.people = [*others, walker]
        report = super().shoot()
        self.hall.people = others
        return report

    def play(self) -> Iterator[None]:
        """Moves each ship ahead in turn, then each astern, for ever. Yields after each move."""
        ships = [piece.tag for piece in self.hall.fleet if piece.is_ship]
        manners: tuple[Habit, ...] = ("slid", "slid", "lifted")
        while True:
            for run_in in (6, -6):
                for tag in ships:
                    self._advance(tag, run_in, manners[tag % 3])
                    yield

    def _advance(self, tag: int, run_in: float, manner: Habit) -> None:
        start = self.hall.poses[tag]
        self.move(tag, lambda share: start.ahead(run_in * share), manner)
        self.wait(0.3)


def new_hall(pieces: int, rough: bool) -> Hall:
    fleet = sample_fleet(pieces * 3 // 5, pieces * 2 // 5, 1.25)
    return Hall(OPTICS, fleet, seed=1, shutter=0.2, troubles=ROUGH if rough else Troubles())


def speed_rows(pieces: int, rough: bool) -> Iterator[list[object]]:
    hall = new_hall(pieces, rough)
    calibration = surveyed(hall)
    hall.scatter(margin=0.08)
    for film in (Film(hall, calibration, FPS), BusyFilm(hall, calibration, FPS)):
        film.wait(1)
        ours, theirs, read = [], [], []
        moves = film.play() if isinstance(film, BusyFilm) else None
        # Turn and turn about, so that both meet the same load on the machine.
        for _ in range(5):
            cpu_s, frames = film.cpu_s, film.frames
            for _ in range(2):
                next(moves) if moves else film.wait(1)
            ours.append((film.cpu_s - cpu_s) / (film.frames - frames))
            peer_s, (found,) = timed(opencv(tuned=True), [hall.photograph()])
            theirs.append(peer_s)
            read.append(len(found & set(hall.poses)) / pieces)
        ours_s, theirs_s = statistics.median(ours), statistics.median(theirs)
        peer = f"{theirs_s * 1e3:.0f} ms, reads {statistics.mean(read):.0%}"
        row: list[object] = [
            f"{'rough' if rough else 'kind'}, {'busy' if moves else 'still'}",
            pieces,
            f"{ours_s * 1e3:.1f} ms",
            peer,
            f"{theirs_s / ours_s:.0f}×",
        ]
        if detector := locus():
            peer_s, (found,) = timed(detector, [hall.photograph()])
            ships = {piece.tag for piece in hall.fleet if piece.is_ship}
            row += [
                f"{peer_s * 1e3:.0f} ms, reads {len(found & ships) / len(ships):.0%}",
                f"{peer_s / ours_s:.0f}×",
            ]
        yield row


def memory_rows(calibration: Calibration, minutes: float) -> list[list[object]]:
    """Run in a process of its own, which holds the simulator as well as the tracker."""
    cv2.setNumThreads(1)
    hall = new_hall(30, rough=True)
    hall.scatter(margin=0.08)
    film, moves = BusyFilm(hall, calibration, FPS), 0
    rows: list[list[object]] = []
    for _ in film.play():
        moves += len(film.take(Move))
        film.events.clear()
        if film.frames >= (len(rows) + 1) * minutes * 60 * FPS / 6:
            peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            rows.append([f"{film.frames / FPS / 60:.1f}", film.frames, moves, f"{peak_mb:.0f} MB"])
            if len(rows) == 6:
                break
    return rows


@click.command(help=__doc__)
@click.option(
    "--memory", "minutes", type=float, help="Measure memory over this many minutes' frames instead."
)
def main(minutes: float | None) -> None:
    cv2.setNumThreads(1)
    if minutes:
        with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
            pool.submit(int).result()
            rows = pool.submit(memory_rows, surveyed(new_hall(30, rough=True)), minutes).result()
        print_table("Memory", ("Minutes", "Frames", "Moves", "Peak so far"), rows)
        return
    headings = (
        "Scene",
        "Pieces",
        "Foretop",
        f"Tuned OpenCV {cv2.__version__}",
        "Ratio",
        *("locus-tag", "Ratio") * bool(locus()),
    )
    rows = [row for scene in ((30, False), (30, True), (150, True)) for row in speed_rows(*scene)]
    print_table("CPU for each frame", headings, rows)


if __name__ == "__main__":
    main()

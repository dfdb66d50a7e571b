"""Small tags read in a 12 MP frame, and the CPU that a full search takes, beside OpenCV."""

import click
import cv2

from benchmarks.films import surveyed
from benchmarks.peers import Detector, opencv, timed
from foretop.commands.tables import print_table
from vision import Rangefinder
from vision.simulator import Hall, Optics, sample_fleet
from vision.simulator.surfaces import SURFACES

OPTICS = Optics((0, 0, 118), (2, -1, 3), sharpening=0.4, noise=3)
SHOWN, PICTURES = 40, 3


def row(surface: str, size_px: int) -> list[object]:
    fleet = sample_fleet(40, 20, size_px * (OPTICS.position_in[2] - 2.5) / OPTICS.focal_px)
    hall = Hall(OPTICS, fleet, surface=surface, seed=size_px)
    rangefinder, pictures, shown = Rangefinder(surveyed(hall), fleet), [], []
    for first in range(0, 10 * PICTURES, 10):
        hall.poses.clear()
        hall.scatter([piece.tag for piece in fleet][first : first + SHOWN])
        pictures.append(hall.photograph())
        shown.append(set(hall.poses))

    def score(detector: Detector) -> tuple[float, str, int]:
        cpu_s, found = timed(detector, pictures)
        read = sum(len(tags & truth) for tags, truth in zip(found, shown, strict=True)) / (SHOWN * PICTURES)
        invented = sum(
            len(tags - truth - set(hall.anchors)) for tags, truth in zip(found, shown, strict=True)
        )
        return cpu_s, f"{read:.0%}", invented

    ours_s, read, invented = score(lambda pixels: {s.tag for s in rangefinder.measure(pixels).sightings})
    default_s, default_read, _ = score(opencv(tuned=False))
    cost = f"{ours_s * 1e3:.0f} ms", f"{ours_s / default_s:.2f}×"
    return [surface, size_px, read, invented, default_read, score(opencv(tuned=True))[1], *cost]


@click.command(help=__doc__)
def main() -> None:
    headings = ("Floor", "Pixels", "Read", "Invented", "OpenCV", "Tuned", "CPU", "Of OpenCV's on defaults")
    rows = [row(surface, size_px) for size_px in (12, 21) for surface in SURFACES]
    print_table(f"Beside OpenCV {cv2.__version__}", headings, rows)


if __name__ == "__main__":
    main()

"""How well, and how quickly, hand-held photographs of a 5 ft table measure.

The table is calibrated from three photographs and two tapes, afresh for each seed. The time is from a 12 MP
JPEG's bytes to every range, against OpenCV's own decoding and its tuned detector on the same bytes.
"""

import statistics
import time
from collections.abc import Callable

import click
import cv2
import numpy as np

from benchmarks.peers import opencv
from foretop.commands.tables import print_table
from tabletop import Fleet, range_between
from vision.photographs import calibrate_from_photographs, measure_photograph
from vision.pictures import decode_photograph
from vision.simulator.table import FLEET, phone, table

_PICTURES = {
    "The whole table, at a slant": None,
    "From straight above": phone((28, 18.9, 62), (28, 19)),
    "Half the table": phone((14, 2, 42), (13, 17)),
    "A low slant of 55°": phone((28, -32, 36)),
    "Another phone, zoomed in twice": phone((28, -40, 95), size_px=(2400, 1800), focal=1.5),
    "A wide-angle lens": phone((28, 0, 34), focal=0.4, radial=(0.05, 0.01)),
}


def accuracy(seeds: int) -> list[list[str]]:
    found: dict[str, list[tuple[float, float]]] = {
        name: [] for name in (*_PICTURES, "Ships from two pictures")
    }
    for seed in range(seeds):
        scene = table(seed)
        calibration = calibrate_from_photographs(
            [scene.photograph() for _ in range(3)], scene.floor
        ).calibration
        scene.scatter()
        placed = {
            name: list(measure_photograph(calibration, FLEET, scene.photograph(optics)).placements.values())
            for name, optics in _PICTURES.items()
        }
        pairs = {name: (each, each) for name, each in placed.items()}
        pairs["Ships from two pictures"] = placed["A low slant of 55°"], placed["A wide-angle lens"]
        for name, (some, others) in pairs.items():
            for line in (range_between(a, b) for a in some for b in others if a.tag < b.tag):
                true_in = scene.hall.poses[line.from_tag].distance_to(scene.hall.poses[line.to_tag])
                found[name].append((abs(line.range_in - true_in), line.sigma_in))
    return [
        [
            name,
            str(len(errors)),
            f"{np.percentile(errors, 95):.3f}",
            f"{np.median(sigmas):.3f}",
            f"{np.mean(errors < 2 * sigmas):.0%}",
        ]
        for name, each in found.items()
        for errors, sigmas in [np.array(each).T]
    ]


def _median_s(work: Callable[[], object]) -> float:
    times_s = []
    for _ in range(9):
        began_s = time.perf_counter()
        work()
        times_s.append(time.perf_counter() - began_s)
    return statistics.median(times_s)


def speed(surface: str, fleet: Fleet) -> list[str]:
    scene, detect = table(surface=surface), opencv(tuned=True)
    calibration = calibrate_from_photographs([scene.photograph() for _ in range(3)], scene.floor).calibration
    scene.scatter()
    jpeg = scene.jpeg(phone(size_px=(4032, 3024)))
    ours_s = _median_s(lambda: measure_photograph(calibration, fleet, decode_photograph(jpeg, "")).ranges())
    theirs_s = _median_s(
        lambda: detect(np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)))
    )
    return [surface, f"{1000 * ours_s:.0f}", f"{1000 * theirs_s:.0f}", f"{ours_s / theirs_s:.1f}"]


@click.command(help=__doc__)
@click.option("--seeds", default=6, show_default=True)
def main(seeds: int) -> None:
    if seeds:
        print_table(
            "Errors in inches",
            ("Picture", "Ranges", "95th percentile", "Median sigma", "Within 2 sigma"),
            accuracy(seeds),
        )
    print_table(
        "Times in ms",
        ("Table top", "Foretop", "OpenCV", "Ratio"),
        [speed(each, FLEET) for each in ("wood", "cloth")],
    )


if __name__ == "__main__":
    main()

"""What the server spends on several cameras' sightings, beside what a node spends on its frames.

Each camera's rendered frames are read into messages first. The server's side is then timed on that recording:
parsing, fusing and tracking. Six people move ships all the while, and somebody's arm is over each of them.
"""

import itertools
import math
import statistics
import time

import click

from calibration import Calibration
from foretop.commands.tables import print_table
from tabletop import Fleet, Pose
from vision.network.messages import SightingsMessage
from vision.simulator import Hand, sample_fleet
from vision.simulator.neighbours import Neighbours
from vision.tracking import Move
from vision.tracking.sources.node_reader import NodeReader
from vision.tracking.sources.several_cameras import SeveralCameras
from vision.tracking.tracker import FloorTracker

_FPS, _SECONDS, _WARMING_S, _STEP_S, _HEARTBEAT_S = 14, 20, 2, 0.04, 0.13
_PART_IN = (240, 144)
_MOVE_S, _MOVE_IN, _HANDS = 3.0, 8.0, 6

Recording = list[tuple[float, str, str]]


def record(grid: tuple[int, int], fleet: Fleet) -> tuple[Calibration, Recording, int, float]:
    """With how many moves were made, and the CPU that a node spent on a frame."""
    size_in = (_PART_IN[0] * grid[0], _PART_IN[1] * grid[1])
    scene = Neighbours(size_in, grid, fleet)
    calibration = scene.survey([str(index) for index in range(1, len(scene.optics))]).calibration
    columns = math.ceil(math.sqrt(len(fleet) * size_in[0] / size_in[1]))
    across_in, down_in = (size_in[0] - 40) / columns, (size_in[1] - 40) / math.ceil(len(fleet) / columns)
    starts = {
        p.tag: Pose(20 + (n % columns + 0.4) * across_in, 20 + (n // columns + 0.5) * down_in, math.pi / 2)
        for n, p in enumerate(fleet)
    }
    movers = [piece.tag for piece in fleet if piece.is_ship][::2][
        : int(_HANDS * (_SECONDS - _WARMING_S - _MOVE_S) / _MOVE_S)
    ]
    messages: Recording = []
    spent_s = 0.0
    for index, (camera, own) in enumerate(calibration.cameras.items()):
        hall, node_reader, sent_s = scene.hall(index), NodeReader(own, fleet), -math.inf
        for frame in range(_FPS * _SECONDS):
            time_s = (frame + index / len(scene.optics)) / _FPS
            shares = {
                tag: (time_s - _WARMING_S - n * _MOVE_S / _HANDS) / (_MOVE_S / 2)
                for n, tag in enumerate(movers)
            }
            poses = starts | {
                tag: starts[tag].ahead(_MOVE_IN * min(max(share, 0), 1)) for tag, share in shares.items()
            }
            scene.set_out(hall, poses)
            palms = (
                poses[tag].ahead(-fleet[tag].length_in / 2 - 2.5)
                for tag, share in shares.items()
                if 0 < share < 1 and tag in hall.poses
            )
            hall.people[:] = [Hand((palm.x_in, palm.y_in), palm.heading_rad, height_in=2.5) for palm in palms]
            pixels, began_s = hall.photograph(), time.process_time()
            seen = node_reader.look(pixels, time_s)
            if node_reader.stirred or time_s - sent_s > _HEARTBEAT_S:
                sent_s = time_s
                messages.append(
                    (time_s, camera, SightingsMessage(edition="", epoch="", sightings=seen).model_dump_json())
                )
            spent_s += time.process_time() - began_s
    return calibration, sorted(messages), len(movers), spent_s / len(scene.optics) / _SECONDS


def serve(calibration: Calibration, fleet: Fleet, messages: Recording) -> tuple[list[float], int]:
    """The CPU for each of the hub's steps once the floor is laid, and the moves found."""
    source, tracker, costs_s, moves = SeveralCameras(calibration, fleet), FloorTracker(fleet), [], 0
    for step, batch in itertools.groupby(messages, lambda message: math.floor(message[0] / _STEP_S) + 1):
        began_s, now_s = time.process_time(), step * _STEP_S
        for _, camera, text in batch:
            source.hear(camera, SightingsMessage.model_validate_json(text).sightings, now_s)
        source.look(now_s)
        moves += sum(isinstance(event, Move) for event in tracker.step(source, step, now_s).events)
        if now_s > _WARMING_S:
            costs_s.append(time.process_time() - began_s)
    return costs_s, moves


@click.command(help=__doc__)
def main() -> None:
    rows = []
    for grid, ships, torpedoes in (((2, 1), 30, 10), ((2, 2), 60, 30), ((3, 2), 90, 60), ((3, 2), 97, 100)):
        fleet = sample_fleet(ships, torpedoes, 2.0)
        calibration, messages, made, node_share = record(grid, fleet)
        costs_s, found = serve(calibration, fleet, messages)
        share = sum(costs_s) / (_SECONDS - _WARMING_S)
        figures = (
            f"{len(messages) / _SECONDS:.0f}",
            f"{sum(len(text) for *_, text in messages) * 8 / _SECONDS / 1e6:.1f}",
            f"{share:.1%}",
            f"{share / node_share:.1f}",
            f"{statistics.median(costs_s) * 1000:.1f} / {max(costs_s) * 1000:.0f}",
        )
        rows.append([str(len(calibration.cameras)), str(len(fleet)), *figures, f"{found} of {made}"])
    headings = (
        "Cameras",
        "Pieces",
        "Messages a second",
        "Mbit/s",
        "Of a core",
        "Over a node's",
        "Step, ms: median / most",
        "Moves",
    )
    print_table("The server's share", headings, rows)


if __name__ == "__main__":
    main()

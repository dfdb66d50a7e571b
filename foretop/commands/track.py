"""`foretop track`"""

from pathlib import Path

import click
import cv2

from calibration import read_calibration
from foretop.commands.options import FILE, calibration_option, fleet_option, json_option
from foretop.track_lines import TrackLines
from tabletop import read_fleet
from vision.cameras import open_camera
from vision.tracking import Tracker


@click.command()
@click.argument("source")
@click.option("--fps", type=float, help="Frames a second in a folder of pictures, or to overrule a video's.")
@calibration_option
@fleet_option
@json_option
@click.option("--pictures", type=FILE, help="Save each call's picture in this folder.")
def track(
    source: str,
    fps: float | None,
    calibration_path: Path,
    fleet_path: Path,
    as_json: bool,
    pictures: Path | None,
) -> None:
    calibration = read_calibration(calibration_path)
    fleet = read_fleet(fleet_path, calibration.units)
    cv2.setNumThreads(1)
    tracker, lines = Tracker(calibration, fleet), TrackLines(fleet, calibration.units)
    with open_camera(source, fps=fps) as camera:
        for frame in camera.frames():
            print(lines.line(tracker.update(frame)), flush=True)

"""Takes the calibration out of use once the camera has been focused afresh, which changes its scale."""

from collections.abc import Callable
from dataclasses import replace

from vision.cameras import Camera
from vision.lookout import Watch


def after_refocusing(watch: Watch, open_camera: Callable[[], Camera]) -> Watch:
    return replace(
        watch,
        open_camera=open_camera,
        calibration=None,
        wanting=("The camera has been refocused. Calibrate the hall, or reopen a saved one.",),
        units=watch.calibration.units if watch.calibration else watch.units,
        refocused=True,
    )

"""Checks that a saved hall still fits what the cameras see, or what a hand-held photograph shows."""

from calibration import Calibration
from calibration.solver.refitting import refit_hall
from server.setup.surveyor import Surveyor
from tabletop import Fleet, InputError
from tabletop.wording import counted
from vision.photographs import measure_photograph


def refitted(surveyor: Surveyor, calibration: Calibration, name: str) -> tuple[Calibration, str, set[int]]:
    """Returns the hall as it now is, what was found, and the anchors in view. Raises `InputError`."""
    if not surveyor.is_handheld:
        return _with_cameras(surveyor, calibration, name)
    in_view = {
        tag for each in surveyor.names() for tag in surveyor.scene(calibration.dictionary, each).corners_px
    }
    agreeing = max(
        measure_photograph(calibration, Fleet(()), each.photograph).anchors_seen
        for each in surveyor.photos.values()
    )
    return calibration, f"A picture shows {counted(agreeing, 'anchor')} where they were.", in_view


def _with_cameras(
    surveyor: Surveyor, calibration: Calibration, name: str
) -> tuple[Calibration, str, set[int]]:
    if calibration.handheld:
        raise InputError(
            f"{name} was calibrated from hand-held photographs. Calibrate again for this camera."
        )
    names = surveyor.names()
    if not calibration.cameras.keys() <= names.keys():
        raise InputError(
            f"{name} was surveyed with a camera that is not paired now. Pair it, or calibrate again."
        )
    scenes = {camera: surveyor.scene(calibration.dictionary, camera) for camera in calibration.cameras}
    for camera, saved in calibration.cameras.items():
        mode = scenes[camera].look.rig.mode
        if mode and saved.camera_mode and mode != saved.camera_mode:
            raise InputError(
                f"{name} was calibrated with {saved.camera_mode}, and this camera is {mode}. Calibrate again."
            )
    fitted = refit_hall(
        calibration, {camera: (scene.look.size_px, scene.corners_px) for camera, scene in scenes.items()}
    )
    in_view = set().union(*(scene.corners_px for scene in scenes.values()))
    return fitted.calibration, fitted.finding, in_view

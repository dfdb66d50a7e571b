"""The calibration file: versioned JSON, with lengths in the floor file's units."""

import json
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from calibration.calibration import OWN_CAMERA, Calibration, SurveyedAnchor
from calibration.camera import (
    ASPECT,
    CENTRE,
    FOCAL,
    PARAMETERS,
    POSITION,
    RADIAL,
    ROTATION,
    SKEW,
    CameraGeometry,
)
from calibration.dictionaries import dictionary_name, tag_count
from calibration.ground import Ground
from tabletop import InputError, Pose, Units
from tabletop.arrays import Array
from tabletop.files.saving import save
from tabletop.files.text import decode_text, read_small_file

FORMAT, VERSION = "foretop-calibration", 2
_UNSURVEYED_ROUGHNESS = 0.0008  # of the camera's height


def write_calibration(calibration: Calibration, path: Path) -> None:
    """Replaces the file whole or not at all."""
    save(path, calibration_json(calibration))


def calibration_json(calibration: Calibration) -> bytes:
    document = _document(calibration)
    if calibration.further:
        document["further"] = {node: _document(each) for node, each in calibration.further.items()}
    return json.dumps(document, indent=1, allow_nan=False).encode()


def _document(calibration: Calibration) -> dict[str, Any]:
    scale, ground = calibration.units.from_inches(1), calibration.ground
    parameters = calibration.camera.parameters * _scales(scale)
    return {
        "format": FORMAT,
        "version": VERSION,
        "units": calibration.units.value,
        "dictionary": calibration.dictionary,
        "expected_error": calibration.expected_error_in * scale,
        "corner_sigma_px": calibration.corner_sigma_px,
        "leftover_error": calibration.leftover_in * scale,
        "print_scale": calibration.print_scale,
        "camera": {
            "mode": calibration.camera_mode,
            "lens_position": calibration.lens_position,
            "size_px": calibration.camera.size_px,
            "rotation": parameters[ROTATION].tolist(),
            "position": parameters[POSITION].tolist(),
            "focal_px": parameters[FOCAL],
            "centre_px": parameters[CENTRE].tolist(),
            "radial": parameters[RADIAL].tolist(),
            "aspect": parameters[ASPECT],
            "skew": parameters[SKEW],
            "error_modes": (calibration.error_modes.T * _scales(scale)).tolist(),
        },
        "ground": {
            "roughness": ground.roughness_in * scale,
            "points": (np.column_stack([ground.points_in, ground.heights_in]) * scale).tolist(),
            "error_modes": (ground.error_modes * scale).tolist(),
        },
        "anchors": [
            {
                "tag": anchor.tag,
                "size": anchor.size_in * scale,
                "x": anchor.pose.x_in * scale,
                "y": anchor.pose.y_in * scale,
                "heading": anchor.pose.heading_deg,
                "corners_px": anchor.corners_px.tolist(),
            }
            for anchor in calibration.anchors
        ],
    }


def read_calibration(path: Path) -> Calibration:
    return decode_calibration(read_small_file(path), str(path))


def decode_calibration(data: bytes, name: str) -> Calibration:
    """As `read_calibration`, for the bytes of a file called `name`."""
    text = decode_text(data, name, "JSON")
    cure = "Calibrate again, on the set-up page or with `foretop calibrate`."
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name} is damaged at line {error.lineno}, or is not a calibration. {cure}"
        ) from None
    except (RecursionError, ValueError):
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(
            f"{name} is not a Foretop calibration. Name the file that `foretop calibrate` wrote."
        )
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise InputError(
            f"{name} was written by a newer Foretop (format {version}). Upgrade, or calibrate again."
        )
    try:
        whole = replace(
            _calibration(document),
            further={node: _calibration(each) for node, each in document.get("further", {}).items()},
        )
        if OWN_CAMERA in whole.further or any(
            each.error_modes.shape != whole.error_modes.shape for each in whole.further.values()
        ):
            raise ValueError("its cameras were not surveyed together")
        return whole
    except KeyError as error:
        raise InputError(f"{name} has no {error.args[0]}. {cure}") from None
    except (AttributeError, OverflowError, TypeError, ValueError) as error:
        raise InputError(f"{name} is damaged: {str(error).rstrip('.')}. {cure}") from None


def _scales(length_scale: float) -> Array:
    scales = np.ones(PARAMETERS)
    scales[POSITION] = length_scale
    return scales


def _numbers(table: dict[str, Any], key: str, *shape: int, above: float = -1e9) -> Array:
    try:
        numbers = np.array(table[key], float).reshape(shape)
    except (TypeError, ValueError):
        raise ValueError(f"{key} does not hold the right numbers") from None
    if not ((numbers.size or 0 in shape) and (numbers > above).all() and (numbers < 1e9).all()):
        raise ValueError(f"{key} is out of range")
    return numbers


def _from_version_1(document: dict[str, Any]) -> dict[str, Any]:
    """Version 1 took pixels to be square and the floor to be flat, so its roughness is only the usual one."""
    camera = document["camera"]
    modes = np.pad(_numbers(camera, "error_modes", -1, ASPECT), ((0, 0), (0, PARAMETERS - ASPECT)))
    roughness = _UNSURVEYED_ROUGHNESS * abs(_numbers(camera, "position", 3)[2])
    return document | {
        "version": 2,
        "leftover_error": 0,
        "print_scale": 1,
        "camera": camera | {"aspect": 0, "skew": 0, "error_modes": modes},
        "ground": {"roughness": roughness, "points": [], "error_modes": []},
    }


def _calibration(document: dict[str, Any]) -> Calibration:
    if document["version"] == 1:
        document = _from_version_1(document)
    if document["version"] != VERSION:
        raise ValueError("its version is unknown")
    units, camera, dictionary = (
        Units(document["units"]),
        document["camera"],
        dictionary_name(document["dictionary"]),
    )
    scale = units.to_inches(1)
    parameters = np.concatenate(
        [
            _numbers(camera, "rotation", 3),
            _numbers(camera, "position", 3) * scale,
            _numbers(camera, "focal_px", 1, above=1),
            _numbers(camera, "centre_px", 2),
            _numbers(camera, "radial", 3),
            _numbers(camera, "aspect", 1, above=-0.5),
            _numbers(camera, "skew", 1),
        ]
    )
    width, height = _numbers(camera, "size_px", 2, above=15).astype(int).tolist()
    geometry = CameraGeometry((width, height), parameters)
    if parameters[POSITION][2] <= 0 or geometry.tilt_rad > math.pi / 2 or max(width, height) >= 2**15:
        raise ValueError("its camera cannot see the floor")
    anchors = tuple(_anchor(entry, scale) for entry in document["anchors"])
    if not all(0 <= anchor.tag < tag_count(dictionary) for anchor in anchors):
        raise ValueError(f"an anchor's tag is not in {dictionary}")
    modes = (_numbers(camera, "error_modes", -1, PARAMETERS) * _scales(scale)).T
    return Calibration(
        camera=geometry,
        error_modes=modes,
        ground=_ground(document["ground"], modes.shape[1], scale),
        print_scale=float(_numbers(document, "print_scale", above=0.1)),
        leftover_in=float(_numbers(document, "leftover_error")) * scale,
        anchors=anchors,
        units=units,
        dictionary=dictionary,
        corner_sigma_px=float(_numbers(document, "corner_sigma_px", above=0)),
        expected_error_in=float(_numbers(document, "expected_error")) * scale,
        camera_mode=None if camera["mode"] is None else str(camera["mode"]),
        lens_position=None
        if camera.get("lens_position") is None
        else float(_numbers(camera, "lens_position")),
    )


def _ground(entry: dict[str, Any], modes: int, scale: float) -> Ground:
    count = len(entry["points"])
    points = _numbers(entry, "points", count, 3) * scale
    errors = _numbers(entry, "error_modes", count, modes) * scale
    return Ground(points[:, :2], points[:, 2], errors, float(_numbers(entry, "roughness")) * scale)


def _anchor(entry: dict[str, Any], scale: float) -> SurveyedAnchor:
    x, y, heading = (float(_numbers(entry, key)) for key in ("x", "y", "heading"))
    return SurveyedAnchor(
        tag=int(_numbers(entry, "tag")),
        size_in=float(_numbers(entry, "size", above=0)) * scale,
        pose=Pose(x * scale, y * scale, math.radians(heading)),
        corners_px=_numbers(entry, "corners_px", 4, 2),
    )

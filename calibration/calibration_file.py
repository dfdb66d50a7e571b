"""Reads and writes the calibration file, which is versioned JSON with lengths in the floor file's units."""

import json
import math
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, BaseModel, Field, ValidationError, model_validator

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

_Number = Annotated[float, Field(gt=-1e9, lt=1e9)]
_Pair = tuple[_Number, _Number]
_Triple = tuple[_Number, _Number, _Number]
_Pixels = Annotated[int, Field(gt=15, lt=2**15)]


class _Version1Camera(BaseModel):
    position: _Triple
    error_modes: list[Annotated[list[_Number], Field(min_length=ASPECT, max_length=ASPECT)]]


class _CameraEntry(BaseModel):
    mode: str | None
    lens_position: _Number | None = None
    size_px: tuple[_Pixels, _Pixels]
    rotation: _Triple
    position: _Triple
    focal_px: Annotated[float, Field(gt=1, lt=1e9)]
    centre_px: _Pair
    radial: _Triple
    aspect: Annotated[float, Field(gt=-0.5, lt=1e9)]
    skew: _Number
    error_modes: list[Annotated[list[_Number], Field(min_length=PARAMETERS, max_length=PARAMETERS)]]


class _GroundEntry(BaseModel):
    roughness: _Number
    points: list[_Triple]
    error_modes: list[list[_Number]]


class _AnchorEntry(BaseModel):
    tag: int
    size: Annotated[float, Field(gt=0, lt=1e9)]
    x: _Number
    y: _Number
    heading: _Number
    corners_px: tuple[_Pair, _Pair, _Pair, _Pair]


class _CalibrationFile(BaseModel):
    version: Literal[2]
    units: Units
    dictionary: Annotated[str, AfterValidator(dictionary_name)]
    expected_error: _Number
    corner_sigma_px: Annotated[float, Field(gt=0, lt=1e9)]
    leftover_error: _Number
    print_scale: Annotated[float, Field(gt=0.1, lt=1e9)]
    handheld: bool = False
    camera: _CameraEntry
    ground: _GroundEntry
    anchors: list[_AnchorEntry]
    further: dict[str, "_CalibrationFile"] = {}

    @model_validator(mode="before")
    @classmethod
    def _upgrade(cls, document: Any) -> Any:
        """Version 1 took pixels to be square and the floor to be flat, so it gets the usual roughness."""
        if not isinstance(document, dict) or document.get("version") != 1:
            return document
        camera = _Version1Camera.model_validate(document.get("camera"))
        modes = [[*mode, 0, 0] for mode in camera.error_modes]
        roughness = _UNSURVEYED_ROUGHNESS * abs(camera.position[2])
        return document | {
            "version": 2,
            "leftover_error": 0,
            "print_scale": 1,
            "camera": document["camera"] | {"aspect": 0, "skew": 0, "error_modes": modes},
            "ground": {"roughness": roughness, "points": [], "error_modes": []},
        }


def write_calibration(calibration: Calibration, path: Path) -> None:
    """Saves a calibration, replacing the file whole or not at all."""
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
        "handheld": calibration.handheld,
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
    """Does what `read_calibration` does, for the bytes of a file called `name`."""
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
        return _calibration(_CalibrationFile.model_validate(document))
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))[:80] or "camera"
        if fault["type"] == "missing":
            raise InputError(f"{name} has no {place}. {cure}") from None
        raise InputError(f"{name} is damaged: {place} cannot be {fault['input']!r:.40}. {cure}") from None
    except ValueError as error:
        raise InputError(f"{name} is damaged: {error}. {cure}") from None


def _scales(length_scale: float) -> Array:
    scales = np.ones(PARAMETERS)
    scales[POSITION] = length_scale
    return scales


def _calibration(file: _CalibrationFile) -> Calibration:
    """Raises `ValueError` if the file's parts do not fit together."""
    scale, camera, ground = file.units.to_inches(1), file.camera, file.ground
    lens = (camera.focal_px, *camera.centre_px, *camera.radial, camera.aspect, camera.skew)
    parameters = np.array([*camera.rotation, *camera.position, *lens]) * _scales(scale)
    geometry, modes = CameraGeometry(camera.size_px, parameters), len(camera.error_modes)
    if camera.position[2] <= 0 or geometry.tilt_rad > math.pi / 2:
        raise ValueError("its camera cannot see the floor")
    if not all(0 <= anchor.tag < tag_count(file.dictionary) for anchor in file.anchors):
        raise ValueError(f"an anchor's tag is not in {file.dictionary}")
    if not modes or [len(row) for row in ground.error_modes] != [modes] * len(ground.points):
        raise ValueError("error_modes does not hold the right numbers")
    if OWN_CAMERA in file.further or any(len(f.camera.error_modes) != modes for f in file.further.values()):
        raise ValueError("its cameras were not surveyed together")
    points = np.reshape(ground.points, (-1, 3)) * scale
    ground_modes = np.reshape(ground.error_modes, (-1, modes)) * scale
    return Calibration(
        camera=geometry,
        error_modes=(np.array(camera.error_modes) * _scales(scale)).T,
        ground=Ground(points[:, :2], points[:, 2], ground_modes, ground.roughness * scale),
        print_scale=file.print_scale,
        handheld=file.handheld,
        leftover_in=file.leftover_error * scale,
        anchors=tuple(_anchor(entry, scale) for entry in file.anchors),
        units=file.units,
        dictionary=file.dictionary,
        corner_sigma_px=file.corner_sigma_px,
        expected_error_in=file.expected_error * scale,
        camera_mode=camera.mode,
        lens_position=camera.lens_position,
        further={node: _calibration(each) for node, each in file.further.items()},
    )


def _anchor(entry: _AnchorEntry, scale: float) -> SurveyedAnchor:
    pose = Pose(entry.x * scale, entry.y * scale, math.radians(entry.heading))
    return SurveyedAnchor(entry.tag, entry.size * scale, pose, np.array(entry.corners_px))

"""The files that the set-up page writes. Whoever runs the server watches them, and measures with them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tabletop import InputError
from vision.recording import CALIBRATION_NAME, FLEET_NAME


@dataclass(frozen=True)
class Premises:
    data_folder: Path
    calibration_path: Path
    fleet_path: Path
    fixed: str | None = None
    """Why the calibration and the fleet in use may not be changed, if they may not."""

    @classmethod
    def within(cls, data_folder: Path, *, fixed: str | None = None) -> Self:
        return cls(data_folder, data_folder / CALIBRATION_NAME, data_folder / FLEET_NAME, fixed)

    def check_changeable(self) -> None:
        if self.fixed:
            raise InputError(self.fixed)

"""What the referee settled when planning, from which the later steps take their first values."""

from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from server.models import Model
from tabletop import InputError, Units
from tabletop.files import read_small_file
from tabletop.saving import save

PLAN_NAME = "plan.json"


class Choices(Model):
    version: Literal[1] = 1
    units: Units = Units.INCHES
    """What the referee types and reads. The fields are in inches regardless."""
    camera_model: str = "pi3-wide"
    camera_height_in: float | None = None
    """None until there is a plan."""
    tag_size_in: float = 1.5
    anchor_size_in: float = 6.0
    anchor_count: int = 15


def read_choices(data_folder: Path) -> Choices:
    path = data_folder / PLAN_NAME
    try:
        return Choices.model_validate_json(read_small_file(path)) if path.exists() else Choices()
    except ValidationError:
        raise InputError(f"{path} is damaged, or from a newer Foretop. Make the plan again.") from None


def write_choices(choices: Choices, data_folder: Path) -> None:
    save(data_folder / PLAN_NAME, choices.model_dump_json(indent=2).encode())

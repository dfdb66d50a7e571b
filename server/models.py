"""The API's JSON. Lengths are in the floor's `units`, and angles in degrees clockwise."""

from typing import Literal

from flask import Response
from pydantic import BaseModel, ConfigDict, Field

from tabletop import Units
from vision.lookout import View

Point = tuple[float, float]


class Model(BaseModel):
    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, populate_by_name=True, use_attribute_docstrings=True
    )


def reply(model: Model, status: int = 200) -> Response:
    return Response(model.model_dump_json(by_alias=True), status, mimetype="application/json")


class Problem(Model):
    error: str
    """The cause and the cure, fit to show."""


class Health(Model):
    status: Literal["ok"]


class Session(Model):
    role: Literal["referee"] | None


class SignIn(Model):
    passphrase: str = Field(max_length=200)


class Invitation(Model):
    link: str
    """Signs one device in as the referee."""
    lasts_s: float
    qr_code: list[str]
    """The link's QR code, row by row, with 1 for a dark module and no border."""


class ChartAnchor(Model):
    tag: int
    x: float
    y: float
    heading: float
    size: float


class ChartFloor(Model):
    coverage: list[Point]
    """The outline of what the camera sees."""
    bounds: tuple[float, float, float, float]
    """West, south, east and north edges of the coverage, and of the floor picture."""
    anchors: list[ChartAnchor]
    expected_error: float
    """The sigma of a typical range."""


class ChartPiece(Model):
    tag: int
    name: str
    side: str
    type: str
    outline: list[Point]
    """Offsets to starboard and ahead of the piece's position."""


class Chart(Model):
    """What stays the same during a game."""

    edition: str
    """Changes whenever anything else here does."""
    units: Units
    floor: ChartFloor | None
    pieces: list[ChartPiece]
    wanting: list[str]
    """What must be done before anything can be measured."""
    demo: bool


class Position(Model):
    tag: int
    x: float
    y: float
    heading: float
    sigma: float
    age_s: float
    """Since its tag was last read."""
    stale: bool
    """This is only its last known place."""


class CameraStatus(Model):
    condition: Literal["starting", "watching", "stale"]
    message: str | None
    """Why it is stale, and the cure."""
    age_s: float | None
    """Since the last measured frame."""
    frames_per_second: float


class State(Model):
    """The floor now."""

    edition: str
    """Of the chart that this belongs on."""
    units: Units
    camera: CameraStatus
    pieces: list[Position]
    """Those that have been seen."""
    duplicates: list[int]
    """Tags that are on the floor twice, and so cannot be placed."""


class Range(Model):
    from_tag: int = Field(serialization_alias="from")
    to_tag: int = Field(serialization_alias="to")
    range: float
    """Mast to mast."""
    sigma: float
    bearing: float
    """From north, 0 to 360."""
    bearing_sigma: float
    relative_bearing: float
    """Off the first ship's bow, -180 to 180, positive to starboard."""
    relative_bearing_sigma: float
    stale: bool
    """One end or both is only a last known place."""


class Ranges(Model):
    units: Units
    ranges: list[Range]


class Move(Model):
    x: float
    y: float
    heading: float


class TagPath(Model):
    tag: int


class ViewPath(Model):
    view: View


class KeyPath(Model):
    key: str

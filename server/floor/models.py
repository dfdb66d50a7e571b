"""The API's JSON. Lengths are in the floor's `units`, and angles in degrees clockwise."""

from typing import Literal

import segno
from flask import Response
from pydantic import BaseModel, ConfigDict, Field
from werkzeug.utils import secure_filename

from tabletop import Units
from tabletop.geometry.interceptions import Verdict
from vision import tracking
from vision.lookout import PictureKind
from vision.lookout.recorder import LONGEST_S

Point = tuple[float, float]
Answer = Literal["accepted", "dismissed"]


class ApiModel(BaseModel):
    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, populate_by_name=True, use_attribute_docstrings=True
    )


def reply(model: BaseModel, status: int = 200) -> Response:
    return reply_json(model.model_dump_json(by_alias=True), status)


def reply_json(text: str, status: int = 200) -> Response:
    return Response(text, status, mimetype="application/json")


def reply_file(data: bytes, mimetype: str, name: str) -> Response:
    response = Response(data, mimetype=mimetype)
    response.headers.set("Content-Disposition", "attachment", filename=secure_filename(name))
    return response


def qr_rows(link: str) -> list[str]:
    return ["".join(map(str, row)) for row in segno.make_qr(link).matrix]


class ErrorJson(ApiModel):
    error: str
    """The cause and the cure, fit to show."""


class HealthJson(ApiModel):
    status: Literal["ok"]


class Session(ApiModel):
    role: Literal["referee"] | None


class SignIn(ApiModel):
    passphrase: str = Field(max_length=200)


class Invitation(ApiModel):
    link: str
    """Signs one device in as the referee."""
    lasts_s: float
    qr_code: list[str]
    """The link's QR code, row by row, with 1 for a dark module and no border."""


class ChartAnchor(ApiModel):
    tag: int
    x: float
    y: float
    heading: float
    size: float


class ChartCamera(ApiModel):
    id: str
    coverage: list[Point]


class ChartFloor(ApiModel):
    coverage: list[Point]
    """The outline of what the camera sees."""
    bounds: tuple[float, float, float, float]
    """West, south, east and north edges of the coverage, and of the floor picture."""
    anchors: list[ChartAnchor]
    expected_error: float
    """The sigma of a typical range."""
    cameras: list[ChartCamera]
    """Each one's part, if there are several."""


class ChartPiece(ApiModel):
    tag: int
    name: str
    side: str
    type: str
    outline: list[Point]
    """Offsets to starboard and ahead of the piece's position."""


class Chart(ApiModel):
    """What stays the same during a game."""

    edition: str
    """Changes whenever anything else here does."""
    units: Units
    floor: ChartFloor | None
    pieces: list[ChartPiece]
    wanting: list[str]
    """What must be done before anything can be measured."""
    demo: bool
    torpedo_advance: float
    """How far a torpedo runs in a turn."""


class PositionJson(ApiModel):
    tag: int
    x: float
    y: float
    heading: float
    sigma: float
    age_s: float
    """Since its tag was last read."""
    stale: bool
    """This is only its last known place."""
    state: tracking.State
    """Never `off_floor`."""
    lifted: bool
    spent: bool
    """A torpedo that can hit nothing more until it is laid again."""


class Touch(ApiModel):
    """A tip and a hull seem to have touched, in a move that is not over. It proves nothing."""

    torpedo: int
    ship: int
    place: Point


class CalibrationStatus(ApiModel):
    footing: tracking.Footing
    """While it is `lost`, nothing is measured."""
    anchors_seen: int
    anchors: int
    kicked: list[int]
    knocks: int
    sway: float
    """How far the view swings across the floor, each way. It is allowed for."""
    drift: float
    """How far the view has shifted since the survey. It is allowed for."""
    added_sigma: float
    """What doubt about the camera's pose adds to a long range's sigma, in quadrature."""
    mirrored: bool
    note: str | None
    """What is amiss with the camera, and what that costs."""
    label: str | None
    """The note in a few words."""


class TagProblem(ApiModel):
    """Why one tag is not measured."""

    tag: int
    name: str
    cause: tracking.Cause
    label: str
    finding: str
    cure: str
    places: list[Point]
    """Where to look on the floor picture. Each has a close-up."""
    routine: bool
    """It is normal in a game, as a spare torpedo in its box is."""


class CameraPost(ApiModel):
    """One of several cameras."""

    id: str
    name: str
    surveyed: bool
    """Whether the hall in use includes it."""
    fault: str | None
    """Why it is not measuring. What only it can see is stale meanwhile."""
    frames_per_second: float
    malformed: int
    """How many of its messages could not be read, and were dropped."""
    late: int
    """How many were late, repeated or out of order, and were dropped."""


class WrongMast(ApiModel):
    tag: int
    stated: float
    measured: float


class RecordingStatus(ApiModel):
    name: str
    running: bool
    elapsed_s: float
    limit_s: float
    trouble: str | None
    """Why it ended early."""


class CameraStatus(ApiModel):
    condition: Literal["starting", "watching", "stale", "adrift"]
    """`adrift` is a camera that works, but has moved and cannot tell how."""
    message: str | None
    """Why it is not measuring, and the cure."""
    age_s: float | None
    """Since the last measured frame."""
    frames_per_second: float


class FloorState(ApiModel):
    """The floor now."""

    edition: str
    """Of the chart that this belongs on."""
    units: Units
    camera: CameraStatus
    pieces: list[PositionJson]
    """Those on the floor, in view or not."""
    off_floor: list[int]
    duplicates: list[int]
    """Tags that are on the floor twice, and so are in doubt."""
    problems: list[TagProblem]
    """Of stale and missing pieces, and of tags that should not be in view. Empty unless `watching`."""
    contacts: list[Touch]
    calibration: CalibrationStatus | None
    cameras: list[CameraPost]
    """Empty if there is only one."""
    masts: list[WrongMast]
    """The tags that two cameras find are not at their stated height."""
    recording: RecordingStatus | None
    """The latest."""
    log_edition: str
    """Changes whenever the log does."""
    hands: bool | None
    """Whether the demo's players are moving pieces. Null on a real floor."""


class Sketch(ApiModel):
    """What to draw over a call's picture."""

    bounds: tuple[float, float, float, float]
    """West, south, east and north edges of the picture."""
    hull: list[Point]
    """At first contact, or at the closest approach."""
    hull_at_rest: list[Point]
    dowel: tuple[Point, Point]
    """Tail and tip, at rest."""
    path: list[Point]
    """Of the mast or the tip, whichever moved."""
    place: Point
    """Of the tip, at first contact or at the closest approach."""


class Call(ApiModel):
    id: int
    verdict: Verdict
    torpedo: int
    ship: int
    torpedo_name: str
    ship_name: str
    mover: Literal["torpedo", "ship"]
    inferred: bool
    """The path was not seen."""
    margin: float
    """The least gap, or minus the deepest that the tip got inside the hull."""
    sigma: float
    doubt: tracking.Doubt | None
    sketch: Sketch
    made_at: float
    """Unix time, by the server's clock."""
    answer: Answer | None = None
    """A hit or a close call with none is an alert."""


class Wake(ApiModel):
    tag: int
    path: list[Point]
    length: float
    inferred: bool
    legal: bool


class LogJson(ApiModel):
    edition: str
    units: Units
    now: float
    """Unix time, by the server's clock."""
    calls: list[Call]
    """Oldest first."""
    wakes: list[Wake]
    """Each ship's latest moves, oldest first."""
    trouble: str | None
    """Why calls would not survive a restart."""


class Answering(ApiModel):
    answer: Answer | None
    """Null takes an answer back."""
    was: Answer | None = None
    """The answer that this device saw. If another has answered otherwise since, nothing changes."""
    dice: dict[str, int] | None = Field(default=None, max_length=100)
    """Typed values for the hit in a game. If null they are rolled, even for a side that throws real dice."""


class RecordingJson(ApiModel):
    name: str
    duration_s: float
    frames: int
    skipped: int
    """Frames that the tracker saw, and the disk had no time for."""
    calls: int
    size_bytes: int
    trouble: str | None = None


class Recordings(ApiModel):
    recordings: list[RecordingJson]
    """Newest first."""
    free_bytes: int


class RecorderJson(ApiModel):
    running: bool
    seconds: float = Field(default=60, gt=0, le=LONGEST_S)
    """It stops by itself after this long."""


class HandsSwitch(ApiModel):
    playing: bool


class RangeJson(ApiModel):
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


class Ranges(ApiModel):
    units: Units
    ranges: list[RangeJson]


class DemoPlace(ApiModel):
    x: float
    y: float
    heading: float


class TagPath(ApiModel):
    tag: int


class CallPath(ApiModel):
    id: int


class NamePath(ApiModel):
    name: str


class ViewPath(ApiModel):
    view: PictureKind


class KeyPath(ApiModel):
    key: str

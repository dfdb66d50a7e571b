"""What passes between the server and the camera's process. Times are on the monotonic clock they share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from calibration import Calibration
from tabletop import Fleet, Placement
from vision.cameras import Camera


@dataclass(frozen=True, eq=False)
class Watch:
    """The lookout's orders. Without a calibration and a fleet it only takes pictures."""

    open_camera: Callable[[], Camera]
    """Called in the camera's process, so it must survive pickling."""
    calibration: Calibration | None = None
    fleet: Fleet | None = None
    wanting: tuple[str, ...] = ()
    """What the referee must do before anything can be measured."""
    frames_per_second: float = 5.0
    """The most that are measured."""


@dataclass(frozen=True)
class PieceState:
    placement: Placement
    seen_at_s: float


@dataclass(frozen=True)
class Report:
    """The floor as of one frame."""

    time_s: float
    pieces: Mapping[int, PieceState] = field(default_factory=dict)
    """By tag, every piece that has been read. One that is hidden keeps its last place."""
    duplicates: tuple[int, ...] = ()
    """Tags seen twice in this frame, and so not placed."""


@dataclass(frozen=True)
class Fault:
    """Why there is no report, and the cure."""

    message: str


class View(StrEnum):
    FLOOR = "floor"
    """Redrawn as if from straight above, north up."""
    CAMERA = "camera"
    """As the camera sees it, reduced for a phone."""
    FULL = "full"
    """Every pixel, fit to calibrate from."""


@dataclass(frozen=True)
class Picture:
    view: View
    jpeg: bytes | None
    """None when this view cannot be made."""

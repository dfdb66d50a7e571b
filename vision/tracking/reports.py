"""Defines what the tracker reports. Times are on the frames' own clock."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from calibration.camera import CameraGeometry
from tabletop import Placement
from tabletop.arrays import Array
from tabletop.geometry.paths import LikelyPaths
from tabletop.geometry.torpedo_judge import Visibility
from tabletop.geometry.verdicts import Doubt, Encounter


class State(StrEnum):
    RESTING = "resting"
    MOVING = "moving"
    HIDDEN = "hidden"
    OFF_FLOOR = "off_floor"


@dataclass(frozen=True)
class Whereabouts:
    state: State
    placement: Placement
    """For a piece that is not in view, where it last rested."""
    lost_s: float | None = None
    """When a piece that is not in view was last seen."""
    lifted: bool = False
    start: Placement | None = None
    """Where a moving piece last rested."""

    @property
    def seen(self) -> bool:
        return self.lost_s is None


class Footing(StrEnum):
    """Says whether the camera's pose is known."""

    STEADY = "steady"
    UNCHECKED = "unchecked"
    """No anchor has been seen, but nothing suggests that the camera has moved."""
    LOST = "lost"
    """Nothing is measured until the anchors are seen again."""


@dataclass(frozen=True)
class Health:
    footing: Footing
    anchors_seen: int
    anchors: int
    kicked: tuple[int, ...]
    """Anchors that were found out of place. They go on serving where they lie."""
    knocks: int
    """How many times a camera that had been still has jumped, and its pose been restored."""
    sway_in: float = 0.0
    """How far the view swings across the floor, each way. It is allowed for. Zero for a still camera."""
    drift_in: float = 0.0
    """How far the view has shifted since the survey, at the worst anchor. It is allowed for too."""
    added_sigma_in: float = 0.0
    """What doubt about the camera's pose adds to the sigma of a long range, in quadrature."""
    mirrored: bool = False
    """Whether the pose is lost because the picture is a mirror image."""


class Cause(StrEnum):
    """The likely reason why a tag is not measured."""

    COVERED = "covered"
    GLARE = "glare"
    SHADOW = "shadow"
    TOO_SMALL = "too_small"
    """It has too few pixels."""
    WRONG_SIZE = "wrong_size"
    """It is read, but is not of the size that the fleet gives."""
    OUT_OF_PICTURE = "out_of_picture"
    """It was last seen at the picture's edge, or has never been seen."""
    CAMERA_DOWN = "camera_down"
    """The camera that last saw it, one of several, is not measuring."""
    UNREAD = "unread"
    """A photograph showed its place, but its tag was not read there or anywhere else."""
    TWICE = "twice"
    """Two tags in view have this number."""
    NOT_IN_FLEET = "not_in_fleet"
    """It is read, but is neither a piece nor an anchor."""


@dataclass(frozen=True)
class Problem:
    """The reason why one tag is not measured, and where to look for it."""

    tag: int
    cause: Cause
    places_in: tuple[tuple[float, float], ...] = ()
    """Where to look, as points on an overhead picture of the floor: none, one, or one for each copy."""


@dataclass(frozen=True)
class Circumstances:
    """All that the judge needs to know of the moment when a piece settled or left, besides its places."""

    doubt: Doubt | None = None
    others: Mapping[int, Visibility] = field(default_factory=dict)
    """The piece's opponents that were not seen at rest."""
    during: frozenset[int] = frozenset()
    """Those whose last moves ended after it was last seen at rest."""
    at_opening: bool = False
    """Whether it already lay there when the camera first looked."""


@dataclass(frozen=True, eq=False)
class Arrival:
    """A piece came to rest with no move to account for it: it is new, or was carried here."""

    tag: int
    placement: Placement
    time_s: float
    put_back: bool = False
    """Whether it is just where it was before it left its place."""
    start: Placement | None = None
    """Its last place, if it had one."""
    circumstances: Circumstances = Circumstances()


@dataclass(frozen=True, eq=False)
class Departure:
    tag: int
    time_s: float
    circumstances: Circumstances = Circumstances()


@dataclass(frozen=True, eq=False)
class Move:
    """A piece's change of place, from one rest to the next."""

    tag: int
    start: Placement
    end: Placement
    started_s: float
    """When it was last seen at its start."""
    ended_s: float
    """When it was first seen at its end."""
    paths: LikelyPaths
    """`best` has the length and the tightest radius; `seen` is false if the path was inferred."""
    circumstances: Circumstances = Circumstances()


@dataclass(frozen=True)
class Contact:
    """A tip and a hull seem to have touched during a move that is not over. It proves nothing."""

    torpedo: int
    ship: int
    place_in: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A part of a frame, with the camera that took it."""

    pixels: Array
    corner_px: tuple[int, int]
    """Of its top left, in the frame."""
    camera: CameraGeometry


@dataclass(frozen=True)
class Interception(Encounter):
    """The tracker's call on a tip and a hull that came near each other."""

    torpedo: int
    ship: int
    picture: Snapshot | None = None


Event = Arrival | Departure | Move | Contact | Interception


@dataclass(frozen=True, eq=False)
class Report:
    """The floor as of one frame."""

    frame: int
    time_s: float
    pieces: Mapping[int, Whereabouts]
    """By tag: every piece that has ever been seen. An unchanged piece keeps the same object."""
    health: Health
    events: tuple[Event, ...] = ()
    """What this frame settled, in order."""
    contacts: tuple[Contact, ...] = ()
    """Every provisional contact that still awaits its verdict."""
    duplicates: frozenset[int] = field(default_factory=frozenset)
    """Tags that are in view twice."""
    spent: frozenset[int] = field(default_factory=frozenset)
    """Torpedoes that have hit something on their present run."""
    masts_in: Mapping[int, float] = field(default_factory=dict)
    """The height of each tag that is not at its stated one, going by its size or by two cameras."""
    problems: tuple[Problem, ...] = ()
    """One for each piece that is hidden or has never been seen, and each tag that should not be in view."""
    is_photograph: bool = False
    """Whether the frame is a photograph, which stands until the next however long that takes."""
    kept: frozenset[int] = field(default_factory=frozenset)
    """Hidden pieces that merely lie outside the photograph. Their places can still be ruled on."""
    recalled: frozenset[int] = field(default_factory=frozenset)
    """Pieces that no photograph has shown yet, and whose places came from the game."""

"""Turns a hall's plan into JSON, for the page and `foretop plan`."""

import shapely

from calibration.camera_models import CAMERA_MODELS
from calibration.planner import HallPlan, Mount
from calibration.planner.camera_layout import CameraMount
from server.web.models import ApiModel, Point
from tabletop import Units
from tabletop.fleet.tag_mounts import CARD_PER_TAG, stern_gap_in


class PlannedCamera(ApiModel):
    x: float
    y: float
    tilt: float
    """Degrees northwards from straight down."""
    turned: bool
    """Whether the picture's long side runs north."""
    view: list[Point]
    """The outline of what it can measure."""


class PlanView(ApiModel):
    """A plan for a surface from (0, 0) to (width, depth). Sizes and errors are for the `single` camera."""

    units: Units
    height: float
    width: float
    depth: float
    mast: float
    camera_model: str
    camera_title: str
    mount: Mount
    cameras: list[PlannedCamera]
    """The fewest cameras that see the whole surface. There are none if no layout within reason does."""
    single: PlannedCamera
    share_seen: float
    tag_size: float
    tag_px: float
    tag_mount: str
    """The recommended way for the shortest model to carry its tag."""
    model: float
    """That model's length."""
    card_size: float
    """The width of a printed tag, with its margins."""
    stern_gap: float
    """How far astern of that model a flat card lies."""
    anchor_size: float
    anchors: list[Point]
    hall_anchors: list[Point]
    """The anchors for all of `cameras`, if there are several."""
    typical_error: float
    """The median sigma of a range."""
    worst_error: float
    """The 95th percentile of those sigmas."""
    notes: list[str]


def plan_view(plan: HallPlan, units: Units) -> PlanView:
    def length(length_in: float) -> float:
        return round(units.from_inches(length_in), 5)

    def camera(mount: CameraMount) -> PlannedCamera:
        outline = shapely.get_coordinates(mount.view.simplify(0.1)).tolist()
        return PlannedCamera(
            x=length(mount.x_in),
            y=length(mount.y_in),
            tilt=mount.tilt_deg,
            turned=mount.turned,
            view=[(length(x), length(y)) for x, y in outline],
        )

    venue = plan.venue
    return PlanView(
        units=units,
        height=length(venue.height_in),
        width=length(venue.width_in),
        depth=length(venue.depth_in),
        mast=length(venue.mast_in),
        camera_model=venue.camera_model,
        camera_title=CAMERA_MODELS[venue.camera_model].title,
        mount=venue.mount,
        cameras=[camera(mount) for mount in plan.cameras],
        single=camera(plan.single),
        share_seen=round(plan.share_seen, 3),
        tag_size=length(plan.tag_size_in),
        tag_px=round(plan.tag_px, 1),
        tag_mount=plan.tag_mount,
        model=length(plan.model_in),
        card_size=length(plan.tag_size_in * CARD_PER_TAG),
        stern_gap=length(stern_gap_in(plan.model_in)),
        anchor_size=length(plan.anchor_size_in),
        anchors=[(length(pose.x_in), length(pose.y_in)) for pose in plan.anchors.values()],
        hall_anchors=[(length(pose.x_in), length(pose.y_in)) for pose in plan.hall_anchors.values()],
        typical_error=length(plan.typical_error_in),
        worst_error=length(plan.worst_error_in),
        notes=list(plan.notes),
    )

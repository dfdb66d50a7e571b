"""Plans a hall: where to hang the camera, what to print, and how well it will measure."""

from calibration.planner.plan import HallPlan, make_plan
from calibration.planner.venue import Mount, Venue

__all__ = ["HallPlan", "Mount", "Venue", "make_plan"]

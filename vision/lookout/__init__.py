"""The process that owns the camera, and the supervisor that keeps it alive."""

from vision.lookout.messages import PieceState, Report, View, Watch
from vision.lookout.pictures import floor_bounds_in
from vision.lookout.supervisor import Lookout, Outlook

__all__ = ["Lookout", "Outlook", "PieceState", "Report", "View", "Watch", "floor_bounds_in"]

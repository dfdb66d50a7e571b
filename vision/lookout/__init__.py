"""The process that owns the camera and the tracker, and the supervisor that keeps it alive."""

from vision.lookout.messages import Progress, View, Watch
from vision.lookout.pictures import floor_bounds_in
from vision.lookout.supervisor import Listener, Lookout, Outlook

__all__ = ["Listener", "Lookout", "Outlook", "Progress", "View", "Watch", "floor_bounds_in"]

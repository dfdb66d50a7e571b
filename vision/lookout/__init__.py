"""The process that owns the camera and the tracker, and the supervisor that keeps it alive."""

from vision.lookout.interface import FloorWatcher, Outlook
from vision.lookout.messages import PictureKind, Watch
from vision.lookout.supervisor import Lookout

__all__ = ["FloorWatcher", "Lookout", "Outlook", "PictureKind", "Watch"]

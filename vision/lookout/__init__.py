"""The process that owns the camera and the tracker, and the supervisor that keeps it alive."""

from vision.lookout.messages import PictureKind, Watch
from vision.lookout.supervisor import Lookout, Outlook

__all__ = [
    "Lookout",
    "Outlook",
    "PictureKind",
    "Watch",
]

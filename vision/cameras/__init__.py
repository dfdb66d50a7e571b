"""Puts every source of frames behind one interface."""

from vision.cameras.camera import Camera, CameraError, Frame
from vision.cameras.sources import open_camera

__all__ = ["Camera", "CameraError", "Frame", "open_camera"]

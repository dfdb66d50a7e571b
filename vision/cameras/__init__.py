"""Sources of frames, behind one interface."""

from vision.cameras.camera import Camera, CameraError, Frame

__all__ = ["Camera", "CameraError", "Frame"]

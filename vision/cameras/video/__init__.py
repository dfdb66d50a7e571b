"""Reads video files through PyAV. Importing this loads FFmpeg's libraries."""

from vision.cameras.video.playback import VideoFile

__all__ = ["VideoFile"]

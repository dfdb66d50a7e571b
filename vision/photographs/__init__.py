"""Calibrates and measures from hand-held photographs, each of which has a camera of its own."""

from vision.photographs.measuring import calibrate_from_photographs, measure_photograph

__all__ = ["calibrate_from_photographs", "measure_photograph"]

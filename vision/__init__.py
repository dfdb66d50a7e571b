"""Turns a camera's frames into the places of pieces on the floor."""

from vision.calibrating import calibrate
from vision.pictures import read_picture
from vision.rangefinder import Measurement, Rangefinder
from vision.reading.detector import detect_tags
from vision.reading.sightings import Sighting

__all__ = ["Measurement", "Rangefinder", "Sighting", "calibrate", "detect_tags", "read_picture"]

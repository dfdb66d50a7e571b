"""Simulates a hall whose truth is known, for the demo, the tests and the benchmarks."""

from vision.simulator.camera import SimulatedCamera
from vision.simulator.fleets import sample_fleet
from vision.simulator.hall import Hall
from vision.simulator.optics import Optics
from vision.simulator.people import Cover, Hand, Occluder, Person
from vision.simulator.shadows import Shadow
from vision.simulator.troubles import ROUGH, Troubles

__all__ = [
    "ROUGH",
    "Cover",
    "Hall",
    "Hand",
    "Occluder",
    "Optics",
    "Person",
    "Shadow",
    "SimulatedCamera",
    "Troubles",
    "sample_fleet",
]

"""Small simulated halls, calibrated from their own pictures."""

from dataclasses import dataclass
from functools import cache

from calibration import Calibration, Floor
from vision import calibrate
from vision.simulator import Hall, Optics, sample_fleet

# Ten pixels to the inch, over about 16 by 9 feet.
OPTICS = Optics(position_in=(0, 0, 84), tilt_deg=(3, -2, 2), size_px=(1920, 1080), sharpening=0.4)


@dataclass
class SurveyedHall:
    hall: Hall
    floor: Floor
    calibration: Calibration

    @property
    def fleet(self):
        return self.hall.fleet

    def truth(self, tag):
        return self.hall.in_floor_frame(self.hall.poses[tag], self.floor)


@cache
def _survey(optics, seed):
    hall = Hall(optics, sample_fleet(0, 0), seed=seed)
    floor = hall.floor(gridded=True)
    return floor, calibrate([hall.photograph()], floor).calibration


def surveyed_hall(fleet=None, optics=OPTICS, seed=0, **options):
    """Gridded, so that the hall's frame is the calibration's."""
    return SurveyedHall(
        Hall(optics, fleet or sample_fleet(6, 3, 1.8), seed=seed, **options), *_survey(optics, seed)
    )

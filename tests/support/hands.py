"""Short words for moving a film's pieces and reading its calls."""

from tabletop.geometry.interceptions import Verdict
from vision.tracking import Interception


def advance(film, tag, distance_in, manner="slid", then_s=1.0):
    start = film.hall.poses[tag]
    film.move(tag, lambda share: start.ahead(share * distance_in), manner)
    film.wait(then_s)


def alerts(film):
    """(verdict, torpedo, ship) of each hit and close call since last asked."""
    calls = film.take(Interception)
    return [(call.verdict, call.torpedo, call.ship) for call in calls if call.verdict is not Verdict.MISS]

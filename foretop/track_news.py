"""Words what `foretop track` says about the camera and about unseen pieces, once for each change."""

from tabletop import Fleet, Units
from vision.problems import is_routine, lasting_problems
from vision.tracking import Cause, Footing, Health, Report
from vision.tracking.wording import LEAST_COST_IN, LEAST_DRIFT_IN, LEAST_SWAY_IN, camera_note, explain

_LEAST_IN = (LEAST_SWAY_IN, LEAST_DRIFT_IN, LEAST_COST_IN)
_SEARCH_S = 3.0
"""How long the tracker is given to find the fleet before the missing ships are named."""


class TrackNews:
    def __init__(self, fleet: Fleet, units: Units) -> None:
        self._fleet, self._units = fleet, units
        self._health = Health(Footing.STEADY, 0, 0, (), 0)
        self._note: str | None = None
        self._told_in = [0.0, 0.0, 0.0]
        self._causes: dict[int, Cause] = {}
        self._first_s: float | None = None
        self._missing_named = False

    def sentences(self, report: Report) -> list[str]:
        """Returns a sentence for each thing that has changed since the last report."""
        news = self._camera(report.health)
        if report.health.footing is Footing.LOST:
            return news
        return [*news, *self._problems(report), *self._missing(report)]

    def _camera(self, now: Health) -> list[str]:
        before, self._health = self._health, now
        news = [f"Anchor {tag} has been kicked." for tag in now.kicked if tag not in before.kicked]
        if now.knocks > before.knocks:
            news.append("The camera has moved, and the anchors have restored its pose.")
        figures_in = (now.sway_in, now.drift_in, now.added_sigma_in)
        # The figures waver from frame to frame, so only a change by half is news.
        if (now.footing, now.mirrored) == (before.footing, before.mirrored) and all(
            abs(figure - told) < max(least, told / 2)
            for figure, told, least in zip(figures_in, self._told_in, _LEAST_IN, strict=True)
        ):
            return news
        self._told_in = [
            figure if figure >= least else 0.0 for figure, least in zip(figures_in, _LEAST_IN, strict=True)
        ]
        note = camera_note(now, self._units)
        if note != self._note:
            stopped = "Measuring has stopped. " if now.footing is Footing.LOST else ""
            news.append(stopped + (note or "The camera is steady."))
        self._note = note
        return news

    def _problems(self, report: Report) -> list[str]:
        lasting = lasting_problems(report)
        problems = [problem for problem in lasting.values() if not is_routine(problem, report)]
        before, self._causes = self._causes, {problem.tag: problem.cause for problem in problems}
        found = [
            " ".join(explain(problem, self._fleet))
            for problem in problems
            if before.get(problem.tag) is not problem.cause
        ]
        cured = [
            f"{self._fleet[tag].name} is being measured again."
            for tag in before
            if tag not in lasting and tag in report.pieces and report.pieces[tag].seen
        ]
        return [*found, *cured]

    def _missing(self, report: Report) -> list[str]:
        """The ships that have never been seen are named once. Spare torpedoes and markers are not."""
        if self._first_s is None:
            self._first_s = report.time_s
        if self._missing_named or report.time_s - self._first_s < _SEARCH_S:
            return []
        self._missing_named = True
        known = report.pieces.keys() | self._causes
        names = [piece.name for piece in self._fleet if piece.is_ship and piece.tag not in known]
        return [f"Not seen yet: {', '.join(names)}."] if names else []

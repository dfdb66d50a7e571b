"""Decides which of a report's problems to tell people about, and when."""

from vision.tracking import Cause, Footing, Problem, Report, State

HIDDEN_S = 1.0
"""A tag may go unread for this long, as when a hand passes over, before its place is called stale."""


def out_of_date(report: Report, since_s: float = 0.0) -> set[int]:
    """Returns the pieces that are out of view and not to be ruled on, so long after the report."""
    return {
        tag
        for tag, piece in report.pieces.items()
        if piece.lost_s is not None and tag not in report.kept
        if report.is_photograph or report.time_s + since_s - piece.lost_s > HIDDEN_S
    }


def lasting_problems(report: Report) -> dict[int, Problem]:
    """Returns one problem for each tag, leaving out pieces that have only just been hidden.

    There are none while the camera is lost, since it is then the reason for everything.
    """
    if report.health.footing is Footing.LOST:
        return {}
    hidden = {tag for tag, piece in report.pieces.items() if piece.state is State.HIDDEN and not piece.seen}
    excused = hidden - out_of_date(report)
    # No stale piece goes unnamed. Where the tracker gives no cause, the commonest one stands in.
    found = {tag: Problem(tag, Cause.COVERED) for tag in hidden}
    found |= {problem.tag: problem for problem in report.problems}
    found = {tag: each for tag, each in found.items() if tag not in excused}
    found |= {tag: Problem(tag, Cause.TWICE) for tag in report.duplicates}
    found |= {problem.tag: problem for problem in report.problems if problem.cause is Cause.TWICE}
    return dict(sorted(found.items()))


def is_routine(problem: Problem, report: Report) -> bool:
    """Says whether a problem is normal in a game, as a boxed piece or a spent torpedo under a hull is."""
    piece = report.pieces.get(problem.tag)
    if problem.cause in (Cause.TWICE, Cause.NOT_IN_FLEET):
        return False
    if piece is None or piece.state is State.OFF_FLOOR:
        return problem.cause is Cause.OUT_OF_PICTURE
    return problem.tag in report.spent

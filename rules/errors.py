"""Defines the errors with which the rules refuse an action."""

from tabletop import InputError


class RefusalError(InputError):
    """The action cannot be taken, and nothing has changed.

    A refusal of a side's action depends only on what that side knows, so its message may be shown to it.
    """


class NotYoursError(RefusalError):
    """A side gave an order for something that it does not command."""


class OutOfTurnError(RefusalError):
    """The game has not begun, or is over, or that has been done already this turn."""


class MeasurementNeededError(RefusalError):
    """The floor does not show what is needed. Send the action again with a taped value or a verdict."""

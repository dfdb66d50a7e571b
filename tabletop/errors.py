"""Defines the error for bad input that a person can fix."""


class InputError(ValueError):
    """The input is bad. The message names the file, the place and the cure, and is shown as it stands."""

"""The one error that means "a person can fix this"."""


class InputError(ValueError):
    """Bad input. The message names the file, the place and the cure, and is shown as it stands."""

class InputError(ValueError):
    """The request was wrong or cannot be met here. Nothing has changed."""

    __module__ = "lockstep"


class StepError(RuntimeError):
    """A step failed. The simulation keeps the last good state, and can go on."""

    __module__ = "lockstep"

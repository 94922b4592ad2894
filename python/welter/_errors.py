"""What the module raises and warns with. The text is the program's."""

import inspect
import warnings


class Error(Exception):
    """A job failed, as on a full disk or when a simulation stops being finite. The program would exit with 1."""

    __module__ = "welter"


class InputError(Error, ValueError):
    """Bad input. The message gives the place, the fault and a remedy. The program would exit with 2."""

    __module__ = "welter"


class InputWarning(UserWarning):
    """Something that you should know, and that does not stop the job."""

    __module__ = "welter"


def warn(message: str) -> None:
    """Warns at the line that called into this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, InputWarning, stacklevel=level)

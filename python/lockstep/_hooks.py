"""A user's forces and watchers, as the engine calls them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from . import _core
from ._arrays import AnyArray, Floats, read_only, rows
from ._errors import InputError

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Bodies:
    """What a force is given: read-only copies, in the order of `Simulation.ids`."""

    time: float
    masses: Floats
    positions: Floats
    velocities: Floats


class Hook(Generic[Result]):
    """The engine has only a weak reference to this, so its owner has to keep it."""

    def __init__(self, function: Callable[..., Result]) -> None:
        self._function = function
        # Set while a window steps, since that would only display the exception.
        self.failures: list[BaseException] | None = None

    def __call__(self, *arguments: Any) -> Result:
        try:
            return self._function(*arguments)
        except BaseException as failure:
            if self.failures is not None:
                self.failures.append(failure)
                _core.close_window()
            raise


def require_callable(function: object, name: str) -> None:
    if not callable(function):
        raise InputError(f"{name} must be a function, not {type(function).__name__}")


def force_hook(force: Callable[[Bodies], AnyArray]) -> Hook[Floats]:
    require_callable(force, "a force")

    def accelerations(time: float, *arrays: Floats) -> Floats:
        bodies = Bodies(time, *map(read_only, arrays))
        return rows(force(bodies), "what a force returns", len(bodies.masses), 3)

    return Hook(accelerations)

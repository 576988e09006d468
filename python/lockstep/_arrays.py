"""Checks the arrays that come in, and guards those that go out."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._device import SupportsDLPack, on_host
from ._errors import InputError
from ._options import has_unit

Floats: TypeAlias = NDArray[np.float64]
Ids: TypeAlias = NDArray[np.int64]
AnyArray: TypeAlias = ArrayLike | SupportsDLPack
Array = TypeVar("Array", bound=NDArray[Any])


def _as_array(value: AnyArray, name: str) -> NDArray[Any]:
    if has_unit(value):
        raise InputError(
            f"{name} has a unit of its own; give plain numbers, in the simulation's units"
        )
    if np.ma.is_masked(value):  # type: ignore[arg-type, unused-ignore]
        raise InputError(f"{name} has masked values")
    try:
        return np.asarray(on_host(value))
    except (ValueError, TypeError) as error:
        raise InputError(f"{name} is not an array of numbers: {error}") from None


def floats(value: AnyArray, name: str) -> Floats:
    """A copy, so that later changes to the user's array have no effect."""
    array = _as_array(value, name)
    # NumPy would turn None into NaN, and "1" into 1.
    if array.dtype.kind == "O" and all(hasattr(each, "__float__") for each in array.flat):
        array = array.astype(np.float64)
    if array.dtype.kind not in "biuf":
        what = repr(value) if array.ndim == 0 else array.dtype
        raise InputError(f"{name} must hold real numbers, not {what}")
    return np.array(array, dtype=np.float64, order="C")


def rows(value: AnyArray, name: str, count: int, width: int | None = None) -> Floats:
    """A row for each body, from that or from one row for all."""
    array = floats(value, name)
    row = () if width is None else (width,)
    if array.shape == (count, *row):
        return array
    if array.shape != row:
        for_all = "one number" if width is None else f"{row}"
        raise InputError(
            f"{name} must have the shape {(count, *row)}, or be {for_all} for all, "
            f"but its shape is {array.shape}"
        )
    return np.broadcast_to(array, (count, *row)).copy()


def body_ids(value: AnyArray) -> Ids:
    array = _as_array(value, "ids")
    if array.ndim > 1 or (array.size > 0 and array.dtype.kind not in "iu"):
        raise InputError(
            "ids must be a whole number or a list of them; for a mask, give sim.ids[mask]"
        )
    return array.astype(np.int64).reshape(-1)


class PlainResults(np.ndarray[Any, np.dtype[Any]]):
    """An array class that does not spread to what is computed from it."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        if array is self:  # it was the `out` of the computation
            return self
        return array[()] if array.ndim == 0 else array.view(np.ndarray)

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


def _augmented(operation: np.ufunc) -> Any:
    def method(self: "BodyArray", other: Any) -> Any:
        return operation(self, other, out=None if self._is_whole else self)

    return method


class BodyArray(PlainResults):
    """A read-only copy of a simulation's array, since a write to it would be lost.

    `+=` and its like give a new array, so that `sim.velocities *= -1` assigns that. They fail for
    a view of it, such as a slice.
    """

    __iadd__ = _augmented(np.add)
    __isub__ = _augmented(np.subtract)
    __imul__ = _augmented(np.multiply)
    __itruediv__ = _augmented(np.true_divide)

    def __array_finalize__(self, source: Any) -> None:
        self._is_whole = False

    def __getitem__(self, index: Any) -> Any:
        return self.view(np.ndarray)[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        if not self.flags.writeable:
            raise InputError(
                "this array is a read-only copy. To change the simulation, use sim.update(id, ...) "
                "or assign a whole array; for an array of your own, use .copy()"
            )
        super().__setitem__(index, value)


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def body_array(array: Array) -> Array:
    result = read_only(array).view(BodyArray)
    result._is_whole = True
    return result  # type: ignore[return-value]

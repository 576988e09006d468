"""Arrays in a GPU's memory, exchanged through DLPack."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from . import _core

_CPU = (1, 0)  # as DLPack numbers its devices


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> Any: ...


class DeviceArray:
    """A copy of the positions or velocities where the simulation runs, as (N, 3) float64.

    Give it to `cupy.from_dlpack` or `torch.from_dlpack`, which keep its memory alive.
    """

    def __init__(self, array: _core.DeviceArray | NDArray[np.float64]) -> None:
        self._array = array
        self._exported: Any = array if isinstance(array, np.ndarray) else array.export()
        self.shape = (len(array) if isinstance(array, np.ndarray) else array.bodies, 3)
        self.dtype = np.dtype(np.float64)

    def __dlpack_device__(self) -> tuple[int, int]:
        kind, index = self._exported.__dlpack_device__()
        return kind, index

    def __dlpack__(self, *, stream: Any = None, **wishes: Any) -> Any:
        # The copy was finished before this was made, so no stream has to wait for it.
        source = self.__array__() if wishes.get("dl_device") == _CPU else self._exported
        return source.__dlpack__(**wishes)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        array = self._array if isinstance(self._array, np.ndarray) else self._array.download()
        return array.astype(dtype or self.dtype, copy=bool(copy))

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        place = self.__dlpack_device__()
        where = "the CPU" if place == _CPU else f"GPU {place[1]}"
        return f"<lockstep.DeviceArray of shape {self.shape} on {where}>"


def on_host(value: Any) -> Any:
    """The value in a form that `numpy.asarray` takes."""
    if isinstance(value, np.ndarray | DeviceArray) or not hasattr(value, "__dlpack_device__"):
        return value
    # Only the newest PyTorch and CuPy can copy to the host through DLPack itself.
    if hasattr(value, "detach"):
        return value.detach().cpu()
    if hasattr(value, "get"):
        return value.get()
    if value.__dlpack_device__()[0] == _CPU[0]:
        return np.from_dlpack(value)
    return np.from_dlpack(value, device="cpu")

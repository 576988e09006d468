"""N-body gravity and frictional contact, on the GPU or the CPU. See docs/python.md."""

from ._errors import InputError, StepError

try:
    from ._core import version as __version__
except ImportError as error:
    from _lockstep_program import missing_libraries

    if problem := missing_libraries():
        raise ImportError(f"Lockstep cannot start: {problem}") from error
    raise

from ._check import check
from ._device import DeviceArray
from ._hooks import Bodies
from ._picture import Picture
from ._readings import Binaries, Cluster, Elements, Joints, Measures
from ._scene import Scene
from ._simulation import Simulation, State
from ._solve import Solution, solve

__all__ = [
    "Binaries",
    "Bodies",
    "Cluster",
    "DeviceArray",
    "Elements",
    "InputError",
    "Joints",
    "Measures",
    "Picture",
    "Scene",
    "Simulation",
    "Solution",
    "State",
    "StepError",
    "__version__",
    "check",
    "solve",
]

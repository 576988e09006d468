"""Arrays that stay on the GPU."""

import gc

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lockstep

pytestmark = pytest.mark.cuda


def solar_system():
    # Its units are far from those that the back end computes in.
    sim = lockstep.Simulation(
        "solar", bodies=500, backend="cuda", integrator="leapfrog", units="si"
    )
    sim.step(10)
    return sim


def test_an_array_is_on_the_gpu_in_the_users_units():
    sim = solar_system()
    array = sim.device_positions
    assert (array.__dlpack_device__(), array.shape) == ((2, 0), (500, 3))
    assert "dltensor" in repr(array.__dlpack__(stream=1))
    assert "dltensor_versioned" in repr(array.__dlpack__(max_version=(1, 0)))
    assert_allclose(np.asarray(array), sim.positions, rtol=1e-12)
    assert_allclose(np.asarray(sim.device_velocities), sim.velocities, rtol=1e-12)


@pytest.mark.parametrize("name", ["cupy", "torch"])
def test_a_library_takes_an_array_and_gives_one_back(name):
    library = pytest.importorskip(name)
    sim = solar_system()
    expected = sim.velocities
    v = library.from_dlpack(sim.device_velocities)
    assert v.__dlpack_device__()[0] == 2
    sim.velocities = -v
    assert_allclose(sim.velocities, -expected, atol=1e-5 * abs(expected).max())
    sim.step(10)
    del sim
    gc.collect()
    assert_allclose(v.tolist(), expected, rtol=1e-12)

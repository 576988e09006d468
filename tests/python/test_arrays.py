"""Arrays in and out, and edits by id."""

import gc
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lockstep


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda x: x.astype(np.float16),
        lambda x: x.astype(">i2"),
        lambda x: x.astype(object),
        lambda x: np.repeat(x[::-1], 2, axis=1)[::-1, ::2],
    ],
)
def test_any_form_of_array_comes_in(form):
    x = np.arange(12.0).reshape(4, 3)
    scene = lockstep.Scene()
    scene.add_particles(mass=form(x + 1)[0][0], position=form(x), velocity=form(2 * x))
    sim = lockstep.Simulation(scene)
    assert_array_equal(sim.masses, [1, 1, 1, 1])
    assert_array_equal(sim.positions, x)
    assert_array_equal(sim.velocities, 2 * x)


class WithUnit(np.ndarray):
    unit = "km"


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (np.zeros((3, 2)), r"shape \(3, 3\), not \(3, 2\)"),
        (np.zeros(3), "shape"),
        ([[1, 2, 3], [4, 5]], "not an array"),
        (np.zeros((3, 3), complex), "real numbers"),
        ("1", "real numbers"),
        (None, "real numbers"),
        (np.full((3, 3), np.nan), "finite"),
        (np.zeros((3, 3)).view(WithUnit), "unit of its own"),
        (np.ma.masked_equal(np.eye(3), 0), "masked"),
    ],
)
def test_a_wrong_array_changes_nothing(value, cause):
    sim = lockstep.Simulation("figure8")
    before = sim.positions
    with pytest.raises(lockstep.InputError, match=cause):
        sim.positions = value
    assert_array_equal(sim.positions, before)


def test_a_write_to_a_copy_is_never_lost(plummer):
    before = plummer.positions
    with pytest.raises(lockstep.InputError, match=r"sim\.update"):
        plummer.positions[0] = 0
    with pytest.raises(ValueError, match="read-only"):
        plummer.positions[:, 0] += 1
    for view in next(iter(plummer.positions)), plummer.positions.T:
        with pytest.raises(ValueError, match="read-only"):
            view += 1
    with pytest.raises(AttributeError):
        plummer.position = before
    assert_array_equal(plummer.positions, before)


def test_what_is_computed_from_an_array_is_plain(plummer):
    x = plummer.positions
    assert type(2 * x) is type(x[:2]) is type(x.mean(axis=0)) is np.ndarray
    assert type(x.sum()) is np.float64
    assert repr(x).startswith("array(")
    mine = same = x.copy()
    mine += 1
    mine[0] = 0
    assert mine is same
    assert_array_equal(pickle.loads(pickle.dumps(x)), x)


def test_whole_arrays_are_assigned(plummer):
    x, m = plummer.positions, plummer.masses
    plummer.positions += (1, 0, 0)
    plummer.masses /= 2
    plummer.velocities = 0
    assert_allclose(plummer.positions - x, np.tile([1, 0, 0], (100, 1)), atol=1e-5)
    assert_array_equal(plummer.masses, m / 2)
    assert plummer.report()["kinetic_energy"] == 0


def test_a_fixed_body_may_be_left_as_it_is(start):
    scene = lockstep.Scene()
    scene.add_sphere(position=(0, 0, 0), radius=1, fixed=True)
    scene.add_sphere(position=(5, 0, 0), radius=1, mass=1, velocity=(1, 0, 0))
    sim = start(scene)
    sim.velocities *= -1
    sim.orientations = [[1, 0, 0, 0], [0, 0, 0, 2]]
    sim.angular_velocities = [[0, 0, 0], [0, 0, 3]]
    assert_allclose(sim.velocities[1], [-1, 0, 0])
    assert_allclose(sim.orientations[1], [0, 0, 0, 1])
    assert_allclose(sim.angular_velocities[1], [0, 0, 3])
    with pytest.raises(lockstep.InputError, match="fixed body"):
        sim.velocities = 1


def test_arrays_outlive_their_simulation(start):
    sim = start("plummer", bodies=100)
    x, on_device = sim.positions, sim.device_positions
    expected = x.tolist()
    sim.step(5)
    sim.remove(range(50))
    del sim
    gc.collect()
    assert x.tolist() == expected
    assert_allclose(on_device, expected, atol=1e-12)


def test_ids_outlast_other_bodies(plummer):
    plummer.remove([99, 3])
    assert plummer.add_particles(0.01, [[5, 0, 0], [6, 0, 0]], name=["a", "b"]).tolist() == [
        100,
        101,
    ]
    plummer.update(plummer.id_of("b"), mass=0.02)
    plummer.update([4, 100], velocity=(1, 2, 3))
    assert (plummer.body_count, plummer.ids[3], plummer.masses[-1]) == (100, 4, 0.02)
    assert_allclose(plummer.velocities[[3, -2]], [[1, 2, 3]] * 2, atol=1e-6)
    for ids, cause in ([1, 3], "no body has the id 3"), (plummer.ids > 5, "mask"), (1.5, "whole"):
        with pytest.raises(lockstep.InputError, match=cause):
            plummer.remove(ids)
    plummer.remove([])
    assert plummer.body_count == 100


def test_a_restored_state_repeats_its_bits(plummer):
    plummer.add_force(lambda bodies: -bodies.velocities)
    state = plummer.save_state()
    plummer.step(5)
    expected = plummer.positions
    plummer.remove_forces()
    plummer.remove(7)
    gc.collect()
    plummer.restore(state)
    del state
    plummer.step(5)
    assert_array_equal(plummer.positions, expected)


def test_dlpack_works_on_the_cpu_too():
    class OnlyDLPack:
        def __init__(self, array):
            self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__

    sim = lockstep.Simulation("figure8", backend="cpu")
    x = sim.positions
    assert_array_equal(np.from_dlpack(sim.device_positions), x)
    sim.velocities = sim.device_positions
    assert_allclose(sim.velocities, x)
    sim.velocities = OnlyDLPack(2 * x)
    assert_allclose(sim.velocities, 2 * x)

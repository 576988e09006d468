"""Orbital elements, in and out."""

import pytest
from numpy.testing import assert_allclose

import lockstep


def test_elements_come_back_as_they_were_given():
    scene = lockstep.Scene()
    scene.set_options(units="au-year")
    scene.add_body(name="star", mass=1, position=(0, 0, 0))
    orbit = {"a": 4, "e": 0.3, "i": 20, "node": 200, "periapsis": 50, "mean_anomaly": 10}
    scene.add_body(mass=0, orbit={"around": "star", **orbit})
    sim = lockstep.Simulation(scene, quiet=True)
    sim.run(until=2)
    elements = sim.elements()
    assert list(elements.ids) == [1]
    # A Julian year is 1.9e-5 shorter than the period at 1 au.
    orbit["mean_anomaly"] += 90 / 1.0000188866
    assert_allclose([getattr(elements, key)[0] for key in orbit], list(orbit.values()), rtol=1e-8)


def test_without_gravity_there_are_none():
    with pytest.raises(lockstep.InputError, match="no orbital elements"):
        lockstep.Simulation("cradle", quiet=True).elements()

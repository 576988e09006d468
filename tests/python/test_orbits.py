"""Orbital elements, in and out."""

from pathlib import Path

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


def test_a_cluster_reports_its_core_its_binaries_and_its_potentials():
    scene = lockstep.Scene()
    scene.add_system(scene="king", bodies=200, w0=5, binaries=0.1, hardness=(30, 100))
    sim = lockstep.Simulation(scene, quiet=True)
    assert sim.get("integrator") == "hermite"
    cluster = sim.cluster()
    assert 0 < cluster.core_radius < cluster.half_mass_radius
    assert len(cluster.binaries.a) == 10
    assert_allclose(0.5 * sim.masses @ sim.potentials, sim.report()["potential_energy"], rtol=1e-9)


def test_a_potential_is_added_to_a_scene():
    scene = lockstep.Scene()
    scene.add_potential(kind="plummer", mass=5, scale=4)
    scene.add_body(mass=0, position=(0, 3, 0))
    assert_allclose(lockstep.Simulation(scene, quiet=True).potentials, [-1])


def test_the_sky_example_starts_where_its_cluster_is_seen(python):
    pytest.importorskip("astropy")
    rows = python(Path(__file__).parents[2] / "examples/python/sky.py").split()[1:]
    assert rows[0] == "0,229.019,-0.121,21.940"
    # Its proper motion is 10.6 degrees in 10 Myr, of which the Sun's own motion gives most.
    assert float(rows[1].split(",")[1]) < 228

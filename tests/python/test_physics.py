"""Closed forms, at default settings."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lockstep


def floor(**world):
    scene = lockstep.Scene(gravity=(0, 0, -10), **world)
    scene.add_plane(point=(0, 0, 0), normal=(0, 0, 1))
    return scene


def test_an_orbit_closes(start, orbit):
    sim = start(orbit)
    assert_allclose(sim.accelerations[1], [-1, 0, 0], atol=1e-6)
    sim.run(until=2 * np.pi)
    assert sim.time == 2 * np.pi
    assert_allclose(sim.positions[sim.id_of("planet")], [1, 0, 0], atol=1e-3)


def test_the_earth_takes_a_year_in_any_units(start):
    scene = lockstep.Scene()
    scene.set_options(units="si")
    scene.add_body(mass="1 Msun", position=(0, 0, 0))
    scene.add_body(mass=0, position=("1 au", 0, 0), velocity=(0, "29.7847 km/s", 0))
    sim = start(scene)
    sim.run(until="0.5 yr")
    assert sim.masses[0] == pytest.approx(1.989e30, rel=1e-3)
    assert_allclose(sim.positions[1] / 1.495978707e11, [-1, 0, 0], atol=1e-3)
    assert_allclose(sim.device_velocities, sim.velocities)
    assert sim.velocities[1, 1] == pytest.approx(-29784.7, rel=1e-3)


def test_reversed_velocities_retrace_the_path(start):
    sim = start("figure8", integrator="leapfrog")
    first = sim.positions
    sim.run(until=1)
    sim.velocities *= -1
    sim.run(until=2)
    assert_allclose(sim.positions, first, atol=1e-3)


@pytest.mark.parametrize("method", ["add_sphere", "add_spheres"])
def test_a_ball_comes_to_roll_at_five_sevenths(start, method):
    scene = floor()
    getattr(scene, method)(position=(0, 0, 0.5), radius=0.5, density=3, velocity=(1, 0, 0))
    sim = start(scene)
    sim.run(until=0.5)
    assert sim.masses[0] == pytest.approx(np.pi / 2)
    assert sim.velocities[0, 0] == pytest.approx(5 / 7, abs=1e-4)
    assert sim.angular_velocities[0, 1] == pytest.approx(10 / 7, abs=1e-3)
    assert sim.orientations[0, 2] > 0.1


def test_boxes_slide_as_far_as_their_own_frictions_say(start):
    scene = floor(friction=1)
    friction = np.array([0.2, 0.4, 0.8])
    shared = {"half_extents": (0.3, 0.3, 0.05), "mass": 1, "velocity": (2, 0, 0)}
    scene.add_boxes(position=[[0, y, 0.05] for y in (0, 1, 2)], friction=friction, **shared)
    # These two keep the world's friction.
    scene.add_boxes(position=(0, 3, 0.05), restitution=0, **shared)
    sim = start(scene)
    sim.add_boxes(position=(0, 4, 0.05), restitution=0, **shared)
    sim.run(until=1.2)
    assert_allclose(sim.positions[:, 0], 0.2 / np.array([*friction, 1, 1]), atol=1e-2)


def test_a_force_makes_an_oscillator(start):
    scene = lockstep.Scene()
    scene.add_particles(mass=2, position=(1, 0, 0))
    sim = start(scene, dt=0.01)
    sim.add_force(lambda bodies: -8 * bodies.positions / bodies.masses[:, None])
    sim.run(until=1)
    assert sim.positions[0, 0] == pytest.approx(np.cos(2), abs=1e-3)


def test_a_force_pushes_a_box_past_its_friction(start):
    scene = floor()
    scene.add_box(position=(0, 0, 0.1), half_extents=(1, 1, 0.1), mass=2)
    sim = start(scene)
    sim.add_force(lambda bodies: (7, 0, 0))
    sim.run(until=1)
    assert sim.velocities[0, 0] == pytest.approx(2, abs=1e-3)
    sim.remove_forces()
    sim.run(until=2)
    assert sim.positions[0, 0] == pytest.approx(1.4, abs=1e-2)


def test_a_pendulum_swings_in_its_period(start):
    scene = lockstep.Scene(gravity=(0, 0, -10))
    angle = 0.05
    scene.add_sphere(name="bob", position=(np.sin(angle), 0, -np.cos(angle)), radius=0.1, mass=1)
    scene.add_rope(body="bob", anchor=(0, 0, 0))
    sim = start(scene)
    sim.run(until=np.pi / np.sqrt(10))
    assert sim.positions[0, 0] == pytest.approx(-np.sin(angle), rel=0.02)

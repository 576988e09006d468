"""Meshes, hulls, joints, rolling friction, and experiments with grains."""

import itertools
import os
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lockstep

G = 9.81
CUBE = np.array(list(itertools.product((-0.1, 0.1), repeat=3)))


def on_a_floor(**world):
    scene = lockstep.Scene(gravity=(0, 0, -G), **world)
    scene.add_plane(name="floor", point=(0, 0, 0), normal=(0, 0, 1))
    return scene


def pendulum():
    """A hull on a hinge, with a compound that hangs from it, both at rest."""
    scene = lockstep.Scene(gravity=(0, 0, -G))
    scene.add_sphere(position=(5, 0, 0), radius=0.1, mass=1)
    scene.add_hull(name="upper", points=CUBE, position=(0, 0, -1), mass=2)
    scene.add_compound(name="lower", parts=[{"radius": 0.1}], position=(0, 0, -2), mass=3)
    scene.add_joint(name="pivot", kind="hinge", bodies=["upper"], anchor=(0, 0, 0), axis=(0, 1, 0))
    scene.add_joint(name="rod", kind="distance", bodies=["upper", "lower"])
    scene.add_measure(joint="pivot")
    scene.add_measure(joint="rod")
    return scene


def test_a_hull_rests_on_a_mesh_from_arrays_until_it_is_taken_away(start):
    scene = lockstep.Scene(gravity=(0, 0, -G))
    scene.add_mesh(
        name="gate",
        vertices=np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], dtype=np.float32),
        triangles=np.array([[0, 1, 2], [0, 2, 3]], dtype=np.uint32),
        until=0.1,
    )
    scene.add_hull(points=CUBE, position=(0, 0, 0.1), density=1000)
    scene.add_measure(wall="gate")
    sim = start(scene, dt=0.001, measures_every=50)
    sim.step(200)
    assert_allclose(sim.masses, [8])
    assert_allclose(sim.velocities, [[0, 0, -0.1 * G]], atol=1e-3)
    measures = sim.measures()
    assert_array_equal(measures.steps, [50, 100, 150, 200])
    assert_allclose(measures.times, [0.05, 0.1, 0.15, 0.2])
    assert_allclose(measures.series["gate"]["fz"], [-8 * G, -8 * G, 0, 0], atol=0.1)
    assert measures.averages["gate"]["fz"] == pytest.approx(-4 * G, rel=1e-3)
    assert measures.averages == sim.report()["measures"]


def test_files_are_found_from_the_folder_of_the_call():
    Path("stone.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\n")
    Path("grains.csv").write_text("x,y,z,radius\n5,0,0,0.5\n7,0,0,0.5\n")
    scene = lockstep.Scene(density=6)
    scene.add_mesh(file="stone.obj", position=(0, 9, 0))
    scene.add_hull(file=Path("stone.obj"))
    scene.add_packing(file="grains.csv")
    region = {"center": (0, 0, 9), "radius": 3}
    scene.add_fill(count=1, radius=0.5, ball=region, shapes=[{"file": "stone.obj"}])
    os.mkdir("elsewhere")
    os.chdir("elsewhere")
    assert_allclose(lockstep.Simulation(scene).masses, [1, np.pi, np.pi, np.pi])


def test_a_mistake_names_its_call():
    scene = pendulum()
    scene.add_joint(kind="ball", bodies=["uper"])
    with pytest.raises(lockstep.InputError, match="call 3 of add_joint: no body is named 'uper'"):
        lockstep.Simulation(scene)


def test_solids_from_arrays_have_their_own_rolling_and_spinning_friction(start):
    scene = on_a_floor(rolling_friction=0.01, spinning_friction=0.01)
    rolling = {"radius": 0.1, "mass": 1, "velocity": (1, 0, 0), "angular_velocity": (0, 10, 0)}
    scene.add_spheres(position=[[0, 0, 0.1], [0, 1, 0.1]], rolling_friction=[0, 0.005], **rolling)
    sim = start(scene, dt=0.001)
    sim.add_spheres(position=(0, 2, 0.1), **rolling)
    sim.add_spheres(
        position=(0, 3, 0.1),
        radius=0.1,
        mass=1,
        angular_velocity=(0, 0, 10),
        spinning_friction=0.002,
    )
    sim.step(200)
    lengths = np.array([0, 0.005, 0.01])
    assert_allclose(sim.velocities[:3, 0], 1 - 0.2 * 5 / 7 * G * lengths / 0.1, rtol=1e-3)
    assert sim.angular_velocities[3, 2] == pytest.approx(10 - 0.2 * 0.002 * G / 0.004, rel=1e-3)
    with pytest.raises(lockstep.InputError, match="rolling and spinning friction must be finite"):
        sim.add_spheres(position=(0, 4, 0.1), rolling_friction=np.nan, **rolling)


def test_a_body_comes_back_through_periodic_sides(start):
    scene = lockstep.Scene(periodic={"x": (0, 1)})
    scene.add_sphere(position=(0.5, 0, 0), velocity=(7, 0, 0), radius=0.1, mass=1)
    sim = start(scene, dt=0.001)
    sim.step(100)
    assert_allclose(sim.positions, [[0.2, 0, 0]], atol=1e-5)


def test_a_motor_is_read_in_radians_and_measured_in_degrees(start):
    scene = lockstep.Scene()
    scene.add_sphere(position=(0, 0, 0), radius=1, mass=2.5)
    scene.add_joint(
        kind="hinge", bodies=[0], axis=(0, 0, 1), motor={"torque": 2}, limits=(-np.inf, 720)
    )
    scene.add_measure(joint=0, name="shaft")
    sim = start(scene, dt=0.01)
    sim.run(until=3)
    joints = sim.joints()
    assert joints.names == [""]
    assert_allclose(joints.coordinates, [9], rtol=1e-3)
    assert_allclose(joints.drives, [2], rtol=1e-4)
    assert_allclose(joints.torques, [[0, 0, 2]], atol=1e-4)
    assert sim.measures().averages["shaft"]["angle"] == pytest.approx(np.degrees(3), rel=0.01)


def test_joints_follow_edits_and_go_with_their_bodies(start):
    sim = start(pendulum(), dt=0.001, precision="double")
    sim.step(20)
    state = sim.save_state()
    sim.remove(0)
    sim.add_boxes(position=(9, 0, 0), half_extents=(0.1, 0.1, 0.1), mass=1)
    sim.update(2, mass=4)
    sim.step(20)
    joints = sim.joints()
    assert joints.names == ["pivot", "rod"]
    assert_array_equal(joints.bodies, [1, 2])
    assert_allclose(joints.forces, [[0, 0, 6 * G], [0, 0, 4 * G]], atol=0.01)
    assert_allclose(joints.coordinates, [0, 1], atol=1e-5)

    sim.remove(2)
    sim.step(20)
    assert_allclose(sim.joints().forces, [[0, 0, 2 * G]], atol=0.01)
    assert sim.measures().series["rod"]["fz"][-1] == 0

    sim.restore(state)
    sim.step(20)
    assert_allclose(sim.joints().forces[:, 2], [5 * G, 3 * G], atol=0.01)
    assert sim.measures().averages["rod"]["fz"] == pytest.approx(3 * G, rel=1e-3)


def test_a_scene_without_joints_or_measures_reads_none(plummer):
    assert plummer.joints().forces.shape == (0, 3)
    assert plummer.measures().series == {}


def test_arrays_and_forces_follow_an_inlet_and_an_outlet(start):
    scene = lockstep.Scene()
    scene.add_inlet(
        box={"center": (0, 0, 0), "half_extents": (1, 1, 0.1)},
        rate=200,
        count=40,
        radius=(0.02, 0.04),
        shapes=["sphere", "hull"],
        velocity=(0, 0, -5),
        start=0.01,
    )
    scene.add_outlet(plane={"point": (0, 0, -0.5), "normal": (0, 0, 1)})
    scene.add_measure(flow={"point": (0, 0, -0.3), "normal": (0, 0, -1)})
    sim = start(scene, dt=0.002)
    sim.add_force(lambda bodies: np.zeros_like(bodies.positions))
    mass_of = {}

    @sim.watch
    def check(sim):
        assert sim.positions.shape == sim.angular_velocities.shape == (sim.body_count, 3)
        assert sim.orientations.shape == (sim.body_count, 4)
        assert_allclose(sim.velocities[:, 2], -5, rtol=1e-6)
        for body, mass in zip(sim.ids, sim.masses, strict=True):
            assert mass_of.setdefault(body, mass) == mass

    sim.run(until=0.5)
    assert sorted(mass_of) == list(range(40))
    assert sim.body_count == 0
    assert sim.report()["removed"] == [40]
    assert sim.report()["unconverged_steps"] == 0
    assert sim.measures().averages["flow"]["mass"] == pytest.approx(sum(mass_of.values()), rel=1e-6)


def test_the_example_finds_a_steeper_heap_with_more_rolling_friction(python, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    rows = python(Path(__file__).parents[2] / "examples/python/repose.py", 60).split()[1:]
    angles = [float(row.split(",")[1]) for row in rows]
    assert 10 < angles[0] < angles[-1] < 60

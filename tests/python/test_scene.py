"""Scenes that are built in Python."""

import copy
import os
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lockstep

EVERY_TABLE = """
[options]
dt = 0.001
[world]
gravity = [0, 0, -9.81]
density = 1000
[material.rubber]
restitution = 0.8
[[pair]]
materials = ["rubber", "world"]
friction = 0.9
[[plane]]
point = [0, 0, 0]
normal = [0, 0, 1]
motion = { velocity = [0.1, 0, 0], frequency = 2 }
[[sphere]]
name = "ball"
position = [3, 0, 0.1]
radius = 0.1
material = "rubber"
[[rope]]
body = "ball"
anchor = [3, 0, 1]
[[box]]
position = [4, 0, 0.1]
half_extents = [0.1, 0.1, 0.1]
line = { count = 2, step = [0.5, 0, 0] }
[[capsule]]
position = [6, 0, 1]
radius = 0.1
half_length = 0.2
fixed = true
[[vessel]]
point = [0, 5, 1]
profile = [[0, 0], [0.5, 0], [0.5, 1]]
[[fill]]
count = 6
radius = [0.05, 0.06]
vessel = { heights = [0.1, 0.9] }
shapes = ["sphere", "box"]
[[rubble]]
count = 5
center = [0, -5, 1]
radius = 0.2
[[pyramid]]
position = [-5, 0, 0]
levels = 2
half_extents = [0.1, 0.1, 0.1]
[[system]]
scene = "figure8"
offset = [0, 0, 10]
[[body]]
mass = 1
position = [0, 0, 20]
"""


def scene_of_every_table():
    scene = lockstep.Scene(gravity=np.array([0, 0, -9.81]))
    scene.set_world(density=np.float32(1000))
    scene.set_options(dt=1e-3)
    scene.add_material("rubber", restitution=0.8)
    scene.add_pair(materials=("rubber", "world"), friction=0.9)
    motion = {"velocity": (0.1, 0, 0), "frequency": 2}
    scene.add_plane(point=(0, 0, 0), normal=(0, 0, 1), motion=motion)
    scene.add_sphere(name="ball", position=(3, 0, 0.1), radius=0.1, material="rubber", mass=None)
    scene.add_rope(body="ball", anchor=(3, 0, 1))
    line = {"count": np.int64(2), "step": (0.5, 0, 0)}
    scene.add_box(position=(4, 0, 0.1), half_extents=[0.1] * 3, line=line)
    scene.add_capsule(position=(6, 0, 1), radius=0.1, half_length=0.2, fixed=np.True_)
    scene.add_vessel(point=(0, 5, 1), profile=np.array([[0, 0], [0.5, 0], [0.5, 1]]))
    region = {"heights": (0.1, 0.9)}
    scene.add_fill(count=6, radius=(0.05, 0.06), vessel=region, shapes=["sphere", "box"])
    scene.add_rubble(count=5, center=(0, -5, 1), radius=0.2)
    scene.add_pyramid(position=(-5, 0, 0), levels=2, half_extents=[0.1] * 3)
    scene.add_system(scene="figure8", offset=(0, 0, 10))
    scene.add_body(mass=1, position=(0, 0, 20))
    return scene


def pile():
    scene = lockstep.Scene(gravity=(0, 0, -9.81))
    scene.add_pile(count=10)
    return scene


@pytest.mark.parametrize(
    ("build", "text"),
    [
        (scene_of_every_table, EVERY_TABLE),
        (pile, "[world]\ngravity = [0, 0, -9.81]\n[[pile]]\ncount = 10"),
    ],
    ids=["every table", "pile"],
)
def test_a_pickled_scene_runs_as_its_file_does(start, build, text):
    Path("scene.toml").write_text(text)
    ours, theirs = start(pickle.loads(pickle.dumps(build()))), start("scene.toml")
    for sim in ours, theirs:
        sim.step(20)
    assert ours.body_count >= 10
    assert_array_equal(ours.positions, theirs.positions)


def test_ids_follow_the_documented_order():
    scene = lockstep.Scene()
    scene.add_particles(mass=[7, 8], position=[[7, 0, 0], [8, 0, 0]])
    scene.add_body(mass=6, position=(6, 0, 0))
    scene.add_boxes(position=(3, 0, 0), half_extents=(0.1, 0.1, 0.1), mass=3)
    scene.add_capsule(position=(1, 0, 0), radius=0.1, half_length=0.1, mass=1)
    scene.add_spheres(position=[[4, 0, 0], [5, 0, 0]], radius=0.1, mass=[4, 5])
    scene.add_sphere(position=(2, 0, 0), radius=0.1, mass=2)
    sim = lockstep.Simulation(pickle.loads(pickle.dumps(scene)))
    assert sim.ids.tolist() == list(range(8))
    assert sim.masses.tolist() == list(range(1, 9))


@pytest.mark.parametrize(
    ("one", "many", "size"),
    [
        ("add_sphere", "add_spheres", {"radius": 0.2}),
        ("add_capsule", "add_capsules", {"radius": 0.2, "half_length": 0.3}),
        ("add_box", "add_boxes", {"half_extents": (0.1, 0.2, 0.3)}),
    ],
)
def test_a_solid_from_an_array_is_that_from_a_table(one, many, size):
    ends = []
    for method in one, many:
        scene = lockstep.Scene(gravity=(0, 0, -10))
        scene.add_plane(point=(0, 0, 0), normal=(0, 0, 1))
        turn = {"orientation": (0.8, 0.6, 0, 0), "angular_velocity": (1, 2, 3)}
        getattr(scene, method)(position=(0, 0, 0.6), density=7, **turn, **size)
        sim = lockstep.Simulation(scene, dt=1e-3, precision="double")
        sim.run(until=0.4)
        ends.append([*sim.masses, *sim.positions[0], *sim.orientations[0]])
    assert_allclose(*ends, atol=1e-6)


def test_text_stays_text():
    name = 'a"]\n[[sphere]] \\ \x7f é 🙂'
    scene = lockstep.Scene()
    scene.add_material(name, density=3 / (4 * np.pi))
    scene.add_sphere(position=(0, 0, 0), radius=1, material=name, name="x = 1 # \\n é")
    scene.add_rope(body="x = 1 # \\n é", anchor=(0, 0, 2))
    scene.add_body(mass=2, position=(5, 0, 0), name="\\u0041 🙂")
    sim = lockstep.Simulation(scene)
    assert_allclose(sim.masses, [1, 2])
    assert sim.id_of("\\u0041 🙂") == 1


def test_a_scene_keeps_its_own_copies():
    lockstep.Simulation("figure8").save("three.csv")
    x = np.array([[9.0, 0, 0]])
    scene = lockstep.Scene()
    scene.add_system(file=Path("three.csv"))
    scene.add_particles(1, x)
    x[:] = 0
    copy.copy(scene).add_particles(1, (5, 5, 5))
    os.mkdir("elsewhere")
    os.chdir("elsewhere")
    assert lockstep.Simulation(scene).positions[3:].tolist() == [[9, 0, 0]]


@pytest.mark.parametrize(
    ("add", "cause"),
    [
        (
            lambda s: s.add_sphere(position=(0, 0, 0), radius=-1, mass=1),
            "call 2 of add_sphere: rad",
        ),
        (lambda s: s.add_box(size=1), "call 1 of add_box: .*size"),
        (lambda s: s.add_plane(point=object()), "point cannot be"),
        (lambda s: s.set_world(gravty=1), "set_world: .*gravty"),
        (lambda s: s.set_options(dt=0), "set_options: dt"),
        (lambda s: s.add_particles([1, 2], np.zeros((3, 3))), r"mass must have the shape \(3,\)"),
        (lambda s: s.add_particles(1, np.zeros((3, 2))), "position must have the shape"),
        (lambda s: s.add_particles(-1, (0, 0, 0)), "point mass 0: its mass"),
        (lambda s: s.add_particles(1, np.eye(3), name="a"), "one entry for each"),
        (lambda s: s.add_spheres(position=(0, 0, 0), radius=1), "a mass or a density"),
        (lambda s: s.add_spheres(position=(0, 0, 0), radius=1, fixed=True), "has no fixed"),
    ],
)
def test_a_mistake_is_named_with_its_call(add, cause):
    def build():
        scene = lockstep.Scene()
        scene.add_sphere(position=(9, 9, 9), radius=1, mass=1)
        add(scene)
        return lockstep.Simulation(scene)

    with pytest.raises(lockstep.InputError, match=cause):
        build()


def test_the_first_bodies_of_an_empty_scene_attract_each_other():
    sim = lockstep.Simulation(lockstep.Scene())
    sim.add_particles(1, [[0, 0, 0], [1, 0, 0]])
    assert_allclose(sim.accelerations[0], [1, 0, 0], atol=1e-3)


def test_errors_pickle_and_a_simulation_says_why_it_does_not():
    for kind, base in (lockstep.InputError, ValueError), (lockstep.StepError, RuntimeError):
        error = pickle.loads(pickle.dumps(kind("cause")))
        assert (type(error), error.args, isinstance(error, base)) == (kind, ("cause",), True)
    with pytest.raises(TypeError, match="send its Scene"):
        pickle.dumps(lockstep.Simulation("figure8"))

"""The files for ParaView and OVITO, as those programs' own libraries read them."""

import csv
import math
import os
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lockstep

EARTH = "version = 1\n[options]\nunits = 'si'\ndt = 0.01\n[world]\ngravity = [0, 0, -10]\n"
FLOOR = "[[plane]]\npoint = [0, 0, 0]\nnormal = [0, 0, 1]\n"

# One body of each shape, in free fall.
SHAPES = """
[[sphere]]
position = [0, 0, 5]
radius = 0.1
mass = 1
[[capsule]]
position = [1, 0, 5]
radius = 0.1
half_length = 0.3
rotation = [0, 90, 0]
mass = 2
[[box]]
position = [2, 0, 5]
half_extents = [0.1, 0.2, 0.3]
rotation = [0, 0, 90]
angular_velocity = [0, 0, 1e-9]
mass = 3
[[hull]]
position = [3, 0, 5]
points = [[0, 0, 0], [0.6, 0, 0], [0, 0.4, 0], [0, 0, 0.2]]
velocity = [0, 1, 0]
mass = 4
[[compound]]
position = [4, 0, 5]
parts = [{ radius = 0.1, position = [-0.2, 0, 0] }, { radius = 0.1, position = [0.2, 0, 0] }]
rotation = [0, 0, 90]
mass = 5
"""

# A triangle that turns a quarter in a second, and a floor that is taken away.
WALLS = f"""
[[mesh]]
vertices = [[1, 0, -50], [2, 0, -50], [1, 0, -49]]
triangles = [[0, 1, 2]]
motion = {{ angular_velocity = [0, 0, {math.pi / 2}] }}
[[plane]]
point = [0, 0, -60]
normal = [0, 0, 1]
until = 0.5
"""

# A ball rests on a fixed one, across a periodic side.
ACROSS = """
periodic = { z = [0, 1] }
[[sphere]]
position = [0, 0, 0.05]
radius = 0.1
mass = 2
[[sphere]]
position = [0, 0, 0.85]
radius = 0.1
fixed = true
"""

STREAM = """
[[inlet]]
ball = { center = [0, 0, 1], radius = 0.3 }
rate = 100
radius = 0.02
shapes = ["sphere", "box", "hull"]
start = 0.05
until = 0.15
[[outlet]]
plane = { point = [0, 0, 0], normal = [0, 0, 1] }
"""

CENTRES, SHAPE, WALL, CHAIN, ROPE = range(5)


def run(scene, **options):
    Path("scene.toml").write_text(EARTH + scene)
    sim = lockstep.Simulation(Path("scene.toml"), backend="cpu", quiet=True, **options)
    sim.run()
    return sim


def table(path):
    with open(path) as file:
        return list(csv.DictReader(file))


class Grid:
    """A .vtu or .vtkhdf file."""

    def __init__(self, path):
        xml, hdf, core, pipeline, support = (
            pytest.importorskip(f"vtkmodules.{name}", exc_type=ImportError)
            for name in (
                "vtkIOXML",
                "vtkIOHDF",
                "vtkCommonCore",
                "vtkCommonExecutionModel",
                "util.numpy_support",
            )
        )
        messages = core.vtkStringOutputWindow()
        core.vtkOutputWindow.SetInstance(messages)
        is_xml = str(path).endswith(".vtu")
        reader = xml.vtkXMLUnstructuredGridReader() if is_xml else hdf.vtkHDFReader()
        reader.SetFileName(str(path))
        reader.Update()
        assert not messages.GetOutput()
        key = pipeline.vtkStreamingDemandDrivenPipeline.TIME_STEPS()
        (self.time,) = set(reader.GetOutputInformation(0).Get(key))
        grid = reader.GetOutput()
        self.arrays = {
            data.GetArrayName(i): support.vtk_to_numpy(data.GetArray(i))
            for data in (grid.GetPointData(), grid.GetCellData())
            for i in range(data.GetNumberOfArrays())
        }
        self.points = np.array([grid.GetPoint(i) for i in range(grid.GetNumberOfPoints())])
        self.cells = [
            [cell.GetPointId(k) for k in range(cell.GetNumberOfPoints())]
            for cell in map(grid.GetCell, range(grid.GetNumberOfCells()))
        ]

    def __getitem__(self, name):
        return self.arrays[name]

    def cells_of(self, part, owner=None):
        return [
            cell
            for cell, its in zip(self.cells, self["part"], strict=True)
            if its == part and owner in (None, self["id"][cell[0]])
        ]

    def corners_of(self, part, owner=None):
        return self.points[sorted({i for cell in self.cells_of(part, owner) for i in cell})]

    def volume_of(self, body):
        """It is right only if the surface is closed and faces outward."""
        return sum(
            np.linalg.det(self.points[[face[0], face[i - 1], face[i]]]) / 6
            for face in self.cells_of(SHAPE, body)
            for i in range(2, len(face))
        )


@pytest.fixture(params=["vtu", "vtkhdf"])
def vtk(request):
    return request.param


@pytest.fixture
def ovito():
    for name in "io", "modifiers":
        pytest.importorskip(f"ovito.{name}", exc_type=ImportError)
    return sys.modules["ovito"]


def test_paraview_gets_the_bodies_and_their_shapes(vtk):
    sim = run(SHAPES, steps=10, out=f"run.{vtk}")
    grid = Grid(f"run.{vtk}")
    assert grid.time == sim.time
    assert grid.cells_of(CENTRES) == [[0], [1], [2], [3], [4]]
    assert np.array_equal(grid.points[:5], sim.positions)
    assert_allclose(grid["velocity"][:5], sim.velocities, rtol=1e-6)
    assert_allclose(grid["angular_velocity"][2], [0, 0, 1e-9], atol=1e-14)
    assert_allclose(grid["orientation"][2], [0.5**0.5, 0, 0, 0.5**0.5], atol=1e-6)
    assert list(grid["id"][:5]) == [0, 1, 2, 3, 4]
    assert grid["mass"].sum() == 15
    assert sorted(grid["radius"][grid["radius"] > 0]) == pytest.approx([0.1] * 3)

    sizes = [np.ptp(grid.corners_of(SHAPE, body), axis=0) for body in range(1, 5)]
    assert_allclose(
        sizes, [[0.8, 0.2, 0.2], [0.4, 0.2, 0.6], [0.6, 0.4, 0.2], [0, 0.4, 0]], atol=1e-6
    )
    assert grid.volume_of(1) == pytest.approx(math.pi * 0.01 * (0.6 + 0.4 / 3), rel=0.07)
    assert [grid.volume_of(2), grid.volume_of(3)] == pytest.approx([0.048, 0.008])
    assert_allclose(grid.corners_of(SHAPE, 3).mean(axis=0), sim.positions[3], atol=1e-9)


def test_paraview_gets_the_walls_where_they_are(vtk):
    run(SHAPES + WALLS, steps=100, every=100, out=f"run.{vtk}")
    first, last = Grid(f"run-000000.{vtk}"), Grid(f"run-000100.{vtk}")
    assert Counter(len(face) for face in first.cells_of(WALL)) == {3: 1, 4: 1}
    (triangle,) = last.cells_of(WALL)
    corners = sorted(last.points[triangle].round(5).tolist())
    assert corners == [[0, 1, -50], [0, 1, -49], [0, 2, -50]]
    assert last["velocity"][triangle, 0].min() == pytest.approx(-math.pi)


def test_paraview_gets_force_chains_and_ropes(vtk):
    boxes = "".join(
        f"[[box]]\nposition = [0, 0, {z}]\nhalf_extents = [0.5, 0.5, 0.5]\nmass = {mass}\n"
        for z, mass in ((0.5, 1), (1.5, 2))
    )
    hanging = "[[sphere]]\nposition = [3, 0, 1]\nradius = 0.1\nmass = 4\n"
    rope = "[[rope]]\nbody = 2\nanchor = [3, 0, 2]\n"
    run(FLOOR + boxes + hanging + rope, steps=5, tol=1e-6, out=f"run.{vtk}")
    grid = Grid(f"run.{vtk}")
    forces = grid["normal_force"][grid["part"] == CHAIN]
    between = np.array([cell == [0, 1] for cell in grid.cells_of(CHAIN)])
    assert forces[between] == pytest.approx([20], rel=1e-3)
    assert forces[~between].sum() == pytest.approx(30, rel=1e-3)
    assert_allclose(grid.corners_of(ROPE), [[3, 0, 1], [3, 0, 2]], atol=1e-4)
    assert grid["normal_force"][grid["part"] == ROPE] == pytest.approx([-40], rel=1e-3)


def test_a_chain_does_not_stretch_across_periodic_sides(vtk):
    run(ACROSS, steps=5, out=f"run.{vtk}")
    grid = Grid(f"run.{vtk}")
    heights = grid.points[np.array(grid.cells_of(CHAIN)), 2]
    assert_allclose(heights, [[0.05, -0.05], [0.85, 0.95]], atol=1e-4)
    assert grid["normal_force"][grid["part"] == CHAIN] == pytest.approx([20, 20], rel=1e-3)


def test_paraview_follows_bodies_that_come_and_go(vtk):
    run(STREAM, steps=100, every=25, out=f"run.{vtk}")
    grids = [Grid(path) for path in sorted(Path().glob("run-*"))]
    assert_allclose([grid.time for grid in grids], [0, 0.25, 0.5, 0.75, 1])
    counts = [len(grid.cells_of(CENTRES)) if grid.cells else 0 for grid in grids]
    assert (counts[0], counts[-1]) == (0, 0)
    assert counts[1] >= 10


def test_paraview_gets_point_masses_with_their_whole_ids(vtk):
    Path("in.csv").write_text(f"id,mass,x,y,z\n-3,1e40,0,0,0\n{2**60 + 1},2,1,0,0\n")
    lockstep.Simulation(Path("in.csv"), quiet=True).save(f"run.{vtk}")
    grid = Grid(f"run.{vtk}")
    assert (list(grid["id"]), list(grid["mass"])) == ([-3, 2**60 + 1], [1e40, 2])
    assert grid.cells == [[0], [1]]


def test_ovito_gets_the_bodies_and_their_shapes(ovito):
    sim = run(SHAPES + WALLS, steps=100, every=50, out="run.dump")
    series = ovito.io.import_file("run-*.dump")
    assert [frame.attributes["Time"] for frame in series.frames] == pytest.approx([0, 0.5, 1])
    data = series.compute(2)
    particles = data.particles
    assert data.attributes["Timestep"] == 100
    assert_allclose(particles.positions, sim.positions, rtol=1e-14)
    assert_allclose(particles.velocities, sim.velocities, rtol=1e-6)
    assert_allclose(particles["Angular Velocity"][2], [0, 0, 1e-9], atol=1e-14)
    assert_allclose(particles.orientations[2], [0, 0, 0.5**0.5, 0.5**0.5], atol=1e-6)
    assert (list(particles.identifiers), list(particles.masses)) == ([*range(5)], [*range(1, 6)])
    types = particles.particle_types
    names = [types.type_by_id(each).name for each in types]
    assert names == ["sphere", "capsule", "box", "hull", "compound"]
    assert particles["Radius"][0] == pytest.approx(0.1)
    assert_allclose(particles["Aspherical Shape"][1:3], [[0.1, 0.1, 0.6], [0.1, 0.2, 0.3]], 1e-6)

    (mesh,) = ovito.io.import_file("run-*.dump.stl").compute(2).triangle_meshes.values()
    corners = mesh.get_vertices()
    assert sorted(corners[corners[:, 2] < -40].round(5).tolist()) == [
        [0, 1, -50],
        [0, 1, -49],
        [0, 2, -50],
    ]
    for body, size in (3, [0.6, 0.4, 0.2]), (4, [0.2, 0.6, 0.2]):
        near = np.linalg.norm(corners - sim.positions[body], axis=1) < 0.6
        assert_allclose(np.ptp(corners[near], axis=0), size, atol=1e-5)


def with_chains(ovito):
    series = ovito.io.import_file("run-*.dump")
    chains = ovito.modifiers.LoadTrajectoryModifier()
    columns = ["Particle Identifiers.1", "Particle Identifiers.2", "normal_force", "Width"]
    chains.source.load("run-*.dump.bonds", columns=columns)
    series.modifiers.append(chains)
    return series


def test_ovito_ties_each_chain_to_its_two_bodies(ovito):
    sim = lockstep.Simulation("pile", bodies=60, quiet=True)
    sim.step(20)
    sim.save("run-0.dump")
    particles = with_chains(ovito).compute(0).particles
    ends = particles.bonds.topology[...]
    apart = np.linalg.norm(np.diff(particles.positions[...][ends], axis=1)[:, 0], axis=1)
    assert len(ends) > 60
    assert_allclose(apart, particles["Radius"][...][ends].sum(axis=1), rtol=0.01)


def test_ovito_gets_the_cell_and_chains_that_cross_it(ovito):
    run(ACROSS, steps=5, every=5, out="run.dump")
    data = with_chains(ovito).compute(1)
    assert tuple(data.cell.pbc) == (False, False, True)
    assert list(data.cell[2]) == [0, 0, 1, 0]
    bonds = data.particles.bonds
    assert list(bonds["normal_force"]) == pytest.approx([20], rel=1e-3)
    assert np.abs(bonds.pbc_vectors).tolist() == [[0, 0, 1]]


def test_ovito_follows_bodies_that_come_and_go(ovito):
    run(STREAM, steps=100, every=25, out="run.dump")
    counts = [frame.particles.count for frame in with_chains(ovito).frames]
    assert (len(counts), counts[0], counts[-1]) == (5, 0, 0)
    assert counts[1] >= 10
    assert len(list(ovito.io.import_file("run-*.dump.stl").frames)) == 5


def test_ovito_gets_point_masses(ovito):
    sim = lockstep.Simulation("plummer", bodies=20, backend="cpu")
    sim.save("run.dump")
    particles = ovito.io.import_file("run.dump").compute().particles
    assert_allclose(particles.positions, sim.positions, rtol=1e-14)
    assert [name for name in os.listdir() if name.startswith("run")] == ["run.dump"]


@pytest.mark.parametrize("extension", ["vtu", "vtkhdf", "dump"])
def test_a_series_holds_one_run_and_goes_on_from_a_checkpoint(extension):
    series = {"out": f"run.{extension}", "every": 2, "steps": 4}
    run(ACROSS, **series)
    run(ACROSS, **series).save("state.hdf5")
    lockstep.Simulation(Path("state.hdf5"), backend="cpu", **series).run()
    assert len(list(Path().glob(f"run-*.{extension}"))) == 5
    with pytest.raises(lockstep.InputError, match="another run"):
        run(SHAPES, **series)
    with pytest.raises(lockstep.InputError, match="member of a series"):
        run(SHAPES, steps=0, out=f"run-000002.{extension}")
    run(SHAPES, overwrite=True, **series)
    assert {path.name[4:10] for path in Path().glob("run-*")} == {"000000", "000002", "000004"}


def test_a_table_names_hulls_and_compounds_and_cannot_be_run():
    run(SHAPES, steps=0, out="run.csv")
    rows = table("run.csv")
    assert [row["shape"] for row in rows] == ["sphere", "capsule", "box", "hull", "compound"]
    assert [float(rows[4][name]) for name in ("radius", "hx")] == pytest.approx([0.3, 0])
    with pytest.raises(lockstep.InputError, match="table of solids"):
        lockstep.Simulation(Path("run.csv"), quiet=True).step()


def test_the_table_of_contacts_has_the_torques_of_rolling_and_spinning():
    ball = (
        "[[sphere]]\nposition = [0, 0, 0.1]\nradius = 0.1\nmass = 2\n"
        "velocity = [1, 0, 0]\nangular_velocity = [0, 10, 50]\n"
    )
    laws = "rolling_friction = 0.01\nspinning_friction = 0.002\n"
    run(laws + FLOOR + ball, steps=5, tol=1e-6, contacts="c.csv")
    (row,) = table("c.csv")
    names = "normal_force", "tx", "ty", "tz", "rolling_torque", "spinning_torque"
    assert [float(row[name]) for name in names] == pytest.approx(
        [20, 0, -0.2, -0.04, 0.2, 0.04], abs=1e-3
    )


def test_a_contact_across_periodic_sides_lies_beside_its_first_body():
    run(ACROSS, steps=5, contacts="c.csv")
    (row,) = table("c.csv")
    assert [float(row[name]) for name in ("z", "nz", "fz")] == pytest.approx([-0.05, 1, 20], 1e-3)

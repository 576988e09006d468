"""A keyword means what the flag of its name does."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import lockstep

# Each option's keyword with a natural value that is not its default, and the same as a flag's text.
EVERY_OPTION = {
    "backend": ("cpu", "cpu"),
    "kernel": ("serial", "serial"),
    "sync": ("auto", "auto"),
    "solver": ("jor", "jor"),
    "reduce": ("auto", "auto"),
    "transfer": ("copy", "copy"),
    "precision": ("double", "double"),
    "integrator": ("leapfrog", "leapfrog"),
    "device": (np.int8(1), "1"),
    "threads": (1, "1"),
    "streams": (3, "3"),
    "block_size": (64, "64"),
    "substeps": (2.0, "2"),
    "twin": (True, "on"),
    "instruments": (np.False_, "off"),
    "vsync": (False, "off"),
    "panel": ("table", "table"),
    "iterations": (1e3, "1000"),
    "reserve_iterations": (7, "7"),
    "tol": (1e-5, "1e-5"),
    "relaxation": (np.float32(0.75), "0.75"),
    "check_every": (3, "3"),
    "abs_tol": (1e-9, "1e-9"),
    "rel_tol": (1e-4, "1e-4"),
    "group_size": (2, "2"),
    "show": ("forces", "forces"),
    "cells": (True, "on"),
    "color": ("speed", "speed"),
    "color_map": ("sea", "sea"),
    "color_range": ((1, 2.5), "1,2.5"),
    "exposure": (-1, "-1"),
    "dark_matter": (False, "off"),
    "trails": (True, "on"),
    "orbits": (True, "on"),
    "names": (False, "off"),
    "cut": ("near", "near"),
    "cut_depth": (0.25, "0.25"),
    "scales": (False, "off"),
    "caption": (True, "on"),
    "camera": ((10, 20, 3, np.array([0, 0.5, 0])), "10,20,3,0,0.5,0"),
    "turntable": (5, "5"),
    "follow": (3, "3"),
    "glide": (0.25, "0.25"),
    "auto_camera": (True, "on"),
    "speed": (0.5, "0.5"),
    "title": ("Hello", "Hello"),
    "keyframe": ({0.5: {"camera": (10, 20)}}, "0.5:camera=10,20"),
    "theme": ("light", "light"),
    "versus": ({"kernel": "tree", "theta": 0.9}, "kernel=tree,theta=0.9"),
    "rewind_memory": (100, "100"),
    "full_screen": (True, "on"),
    "cell_level": (3, "3"),
    "cell_slice": ("z", "z"),
    "bodies": (np.int64(25), "25"),
    "seed": (2**60 + 1, str(2**60 + 1)),
    "dt": (0.1 + 0.2, "0.30000000000000004"),
    "step_tolerance": (0.25, "0.25"),
    "eta": (0.01, "0.01"),
    "relativity": (False, "off"),
    "collisions": ("pass", "pass"),
    "escape_radius": (50, "50"),
    "units": ("pc", "pc"),
    "G": (2, "2"),
    "softening": (np.float64(0.25), "0.25"),
    "softening_law": ("spline", "spline"),
    "own_softening": (False, "off"),
    "type_softening": ({"stars": 0.25, 1: 0.5}, "stars=0.25,1=0.5"),
    "theta": (0.25, "0.25"),
    "gas": ("collisionless", "collisionless"),
    "isolated": (True, "on"),
    "columns": (["mass", "x", "y", "z", "vx", "vy", "vz"], "mass,x,y,z,vx,vy,vz"),
    "input_units": ("si", "si"),
    "steps": (3, "3"),
    "until": (0.25, "0.25"),
    "frames": (2, "2"),
    "at": ([(1, "theta", 0.25)], "1:theta=0.25"),
    "out": (Path("a.csv"), "a.csv"),
    "every": (2, "2"),
    "overwrite": (True, "on"),
    "diagnostics": (Path("b.csv"), "b.csv"),
    "diagnostics_every": (2, "2"),
    "cluster": (Path("cluster.csv"), "cluster.csv"),
    "elements": (Path("orbits.csv"), "orbits.csv"),
    "screenshot": (Path("c.png"), "c.png"),
    "video": (Path("d.png"), "d.png"),
    "timings": (Path("e.csv"), "e.csv"),
    "trace": (Path("f.json"), "f.json"),
    "contacts": (Path("g.csv"), "g.csv"),
    "wall_loads": (Path("h.csv"), "h.csv"),
    "measures": (Path("m.csv"), "m.csv"),
    "measures_every": (2, "2"),
    "fclib": (Path("i.hdf5"), "i.hdf5"),
    "size": ((64, 48), "64x48"),
    "fps": (25, "25"),
    "capture_size": ([32, 16], "32x16"),
    "capture_panels": (False, "off"),
    "supersample": (3, "3"),
    "video_format": ("gif", "gif"),
}


def test_the_table_has_every_flag(python):
    flags = re.findall(r"^  --([\w-]+)", python("-m", "lockstep", "run", "--help"), re.MULTILINE)
    assert {flag.replace("-", "_") for flag in flags} - {"json"} == set(EVERY_OPTION)


@pytest.mark.parametrize("keyword", EVERY_OPTION)
def test_a_keyword_means_what_its_flag_does(keyword, program):
    value, text = EVERY_OPTION[keyword]
    Path("table.txt").write_text("1 0 0 0 0 0 0\n2 1 0 0 0 1 0\n")
    inputs = dict.fromkeys(("solver", "contacts", "wall_loads", "fclib"), "cradle")
    input = (inputs | {"columns": "table.txt", "measures": "chain"}).get(keyword, "cube")
    others = {"backend": "cpu", "out": "python.hdf5"}
    others |= {"bodies": 20} if input == "cube" else {}
    others |= {} if keyword in ("steps", "until", "frames") else {"steps": 2}
    others.pop(keyword, None)

    sim = lockstep.Simulation(input, **others, **{keyword: value})
    assert sim.settings == lockstep.Simulation(input, **others, **{keyword: text}).settings
    # The CPU has no use for these two.
    assert (sim.get(keyword) is None) == (keyword in ("sync", "reduce"))
    if keyword in ("screenshot", "video"):
        return  # test_drawing.py has their files.

    sim.run()
    flags = {**others, keyword.replace("_", "-"): text}
    flags |= {} if keyword == "out" else {"out": "program.hdf5"}
    expected = program(f"run {input} " + " ".join(f"--{k}={v}" for k, v in flags.items()))
    untimed = {"ms_per_step": 0, "versus_ms_per_step": 0}
    assert sim.report() | untimed == expected | untimed
    if keyword != "out":
        # A checkpoint keeps the options that the report leaves out.
        ours, theirs = (lockstep.Simulation(f"{name}.hdf5") for name in ("python", "program"))
        assert ours.settings == theirs.settings


@pytest.mark.parametrize("scene", ["plummer", "drum"])
def test_steps_have_the_bits_of_the_program(start, backend, program, scene):
    expected = program(f"run {scene} --bodies 100 --backend {backend} --steps 130 --out run.csv")
    sim = start(scene, bodies=100)
    for count in 1, 102, 0, 27:
        sim.step(count)
        assert np.isfinite(sim.positions).all()
    assert sim.report() | {"ms_per_step": 0} == expected | {"ms_per_step": 0}
    assert sim.report()["ms_per_step"] > 0
    sim.save("python.csv")
    assert Path("python.csv").read_text() == Path("run.csv").read_text()


@pytest.mark.parametrize(
    "at",
    [
        "2:color-range=1,2",
        ["2:color-range=1,2"],
        (2, "color_range", (1, 2)),
        [(2, {"color_range": (1, 2)})],
        {2: {"color_range": (1, 2)}},
    ],
)
def test_a_schedule_has_several_forms(at):
    sim = lockstep.Simulation("figure8", at=at)
    assert sim.get("at") == ["2:color-range=1,2"]
    sim.step(3)
    assert sim.get("color_range") == "1,2"


def test_a_quantity_may_carry_its_unit():
    class Quantity(float):
        unit = "day"

        def __str__(self):
            return f"{float(self)} day"

    assert lockstep.Simulation("solar", bodies=9, dt=Quantity(365.25)).get("dt") == pytest.approx(1)


def test_set_changes_all_or_nothing(plummer):
    plummer.set(kernel="tree", theta=0.5)
    with pytest.raises(lockstep.InputError, match="nonesuch"):
        plummer.set(theta=0.1, kernel="nonesuch")
    assert (plummer.report()["kernel"], plummer.get("theta")) == ("tree", 0.5)
    assert plummer.get("until") is None


@pytest.mark.parametrize("scene", ["solar", "galaxies", "pile"])
def test_pickled_settings_start_the_same_run(start, scene):
    # The adaptive integrator of `solar` runs only on the CPU.
    first = (lockstep.Simulation if scene == "solar" else start)(scene, bodies=50, at="1:threads=1")
    second = lockstep.Simulation(scene, **pickle.loads(pickle.dumps(first.settings)))
    for sim in first, second:
        sim.step(3)
    assert second.settings == first.settings
    assert np.array_equal(second.positions, first.positions)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda sim: lockstep.Simulation("nonesuch"), "nonesuch"),
        (lambda sim: lockstep.Simulation("caf\udce9.csv"), r"caf\\xe9.csv"),
        (lambda sim: lockstep.Simulation(np.zeros(3)), "must be text or a path"),
        (lambda sim: lockstep.Simulation("cube", bodys=3), "no option is named 'bodys'"),
        (lambda sim: lockstep.Simulation("cube", bodies=2.5), "whole number"),
        (lambda sim: lockstep.Simulation("cube", steps=1, until=1), "not both"),
        (lambda sim: lockstep.Simulation("cube", at=[5]), "at takes"),
        (lambda sim: sim.set(dt=float("nan")), "dt"),
        (lambda sim: sim.set(dt=object()), "dt cannot be"),
        (lambda sim: sim.set(dt=None), "dt cannot be"),
        (lambda sim: sim.set(out="a.csv"), "cannot change during a run"),
        (lambda sim: sim.get("nonesuch"), "no option is named"),
        (lambda sim: sim.step(-1), "from 0"),
        (lambda sim: sim.step(10**30), "from 0"),
        (lambda sim: sim.step(0.5), "whole number"),
        (lambda sim: sim.run(), "no end"),
        (lambda sim: sim.run(until=-1), "cannot be reached"),
        (lambda sim: sim.run(until=1, steps=1), "not both"),
        (lambda sim: sim.save("a.txt"), "ends in .csv"),
        (lambda sim: sim.save("a\0.csv"), "null character"),
        (lambda sim: sim.restore("state"), "takes a State"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    sim = lockstep.Simulation("figure8")
    with pytest.raises(lockstep.InputError, match=cause):
        call(sim)
    assert sim.step_count == 0

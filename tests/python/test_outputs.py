"""The options that write files."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import lockstep


def files():
    return {path.name: path.read_bytes() for path in Path().glob("*.csv")}


def test_run_writes_the_files_of_the_program(start, backend, program):
    outputs = {"out": "run.csv", "every": 2, "diagnostics": "rows.csv", "contacts": "contacts.csv"}
    flags = " ".join(f"--{name} {value}" for name, value in outputs.items())
    program(f"run pile --bodies 20 --steps 5 --backend {backend} {flags}")
    expected = files()
    os.mkdir("python")
    os.chdir("python")
    start("pile", bodies=20, steps=5, **outputs).run()
    assert len(expected) == 6
    assert files() == expected


def test_a_series_goes_on_through_several_calls(start):
    sim = start("plummer", bodies=20, out="run.hdf5", every=2)
    sim.step(3)
    assert start("run.hdf5").step_count == 3
    sim.run(steps=3)
    assert len(list(Path().glob("run?*.hdf5"))) == 4
    assert np.array_equal(start("run.hdf5").positions, sim.positions)


def test_a_scene_file_names_its_outputs():
    Path("mine.toml").write_text("base = 'figure8'\n[options]\nout = 'end.csv'\nsteps = 2\n")
    lockstep.Simulation(Path("mine.toml")).run()
    assert lockstep.Simulation("end.csv").time > 0


def test_a_failed_run_still_writes_its_last_state():
    sim = lockstep.Simulation("plummer", bodies=20, out="run.hdf5")
    sim.watch(lambda sim: 1 / (3 - sim.step_count))
    with pytest.raises(ZeroDivisionError):
        sim.step(10)
    assert lockstep.Simulation("run.hdf5").step_count == 3


def test_another_runs_series_is_refused():
    series = {"bodies": 20, "out": "run.hdf5", "every": 1, "steps": 2}
    lockstep.Simulation("plummer", **series).run()
    with pytest.raises(lockstep.InputError, match="another run"):
        lockstep.Simulation("cube", **series)
    with pytest.raises(lockstep.InputError, match="member of a series"):
        lockstep.Simulation("figure8").save(next(Path().glob("run?*.hdf5")))
    with pytest.raises(lockstep.InputError, match="needs --out"):
        lockstep.Simulation("figure8", every=2)


def test_a_checkpoint_goes_on_with_the_same_bits(start, plummer):
    plummer.step(5)
    plummer.save(Path("run.hdf5"))
    resumed = start("run.hdf5")
    for sim in plummer, resumed:
        sim.step(5)
    assert np.array_equal(resumed.positions, plummer.positions)


def test_a_run_saves_before_sigterm_ends_it():
    script = (
        "import lockstep, os, signal\n"
        "sim = lockstep.Simulation('plummer', bodies=20, out='run.hdf5')\n"
        "sim.watch(lambda sim: sim.step_count == 5 and os.kill(os.getpid(), signal.SIGTERM))\n"
        "sim.run(until=1e9)"
    )
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == -signal.SIGTERM
    assert lockstep.Simulation("run.hdf5").step_count >= 5

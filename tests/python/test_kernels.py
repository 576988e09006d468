"""Kernels of your own, and the GPU's counters."""

from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import lockstep


def test_a_kernel_runs_and_a_wrong_version_is_refused(backend, program):
    mine = Path("mine.cu" if backend == "cuda" else "mine.cpp")
    program(f"new {mine} --from tiled")
    own = lockstep.Simulation("plummer", bodies=200, kernel=mine)
    usual = lockstep.Simulation("plummer", bodies=200, backend=backend)
    source = mine.read_text()
    mine.write_text(source.replace("strength = ", "strength = -"))
    with pytest.raises(lockstep.InputError, match="repel"):
        own.set(kernel=mine)
    assert lockstep.check(mine, bodies=100)[0]["mistakes"] == ["wrong-sign"]

    mine.write_text(source + "// another version\n")
    own.set(kernel=mine)
    own.step(5)
    usual.step(5)
    assert_allclose(own.positions, usual.positions, atol=1e-5)
    assert own.report()["kernel"] == f"{mine}@2"
    assert own.settings["kernel"] == str(mine)

    own.set(kernel=f"{mine}@1")
    own.set(kernel=own.get("kernel"))
    assert own.get("kernel") == f"{mine}@1"


def test_counters_are_a_gpus(plummer, backend):
    if backend == "cpu":
        with pytest.raises(lockstep.InputError, match="CUDA force kernel"):
            plummer.counters()
        return
    try:
        counters = plummer.counters()
    except lockstep.InputError as error:
        pytest.skip(str(error))
    assert 0 < counters["issue_rate"] < 1
    assert sum(counters["stalls"].values()) == pytest.approx(1)
